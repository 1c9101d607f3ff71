package land

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// Close ends a committed task without moving the base, once its commit has passed in a clean checkout.
func Close(ctx context.Context, t *task.Session) error {
	if err := t.May(sm.TaskClosed); err != nil {
		return err
	}
	verified, base, err := verifiedWorkAndBase(ctx, t)
	if err != nil {
		return err
	}
	finished, err := finishInterruptedLanding(ctx, t, verified, base)
	if err != nil {
		return err
	}
	if finished {
		return nil
	}
	// A caller who may not close it is refused before the gates run.
	if _, err := closing(ctx, t, verified, base); err != nil {
		return err
	}
	if err := verify.RecheckHygiene(ctx, t, verified); err != nil {
		return err
	}
	run, err := passInCleanCheckout(ctx, t, verified)
	if err != nil {
		return err
	}

	// The config, the worktree or the base may have changed while the gates ran.
	verified, base, err = reread(ctx, t)
	if err != nil {
		return err
	}
	closed, err := closing(ctx, t, verified, base)
	if err != nil {
		return err
	}
	if closed.Resolution == ledger.Merged && t.Record.History.LastPullRequest != nil {
		t.Remarkf("Its pull request is merged. Pull %s, if you have not, before other work builds on it.", base.Branch)
	}
	summary := verify.PassSummary(run.Checks, verified.Tree) + " in a clean checkout"
	return recordClose(ctx, t, t.DecisionOf(sm.Verifier, summary, ledger.CloseVerified{GateRun: run}), closed, verified.Head)
}

// passInCleanCheckout runs the gates on the task's commit. It records a run that does not pass, and returns one that does.
func passInCleanCheckout(ctx context.Context, t *task.Session, verified verify.Work) (ledger.GateRun, error) {
	// A merged branch has no diff to match a gate's paths against, so the gates are those of the verdict alone.
	report, err := verify.Again(ctx, t, "close", verified, verified.Head, nil)
	if err != nil {
		return ledger.GateRun{}, err
	}
	run := ledger.GateRun{
		Binding: verified.Binding, Commit: string(verified.Head), Checks: report.Checks, Files: task.FirstFiles(report.Changed),
	}
	check := ledger.Decisive(run.Checks)
	if check == nil {
		return run, nil
	}
	if check.Status == ledger.Failed {
		check.NextAction = "It passed in the worktree and fails in a clean checkout of the commit: " +
			"look for an ignored file that it needs, or a flaky test."
	}
	return ledger.GateRun{}, t.RecordUnpassed(ctx, ledger.CloseFailed{GateRun: run})
}

// closing returns how the task would close now, if the rules let the caller close it so.
func closing(ctx context.Context, t *task.Session, verified verify.Work, base project.Base) (ledger.Closed, error) {
	fate, err := base.FateOf(ctx, t.Project.Main, verified.Head)
	if err != nil {
		return ledger.Closed{}, err
	}
	closed := ledger.Closed{Binding: verified.Binding, Commit: string(verified.Head), Resolution: ledger.Unmerged}
	isMerged := fate.IsMerged()
	if !isMerged {
		isMerged, err = isMergedOnForge(ctx, t, verified.Head, base.Branch)
		if err != nil {
			return ledger.Closed{}, err
		}
	}
	if isMerged {
		closed.Resolution = ledger.Merged
	}
	err = t.Record.Allows(t.Decision("", closed))
	if task.ReasonOf(err) != sm.NeedsPerson {
		return closed, t.Explain(err)
	}
	cause := fmt.Sprintf("the branch %s is not merged into %s", t.Record.Branch, base.Branch)
	if fate == git.Reverted {
		cause += ", which had its work and has undone some or all of it"
	}
	return ledger.Closed{}, problem.Refused.Errorf("%s: %s", t.ID, cause).WithHint(
		"A person lands it with `flow land %s`, or closes the task unmerged with `flow advance %[1]s`. "+
			"After a merge elsewhere, fetch first.", t.ID)
}

// recordClose appends the event that leads to a close and the close itself, as one write.
// Then it removes the task's workspace, whose files the commit head holds.
func recordClose(ctx context.Context, t *task.Session, leading ledger.Entry, closed ledger.Closed, head git.Hash) error {
	removal := workspace.Removal{Workspace: t.Record.Workspace, Kept: head, DeleteBranch: closed.Resolution == ledger.Merged}
	summary := fmt.Sprintf("%s at %s", closed.Resolution, git.Hash(closed.Commit).Short())
	return workspace.CloseAndRemove(ctx, t, removal, leading, t.Decision(summary, closed))
}

func verifiedWorkAndBase(ctx context.Context, t *task.Session) (verify.Work, project.Base, error) {
	verified, err := verify.VerifiedWork(ctx, t)
	if err != nil {
		return verify.Work{}, project.Base{}, err
	}
	base, err := t.Project.Base(ctx)
	return verified, base, err
}

// reread is verifiedWorkAndBase under the config as it is now, which another landing may have changed.
func reread(ctx context.Context, t *task.Session) (verify.Work, project.Base, error) {
	if err := t.ReloadConfig(); err != nil {
		return verify.Work{}, project.Base{}, err
	}
	return verifiedWorkAndBase(ctx, t)
}
