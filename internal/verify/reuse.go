package verify

import (
	"context"
	"time"

	"flow/internal/git"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// Pass is a recorded pass of the gates.
type Pass = ledger.EventOf[ledger.VerifyPassed]

// lastPassOn returns the latest run with a binding, if that was a pass, or else nil.
func lastPassOn(record *ledger.Record, binding ledger.Binding) *Pass {
	last := record.History.LastRun(binding)
	if last == nil {
		return nil
	}
	return ledger.As[ledger.VerifyPassed](last.Event)
}

// ReusePass returns the recorded pass that answers for a change, or nil if the steps must run.
// If the task had lost its verdict, the pass is recorded again. A verdict that the task has must hold for the change.
func ReusePass(ctx context.Context, t *task.Session, change Change) (*Pass, error) {
	pass := lastPassOn(t.Record, change.Binding)
	if pass == nil {
		return nil, nil
	}
	hasVerdict := t.Record.Verdict != nil
	sameBase := pass.Detail.Base == string(change.Fork)
	if !hasVerdict && !sameBase { // the same tree is now another diff
		return nil, nil
	}
	if !sameBase || pass.Detail.Commit != string(change.Head) { // commits can change under a tree that stays
		report, err := checkHygiene(ctx, t, change, nil)
		if err != nil {
			return nil, err
		}
		if !report.Passed() {
			return nil, nil
		}
	}
	watch := change.seen.watch(ctx, t.Worktree().Checkout(), change.Tree)
	watch.Remember(ctx)
	if hasVerdict {
		return pass, nil
	}
	again := pass.Detail
	again.Commit = string(change.Head)
	summary := "the recorded pass holds for tree " + change.Tree.Short()
	if err := t.Append(ctx, t.DecisionOf(sm.Verifier, summary, again)); err != nil {
		return nil, err
	}
	return pass, nil
}

// untouchedPass is the fast path of ReusePass, for a task in which nothing at all has moved since its pass.
// It takes no snapshot and records nothing. On any error it returns nil, since the slow path will meet that too.
func untouchedPass(ctx context.Context, t *task.Session) *Pass {
	verdict := t.Record.Verdict
	if verdict == nil {
		return nil
	}
	pass := lastPassOn(t.Record, *verdict)
	if pass == nil {
		return nil
	}
	if t.Record.State == sm.Committed && t.Record.Commit != pass.Detail.Commit { // the commit moved the head
		return nil
	}
	var sameFiles, holds bool
	lookAtFiles := func() error {
		sameFiles = t.Worktree().Checkout().Remembered(ctx, git.Hash(verdict.Tree))
		return nil
	}
	lookAtTheRest := func() (err error) {
		holds, err = holdsOnSameCommits(ctx, t, pass)
		return err
	}
	if git.Together(lookAtFiles, lookAtTheRest) == nil && sameFiles && holds {
		return pass
	}
	return nil
}

// holdsOnSameCommits reports whether the branch and the base stand as they did at
// a pass, and whether the verdict holds provided that the files are the same.
func holdsOnSameCommits(ctx context.Context, t *task.Session, pass *Pass) (bool, error) {
	head, err := t.Worktree().Head(ctx)
	if err != nil {
		return false, err
	}
	if string(head) != pass.Detail.Commit {
		return false, nil
	}
	found, err := lapseOf(ctx, t.Project, t.Task(), git.Hash(pass.Detail.Binding.Tree), knownHead(head))
	if err != nil {
		return false, err
	}
	if found != stillHolds {
		return false, nil
	}
	change, err := locateAgainstBase(ctx, t.Project, t.Record, head)
	if err != nil {
		return false, err
	}
	return string(change.Fork) == pass.Detail.Base, nil
}

func showRecordedPass(t *task.Session, pass *Pass) {
	t.ShowRecordedChecks(pass.Detail.Checks)
	t.Remarkf("%s is unchanged since its recorded pass of %s on tree %s, so nothing was run. --fresh runs it all again.",
		t.ID, pass.Time.Format(time.RFC3339), git.Hash(pass.Detail.Binding.Tree).Short())
}
