package obligation

import (
	"context"
	"slices"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// Open records that an obligation's command has run, so that its steps are due.
func Open(ctx context.Context, s *task.Store, id ledger.TaskID, opened config.Obligation) error {
	_, err := s.WithoutLock(ctx, id, func(t *task.Session) error {
		summary := opened.Name + ", after " + opened.AfterCommand
		return t.Append(ctx, t.DecisionOf(sm.Bookkeeper, summary, ledger.ObligationOpened{Obligation: opened.Name}))
	})
	return err
}

// DueAfterCommands returns the obligations whose command has run, and whose steps have not passed since.
func DueAfterCommands(settings *config.Config, record *ledger.Record) []config.Obligation {
	if !settings.Hooks.On("obligations") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(settings.Obligations), func(configured config.Obligation) bool {
		return configured.AfterCommand == "" || record.History.OpenObligation(configured.Name) == ""
	})
}

// Fulfil runs the steps of a task's open obligations. A failure costs no attempt, and leaves the obligation open.
func Fulfil(ctx context.Context, s *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
		for _, due := range DueAfterCommands(t.Project.Config, t.Record) {
			if err := runSteps(ctx, t, due); err != nil {
				return err
			}
		}
		debts, err := Debts(ctx, t.Project, t.Record)
		if err != nil {
			return err
		}
		if len(debts) > 0 {
			return problem.Failed.Errorf("%s: the obligation %s is open: %s", id, debts[0].Name, debts[0].Owed).
				WithHint("`flow next %s` lists all that is owed.", id)
		}
		t.Remarkf("%s has no open obligation.", id)
		return nil
	})
}

// runSteps runs an obligation's steps in the task's worktree or, once that is gone, in the main checkout.
func runSteps(ctx context.Context, t *task.Session, due config.Obligation) error {
	// The run answers the opening that stands now, and not one that comes while the steps run.
	run := ledger.ObligationRun{Obligation: due.Name, Opening: t.Record.History.OpenObligation(due.Name)}
	in := t.Record.History.LastWorkspace
	if !t.Worktree().Exists() {
		in.Worktree = t.Project.Main.Dir
	}
	runner, err := workspace.NewRunner(t, in, "obligation")
	if err != nil {
		return err
	}
	var steps []gate.Step
	for _, step := range due.Steps {
		steps = append(steps, gate.Step{
			Name: step.Name, Kind: ledger.GateCheck, Command: step.Run, Poll: step.Poll, Timeout: step.Timeout,
		})
	}
	run.Checks = runner.Run(ctx, gate.Battery{Steps: steps}).Checks
	t.ShowChecks(run.Checks...)

	failed := ledger.Decisive(run.Checks)
	if failed == nil {
		return t.Append(ctx, t.DecisionOf(sm.Verifier, due.Name, ledger.ObligationMet{ObligationRun: run}))
	}
	summary := due.Name + ": " + failed.Name + ": " + failed.Summary
	if err := t.Append(ctx, t.DecisionOf(sm.Verifier, summary, ledger.ObligationUnmet{ObligationRun: run})); err != nil {
		return err
	}
	return t.ExplainCheck(failed)
}
