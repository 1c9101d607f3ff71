package task

import (
	"context"

	"flow/internal/problem"
	"flow/ledger"
	sm "flow/statemachine"
)

// Block blocks the task with a report. The entry says what led to it, and is not itself recorded.
// cause completes the words "blocked after".
func (t *Session) Block(ctx context.Context, occasion ledger.Entry, cause string) error {
	block, err := t.blockEntry(occasion, cause)
	if err != nil {
		return err
	}
	return t.Append(ctx, block)
}

// recordAndBlock appends a setback and the block that it leads to, as one write. It returns the verdict.
func (t *Session) recordAndBlock(ctx context.Context, setback ledger.Entry, cause string, verdict *problem.Error) error {
	block, err := t.blockEntry(setback, cause)
	if err != nil {
		return err
	}
	if err := t.Append(ctx, setback, block); err != nil {
		return err
	}
	return verdict.WithHint("The task is now blocked. %s", ExplainBlock(t.Task()).Hint)
}

// blockEntry saves the blocked report, and returns the event that vouches for it.
func (t *Session) blockEntry(occasion ledger.Entry, cause string) (ledger.Entry, error) {
	saved, err := t.SaveInNewFolder("blocked", "report.md", blockedReport(t.Task(), occasion, cause))
	if err != nil {
		return ledger.Entry{}, err
	}
	block := ledger.Blocked{Evidence: []ledger.Evidence{saved}}
	switch occasion.Detail.(type) {
	case ledger.AgentErrored, ledger.StopRefused, ledger.Blocked: // these leave no setback that says why
		block.Reason = ledger.ReasonOf(occasion.Detail)
	}
	return t.DecisionOf(sm.Bookkeeper, cause+"; "+occasion.Summary, block), nil
}

// ExplainBlock returns the error for a step on a task that is blocked or parked.
func ExplainBlock(blocked *ledger.Task) *problem.Error {
	id := blocked.ID
	if !blocked.Blocked {
		return problem.Refused.Errorf("%s is parked", id).WithHint("A person brings it back with: flow resume %s", id)
	}
	reading := "See why with: flow next " + string(id)
	if blocked.Setback.Report != "" {
		reading = "The report is in " + blocked.Path(blocked.Setback.Report)
	}
	return problem.Blocked.Errorf("%s is blocked and waits for a person: %s", id, blocked.Setback.Summary).WithHint(
		"%s\nA person goes on with `flow resume %s --reason REASON`, or ends it with `flow abandon %[2]s --reason REASON`.",
		reading, id)
}
