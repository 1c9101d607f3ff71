package gate

import (
	"context"
	"fmt"
	"slices"

	"flow/internal/text"
	"flow/ledger"
)

// Battery is a sequence of steps that leads to one verdict.
type Battery struct {
	Steps     []Step
	Watch     Watch // nil where the steps are meant to change files
	KeepGoing bool  // run the later steps after one has not passed

	// Review, if set, may amend the record of a step that has just run.
	Review func(Step, *ledger.Check)
}

// Report is the outcome of a battery.
type Report struct {
	Checks  []ledger.Check // one for every step, run or not
	Changed []string       // files that changed under the run
}

// Run carries out a battery. Whatever goes wrong is in the record of the step that it hit.
func (r *Runner) Run(ctx context.Context, battery Battery) Report {
	var report Report
	stopped := false
	for _, step := range shareRuns(battery.Steps) {
		check := r.blankRecord(step)
		switch {
		case step.Skip != "":
			check.Status, check.Summary = ledger.Skipped, step.Skip
		case stopped, step.SideEffects && ledger.Decisive(report.Checks) != nil:
			check.Status, check.Summary = ledger.NotRun, "not run"
		default:
			r.run(ctx, step, &check)
			// Looking after every command names the culprit, and catches one
			// gate that alters a test for another to put it back.
			if step.Judge == nil && battery.Watch != nil && ctx.Err() == nil {
				report.Changed = voidIfChanged(ctx, battery.Watch, &check)
			}
			if battery.Review != nil {
				battery.Review(step, &check)
			}
			settled := slices.Contains([]ledger.CheckStatus{ledger.Passed, ledger.NotShown, ledger.Waiting}, check.Status)
			stopped = ctx.Err() != nil || len(report.Changed) > 0 || !settled && !battery.KeepGoing
		}
		r.Observer.Finished(r.Task, check)
		report.Checks = append(report.Checks, check)
	}
	return report
}

// One carries out a single step.
func (r *Runner) One(ctx context.Context, step Step) ledger.Check {
	return r.Run(ctx, Battery{Steps: []Step{step}}).Checks[0]
}

// voidIfChanged leaves a failure a failure: otherwise a gate that writes a file
// would make every attempt free.
func voidIfChanged(ctx context.Context, watch Watch, check *ledger.Check) []string {
	changed, err := watch(ctx)
	switch {
	case err != nil && check.Status == ledger.Passed:
		check.Status, check.Summary = ledger.Errored, fmt.Sprintf("cannot tell whether the tree changed: %v", err)
		check.NextAction = "Repair the checkout, then run it again."
	case len(changed) > 0 && check.Status == ledger.Passed:
		check.Status, check.Summary = ledger.Voided, "the tree changed while it ran: "+text.List(changed)
		check.NextAction = "Keep or undo those changes, and ignore generated files in .gitignore; then run it again."
	case len(changed) > 0:
		check.Summary += "; the tree changed while it ran: " + text.List(changed)
	}
	return changed
}
