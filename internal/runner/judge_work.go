package runner

import (
	"context"
	"fmt"
	"io"
	"slices"

	"flow/internal/gate"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// judgeWork verifies what an agent has done. It believes three things: the gates, git,
// and the plan's boxes as far as the gates confirm them.
func judgeWork(ctx context.Context, t *task.Session) error {
	change, err := verify.Begin(ctx, t)
	if err != nil {
		return err
	}
	plan := terms.CheckpointsOf(t.Task())
	progress := gate.Step{Name: ledger.ProgressCheck, Kind: ledger.PreparationCheck}
	progress.Judge = func(_ context.Context, log io.Writer) (gate.Result, error) {
		result := judgeProgress(t.Record, change, plan)
		_, err := fmt.Fprintln(log, result.Summary)
		return result, err
	}
	if plan.Open() == 0 {
		return verify.InFull(ctx, t, change, progress)
	}
	run, err := verify.AtCheckpoint(ctx, t, change, progress)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("advanced: %d of %d checkpoints", plan.Done, plan.Total)
	return t.Append(ctx, t.DecisionOf(sm.Verifier, summary, ledger.CheckpointConfirmed{GateRun: run, Checkpoints: plan}))
}

// judgeProgress fails a turn in which the agent did no new work, or ticked none of the open checkpoints.
func judgeProgress(record *ledger.Record, change verify.Change, plan ledger.Checkpoints) gate.Result {
	confirmed := record.History.ConfirmedPlan
	switch {
	case change.IsEmpty() || wasJudgedBefore(record, change):
		return gate.Result{
			Status: ledger.Failed, Summary: "no progress: the gates are green, and git shows no new work",
			NextAction: "Make the change in " + record.Worktree,
		}
	case confirmed.Open() > 0 && (plan.Done <= confirmed.Done || plan.Open() >= confirmed.Open()):
		return gate.Result{
			Status: ledger.Failed, Summary: "no progress: no checkpoint was ticked",
			NextAction: "Finish the first open checkpoint, and tick its box. Add none and remove none.",
		}
	}
	if len(record.History.VerdictsBeforeAgent(change.Binding)) > 0 {
		return gate.Result{Status: ledger.Passed, Summary: "the same files as at an earlier verdict"}
	}
	return gate.Result{Status: ledger.Passed, Summary: "new work"}
}

// wasJudgedBefore reports whether these very files had a verdict before the last agent started.
func wasJudgedBefore(record *ledger.Record, change verify.Change) bool {
	if last := record.History.LastReview(change.Binding); last != nil && last.Name == sm.ReviewFailed {
		return true
	}
	return slices.ContainsFunc(record.History.VerdictsBeforeAgent(change.Binding), func(run ledger.GateRun) bool {
		// Hygiene judges commits too, so rewording one is new work on the same files.
		failed := ledger.Decisive(run.Checks)
		reworded := failed != nil && failed.Name == ledger.HygieneCheck && run.Commit != string(change.Head)
		standsBy := failed != nil && record.History.StandsBy(*failed) // which is for a person to settle
		return !reworded && !standsBy
	})
}
