package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"flow/internal/git"
	"flow/internal/lock"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// removalMark is the file that is there from just before a task closes until its workspace has been dealt with.
func removalMark(p *project.Project, id ledger.TaskID) string {
	return p.LocalPath("removing", string(id))
}

// CloseAndRemove appends the events that close a task, and removes its workspace.
// If flow is killed in between, FinishRemoval does the rest.
func CloseAndRemove(ctx context.Context, t *task.Session, removal Removal, entries ...ledger.Entry) error {
	if err := project.CreateFile(removalMark(t.Project, t.ID), nil); err != nil {
		return fmt.Errorf("note that the worktree is to go: %w", err)
	}
	if err := t.Append(ctx, entries...); err != nil {
		return err
	}
	Remove(ctx, t, removal)
	return nil
}

// AwaitsRemoval reports whether the command that closed a task ended before it had dealt with the workspace.
func AwaitsRemoval(p *project.Project, owner *ledger.Task) bool {
	return owner.State == sm.Closed && exists(removalMark(p, owner.ID))
}

// FinishRemoval removes the workspace of a task that AwaitsRemoval.
func FinishRemoval(ctx context.Context, t *task.Session) error {
	own := t.Record.History.LastWorkspace
	if own.Worktree == "" {
		return os.Remove(removalMark(t.Project, t.ID))
	}
	tip, err := t.Project.TipOf(ctx, git.Branch(own.Branch))
	if err != nil {
		return err
	}
	var saved git.Hash
	if ref := git.Ref(t.Record.SavedRef); ref != "" {
		if saved, err = t.Project.Main.Resolve(ctx, ref); err != nil {
			return fmt.Errorf("resolve %s: %w", ref, err)
		}
	}
	t.Remarkf("%s is closed already, by a command that did not finish clearing up.", t.ID)
	Remove(ctx, t, Removal{Workspace: own, Kept: cmp.Or(saved, tip), DeleteBranch: CanDeleteBranch(ctx, t.Project, tip)})
	RemarkOnSavedWork(ctx, t)
	return nil
}

// UndoInterruptedLanding puts back the files that a killed landing had written in a checkout of the base.
func UndoInterruptedLanding(ctx context.Context, locks lock.Set, p *project.Project) error {
	if len(p.Main.HalfMoved()) == 0 {
		return nil
	}
	release, err := locks.Acquire(ctx, worktreesLock) // a landing that lives holds it while it writes
	if err != nil {
		return err
	}
	defer release()
	if err := p.Main.SettleMoves(ctx); err != nil {
		return fmt.Errorf("clear up after an interrupted landing: %w", err)
	}
	return nil
}
