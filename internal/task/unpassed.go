package task

import (
	"context"

	"flow/internal/problem"
	"flow/ledger"
	sm "flow/statemachine"
)

// unpassed is what a run that did not pass amounts to.
type unpassed struct {
	kind   problem.Kind
	words  string                             // what the check that decided it did
	detail func(ledger.GateRun) ledger.Detail // nil for a failure, whose event depends on the occasion
}

// unpassedBy is keyed by the status of the check that decided the run.
var unpassedBy = map[ledger.CheckStatus]unpassed{
	ledger.Failed: {kind: problem.Failed, words: "failed"},
	ledger.Flaky: {
		kind: problem.Blocked, words: "is flaky",
		detail: func(run ledger.GateRun) ledger.Detail { return ledger.VerifyFlaky{GateRun: run} },
	},
	ledger.Errored: {
		kind: problem.CannotRun, words: "could not run",
		detail: func(run ledger.GateRun) ledger.Detail { return ledger.VerifyErrored{GateRun: run} },
	},
	ledger.Voided: {
		kind: problem.CannotRun, words: "voided the verdict",
		detail: func(run ledger.GateRun) ledger.Detail { return ledger.VerifyVoided{GateRun: run} },
	},
	ledger.Waiting: {
		kind: problem.Blocked, words: "waits for a person",
		detail: func(run ledger.GateRun) ledger.Detail { return ledger.VerifyWaiting{GateRun: run} },
	},
}

// ExplainCheck returns the error for the check that kept a run from passing.
func (t *Session) ExplainCheck(check *ledger.Check) *problem.Error {
	result := unpassedBy[check.Status]
	return result.kind.Errorf("%s: %s %s: %s", t.ID, check.Name, result.words, check.Summary).
		WithHint("%s", check.NextAction)
}

// FailedRun is the event of a failed run of the gates: in the worktree, at the close or at the landing.
type FailedRun interface {
	ledger.Failure
	ledger.GateResult
}

// RecordUnpassed records a run that did not pass, and returns the error for it. If a check failed, the event
// is the given one and costs an attempt. Otherwise it is the one for the way in which the run ended.
func (t *Session) RecordUnpassed(ctx context.Context, ifFailed FailedRun) error {
	run := ifFailed.Run()
	check := ledger.Decisive(run.Checks)
	summary := check.Name + ": " + check.Summary
	verdict := t.ExplainCheck(check)
	if findings := ledger.Unexcused(run.Checks...); check.Status == ledger.Waiting && len(findings) > 0 {
		verdict = verdict.WithHint("%s", decideOn(t.ID, findings, check.Summary))
	}
	if check.Status != ledger.Failed {
		entry := t.DecisionOf(sm.Verifier, summary, unpassedBy[check.Status].detail(run))
		return t.RecordNoVerdict(ctx, entry, verdict.WithHint("%s\nNo attempt was spent.", verdict.Hint))
	}
	if ifFailed.Event() == sm.VerifyFailed {
		verdict = verdict.WithHint("%s\nTo try a fix without using an attempt: flow verify %s --no-record", verdict.Hint, t.ID)
	}
	return t.RecordFailure(ctx, t.DecisionOf(sm.Verifier, summary, ifFailed), verdict)
}
