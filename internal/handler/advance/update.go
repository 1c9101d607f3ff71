package advance

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// Update brings today's base into a task's branch. A conflict is left in the worktree, and costs no attempt.
func Update(ctx context.Context, s *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error { return UpdateInSession(ctx, t) })
}

// UpdateInSession is Update for a caller that holds the task's lock.
func UpdateInSession(ctx context.Context, t *task.Session) error {
	if t.Record.State.Before(sm.Developing) && !t.Record.Developed {
		return t.Refusef("%s is %s, and has no branch yet; it will start from the base as that is then", t.ID, t.Record.State)
	}
	if err := t.Record.May(sm.Move{Event: sm.UpdateConflicted, Actor: sm.Bookkeeper, By: t.Caller}); err != nil {
		return t.Explain(err)
	}
	if err := workspace.Ready(ctx, t); err != nil {
		return err
	}
	if err := workspace.RequireResolved(ctx, t); err != nil {
		return err
	}
	base, err := t.Project.Base(ctx)
	if err != nil {
		return err
	}
	head, err := t.Worktree().Head(ctx)
	if err != nil {
		return err
	}
	tip, behind, err := base.Lead(ctx, t.Project.Main.Checkout, head)
	if err != nil {
		return err
	}
	if behind == 0 {
		t.Remarkf("%s is up to date with %s.", t.ID, base.Branch)
		return nil
	}
	merged, err := workspace.BringIn(ctx, t, base, tip)
	if err != nil {
		return err
	}
	if merged.Conflicted {
		return recordConflict(ctx, t, base, tip, merged)
	}
	if verdict := t.Record.Verdict; verdict != nil && verdict.Tree != string(merged.Tree) {
		if err := verify.Withdraw(ctx, t, fmt.Sprintf("the work now has %s in it, and needs a new verdict", base.Branch)); err != nil {
			return err
		}
	}
	return workspace.RecordUpdate(ctx, t, tip, fmt.Sprintf("%s from %s, up to %s", text.Count(behind, "commit"), base.Branch, tip.Short()))
}

func recordConflict(ctx context.Context, t *task.Session, base project.Base, tip git.Hash, merged git.Merged) error {
	summary := merged.Describe(t.Record.Branch, base.Branch, tip)
	check, err := workspace.ConflictCheck(ctx, t, "update", summary, merged.Account, workspace.HowToResolve(t.Task()))
	if err != nil {
		return err
	}
	conflicted := ledger.UpdateConflicted{Base: string(tip), Checks: []ledger.Check{check}, Files: task.FirstFiles(merged.Files)}
	if err := t.Append(ctx, t.DecisionOf(sm.Bookkeeper, summary, conflicted)); err != nil {
		return err
	}
	return problem.Failed.Errorf("%s: the update stopped at a conflict, at no attempt", t.ID).
		WithHint("%s\nOr have the developer agent do it: flow run %s", check.NextAction, t.ID)
}
