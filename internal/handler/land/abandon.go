package land

import (
	"cmp"
	"context"

	"flow/internal/agentrun"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// Abandon closes a task from any state. Uncommitted work goes to a ref first.
func Abandon(ctx context.Context, s *task.Store, id ledger.TaskID, reason string) (task.Outcome, error) {
	if err := task.RequireWords(reason, "--reason"); err != nil {
		return task.Outcome{}, err
	}
	return s.DespiteDoubts().WithLock(ctx, id, func(t *task.Session) error {
		if finished, err := ClearUp(ctx, t); finished || err != nil {
			return err
		}
		if err := t.May(sm.TaskAbandoned); err != nil {
			return err
		}
		if err := t.RequireKey(ctx); err != nil {
			return err
		}
		if err := agentrun.End(ctx, t); err != nil {
			return err
		}
		workspace.DiscardScratch(ctx, t)
		if t.Record.Worktree == "" {
			return t.Append(ctx, t.Decision(reason, ledger.TaskAbandoned{Reason: reason}))
		}
		return abandonWorktree(ctx, t, reason)
	})
}

func abandonWorktree(ctx context.Context, t *task.Session, reason string) error {
	if err := workspace.FollowMovedWorktree(ctx, t); err != nil {
		return err
	}
	own := t.Record.Workspace
	saved, ref, err := workspace.SaveUncommitted(ctx, t)
	if err != nil {
		return problem.CannotRun.Errorf("%s: its uncommitted work could not be saved: %w", t.ID, err).
			WithHint("Nothing was changed. Remove the cause, then run the command again.")
	}
	tip, err := t.Project.TipOf(ctx, git.Branch(own.Branch))
	if err != nil {
		return err
	}
	abandoned := ledger.TaskAbandoned{Reason: reason, Commit: string(tip), SavedRef: string(ref)}
	removal := workspace.Removal{
		Workspace: own, Kept: cmp.Or(saved, tip), DeleteBranch: workspace.CanDeleteBranch(ctx, t.Project, tip),
	}
	if err := workspace.CloseAndRemove(ctx, t, removal, t.Decision(reason, abandoned)); err != nil {
		return err
	}
	workspace.RemarkOnSavedWork(ctx, t)
	return nil
}
