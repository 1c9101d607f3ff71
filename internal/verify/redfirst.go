package verify

import (
	"context"
	"slices"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

// Baseline is how a contract's new checks fared before the work.
type Baseline struct {
	Commit git.Hash
	Checks []ledger.Check
}

// CauseOf returns why a requirement's check failed on the base, or "" if it was not tried.
func (b Baseline) CauseOf(requirement string) ledger.Cause {
	for _, check := range b.Checks {
		if check.Name == requirement {
			return check.Cause
		}
	}
	return ""
}

// RedFirst runs a contract's new checks on the base, and refuses the contract unless each of them fails there.
func RedFirst(ctx context.Context, t *task.Session, proposed terms.Terms) (Baseline, error) {
	settings := t.Project.Config
	var checks []gate.Step
	for _, requirement := range proposed.ProvableChecks() {
		checks = append(checks, commandCheck(settings, requirement, ledger.BaselineCheck))
	}
	if len(checks) == 0 {
		return Baseline{}, nil
	}
	commit, err := t.Project.StartingPoint(ctx, t.ID)
	if err != nil {
		return Baseline{}, err
	}
	scratch, err := workspace.OpenScratch(ctx, t, "red")
	if err != nil {
		return Baseline{}, err
	}
	defer workspace.RemoveScratchStack(ctx, t)
	if err := scratch.CheckOut(ctx, commit); err != nil {
		return Baseline{}, err
	}
	scratch.Runner.Run(ctx, gate.Battery{Steps: buildChecks(settings)}) // if the base does not build, its checks are red
	report := scratch.Runner.Run(ctx, gate.Battery{Steps: checks, KeepGoing: true})
	baseline := Baseline{Commit: commit, Checks: report.Checks}
	if err := scratch.StackError(); err != nil {
		t.ShowChecks(baseline.Checks...)
		return Baseline{}, err
	}
	for i, check := range baseline.Checks {
		if red := scratch.Runner.ResultsOf(check).With(testrun.Failed); len(red) > 0 && len(checks[i].Overlay.Files) == 0 && !check.HeldBack {
			t.Remarkf("%s is red by tests that the base has already: %s. A new check is never excused, so the work must make them pass.",
				check.Name, scratch.Runner.Redactor.Text(listTests(red)))
		}
	}
	return baseline, requireRed(t, baseline)
}

func requireRed(t *task.Session, baseline Baseline) error {
	isRed := func(check ledger.Check) bool { return check.Status == ledger.Failed }
	notRed := slices.DeleteFunc(slices.Clone(baseline.Checks), isRed)
	if len(notRed) == 0 {
		return nil
	}
	t.ShowChecks(notRed...)
	var green []string
	for _, check := range notRed {
		if check.Status == ledger.Passed {
			green = append(green, check.Name+" (`"+text.Shorten(text.Line(check.Command), 80)+"`)")
		}
	}
	if len(green) > 0 {
		return problem.Refused.Errorf("%s: a new check must fail before the work, and on the base (%s) this passes already: %s",
			t.ID, baseline.Commit.Short(), text.List(green),
		).WithHint(`Give it a command that only the work can make pass, or set its "kind" to "keep" if it guards what is there. `+
			"The contract is %s", t.Record.Path(ledger.ContractFile))
	}
	return problem.CannotRun.Errorf("%s: %s could not run on the base: %s", t.ID, notRed[0].Name, notRed[0].Summary).
		WithHint("Nothing was frozen. It ran in a clean checkout, which has only what worktrees.setup installs.\n"+
			"Remove the cause, or correct the command, then run: flow advance %s", t.ID)
}
