// Package verify gives a task's work its verdict, and tells whether a verdict still holds.
//
// A verification is the steps of steps.go, in their order. Each is a value in a
// file of its own, named step_*.go. staleness.go alone decides when a verdict has lapsed.
package verify

import (
	"context"

	"flow/internal/gate"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// Verify runs the steps on a task's work and records the verdict. It runs nothing where a recorded pass still holds.
func Verify(ctx context.Context, s *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return withLock(ctx, s, id, func(t *task.Session) error { return InSession(ctx, t) })
}

// Afresh is Verify that takes no recorded pass for an answer.
func Afresh(ctx context.Context, s *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return withLock(ctx, s, id, func(t *task.Session) error {
		change, err := Begin(ctx, t)
		if err != nil {
			return err
		}
		return (&run{session: t, change: change, fresh: true}).recordVerdict(ctx)
	})
}

// withLock runs a use case under the task's lock, and shows a person what its checks hold back from the author.
func withLock(ctx context.Context, s *task.Store, id ledger.TaskID, use func(*task.Session) error) (task.Outcome, error) {
	var caller sm.Actor
	outcome, err := s.WithLock(ctx, id, func(t *task.Session) error {
		caller = t.Caller
		return use(t)
	})
	if caller.IsPerson() {
		outcome.Checks = Reveal(s.Project, outcome.Task, outcome.Checks)
	}
	return outcome, err
}

// UnlessPassed is InSession for a command that goes on to later steps. It is silent where the task's verdict holds.
func UnlessPassed(ctx context.Context, t *task.Session) error {
	change, err := Begin(ctx, t)
	if err != nil || t.Record.Verdict != nil {
		return err
	}
	pass, err := ReusePass(ctx, t, change)
	if err != nil || pass != nil {
		return err
	}
	return InFull(ctx, t, change)
}

// InSession is Verify for a caller that holds the task's lock.
func InSession(ctx context.Context, t *task.Session) error {
	frozen, err := termsToVerify(ctx, t)
	if err != nil {
		return err
	}
	if pass := untouchedPass(ctx, t); pass != nil {
		showRecordedPass(t, pass)
		return nil
	}
	change, err := changeToVerify(ctx, t, frozen)
	if err != nil {
		return err
	}
	pass, err := ReusePass(ctx, t, change)
	if err != nil {
		return err
	}
	if pass != nil {
		showRecordedPass(t, pass)
		return nil
	}
	return InFull(ctx, t, change)
}

// Begin returns the change that a verification is to judge, if the task may have one now.
// It withdraws a verdict that has lapsed.
func Begin(ctx context.Context, t *task.Session) (Change, error) {
	frozen, err := termsToVerify(ctx, t)
	if err != nil {
		return Change{}, err
	}
	return changeToVerify(ctx, t, frozen)
}

func termsToVerify(ctx context.Context, t *task.Session) (terms.Terms, error) {
	if err := t.Record.May(sm.Move{Event: sm.VerifyPassed, Actor: sm.Verifier, By: t.Caller}); err != nil {
		return terms.Terms{}, t.Explain(err)
	}
	frozen, err := terms.FrozenOrSendBack(ctx, t)
	if err != nil {
		return terms.Terms{}, err
	}
	return frozen, workspace.TopUpPorts(ctx, t)
}

func changeToVerify(ctx context.Context, t *task.Session, frozen terms.Terms) (Change, error) {
	if err := finishUpdate(ctx, t); err != nil {
		return Change{}, err
	}
	change, err := CurrentChange(ctx, t, frozen)
	if err != nil {
		return Change{}, err
	}
	_, err = withdrawIfLapsed(ctx, t, change.Work)
	return change, err
}

// InFull runs every step on a change, with any of the caller's own after the gates, and records the verdict.
func InFull(ctx context.Context, t *task.Session, change Change, afterGates ...gate.Step) error {
	return (&run{session: t, change: change, afterGates: afterGates}).recordVerdict(ctx)
}

// AtCheckpoint runs the steps that work must pass while its plan has open checkpoints, with the caller's own
// after the gates. It records a run that does not pass, and returns one that does for the caller to record.
func AtCheckpoint(ctx context.Context, t *task.Session, change Change, afterGates ...gate.Step) (ledger.GateRun, error) {
	return (&run{session: t, change: change, afterGates: afterGates, checkpoint: true}).execute(ctx)
}

// Try is Verify without a verdict: it costs no attempt, goes on past a failure, and works on a blocked task too.
func Try(ctx context.Context, s *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return withLock(ctx, s, id, func(t *task.Session) error {
		if state := t.Record.State; state.Before(sm.Developing) || state == sm.Closed {
			return t.Refusef("%s is %s, so there is no work to verify", id, state)
		}
		if t.Record.Parked { // its stack is to stay down
			return task.ExplainBlock(t.Task())
		}
		frozen, err := terms.FrozenOrRefuse(t.Record)
		if err != nil {
			return err
		}
		if err := workspace.RequireResolved(ctx, t); err != nil {
			return err
		}
		change, err := CurrentChange(ctx, t, frozen)
		if err != nil {
			return err
		}
		if err := workspace.TopUpPorts(ctx, t); err != nil {
			return err
		}
		report, err := (&run{session: t, change: change, trial: true}).runSteps(ctx)
		if err != nil {
			return err
		}
		if check := ledger.Decisive(report.Checks); check != nil {
			return t.ExplainCheck(check)
		}
		recorded := "Nothing was recorded"
		if t.HasAppended() { // a new port or a moved worktree, which other commands rely on
			recorded = "No verdict was recorded"
		}
		t.Remarkf("%s: %s. %s.", id, PassSummary(report.Checks, change.Tree), recorded)
		return nil
	})
}
