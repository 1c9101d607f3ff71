package task

import (
	"context"
	"fmt"

	"flow/internal/problem"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// graceRuns is how many more runs in a row may end without a verdict than may fail.
// Such runs cost no attempt, so without this limit they could go on for ever.
const graceRuns = 2

// RecordFailure appends an entry whose Detail is a ledger.Failure, which counts an attempt.
// If that was the last, it blocks the task. It returns the verdict, with the count added.
func (t *Session) RecordFailure(ctx context.Context, entry ledger.Entry, verdict *problem.Error) error {
	failure, ok := entry.Detail.(ledger.Failure)
	if !ok {
		return fmt.Errorf("the event %s counts no attempt", entry.Detail.Event())
	}
	limit := t.Project.Config.MaxAttempts
	entry.Detail = failure.WithLimit(limit)
	after, err := t.Record.Apply(t.Record.MoveOf(entry))
	if err != nil {
		return t.Explain(err)
	}
	step, _ := failure.Event().CountsAgainst() // every Failure counts one
	spent := after.Attempts[step]
	verdict = verdict.Kind.Errorf("%s (attempt %d of %d)", verdict.Message, spent, limit).WithHint("%s", verdict.Hint)
	if after.Blocked {
		return t.recordAndBlock(ctx, entry, text.Count(spent, "failed attempt"), verdict)
	}
	if err := t.Append(ctx, entry); err != nil {
		return err
	}
	return verdict
}

// RecordNoVerdict appends a run of the gates or of an agent that ended without a verdict, which counts no attempt.
// A flaky run blocks the task, and so do too many fruitless ones in a row. It returns trouble.
func (t *Session) RecordNoVerdict(ctx context.Context, entry ledger.Entry, trouble *problem.Error) error {
	if entry.Detail.Event() == sm.VerifyFlaky {
		return t.recordAndBlock(ctx, entry, "a flaky run", trouble)
	}
	streak := t.Record.History.FruitlessRuns + 1
	if ledger.IsFruitless(entry.Detail) && streak >= t.Project.Config.MaxAttempts+graceRuns {
		return t.recordAndBlock(ctx, entry, fmt.Sprintf("%d runs in a row without a verdict", streak), trouble)
	}
	if err := t.Append(ctx, entry); err != nil {
		return err
	}
	return trouble
}
