package verify

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"flow/contract"
	"flow/internal/gate"
	"flow/internal/regression"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

// withBaseInMind has a gate's or a keep check's failure set against the base, before it counts against the task.
func (r *run) withBaseInMind(planned gate.Step) gate.Step {
	requirements := r.change.Terms.Contract.Requirements
	at := slices.IndexFunc(requirements, func(requirement contract.Check) bool {
		return planned.Kind == ledger.RequirementCheck && string(requirement.ID) == planned.Name
	})
	isKeep := at >= 0 && requirements[at].Kind == contract.KindKeep
	if planned.Kind != ledger.GateCheck && !isKeep || planned.Judge != nil || planned.SideEffects || planned.HeldBack {
		return planned
	}
	if len(planned.Overlay.Files) > 0 && len(r.alteredCopies()) > 0 { // the checkout cannot change under an overlay
		return planned
	}
	a := appeal{run: r, planned: planned}
	a.mustTurnGreen = isKeep && len(requirements[at].Files) > 0 || slices.ContainsFunc(requirements, func(requirement contract.Check) bool {
		return requirement.Kind == contract.KindNew && requirement.Command == planned.Command
	})
	planned.Appeal = func(ctx context.Context, failure gate.Failure) (gate.Result, error) {
		result, err := a.rule(ctx, &failure)
		for _, ran := range r.trees.takeRuns() {
			ran.Name, ran.Kind = ran.Name+" on the base", ledger.BaselineCheck
			result.Runs = append(result.Runs, ran)
		}
		return result, err
	}
	return planned
}

// appeal decides whose fault it is that one check fails.
type appeal struct {
	run     *run
	planned gate.Step

	// mustTurnGreen is true if the base may be red for want of the work: the command is a new check too, or has check files.
	mustTurnGreen bool
}

func (a appeal) rule(ctx context.Context, failure *gate.Failure) (gate.Result, error) {
	isNameless := len(failure.Tests().With(testrun.Failed)) == 0
	if isNameless && (failure.Status == ledger.Flaky || a.mustTurnGreen) {
		return failure.Result, nil
	}
	result, flakes, err := a.setFlakesAside(ctx, failure)
	if err != nil || result.Status == ledger.Flaky {
		return result, err
	}
	if result.Status == ledger.Passed {
		return excuse(result, nil, flakes), nil
	}
	base, err := a.run.base.confirmed(ctx, a.planned)
	if err != nil {
		return result, err
	}
	fault, why := regression.Blame(base.Baseline, result.Tests())
	own := regression.Without(result.Tests().With(testrun.Failed), base.SteadyFailures())
	if fault == regression.Changes || len(own) > 0 {
		return pointAtOwnFailures(result, own), nil
	}
	if fault == regression.Unclear && a.mustTurnGreen {
		return result, nil
	}
	if fault == regression.Known {
		result, err = a.excuseUnlessTestsAreLost(ctx, result, base, flakes)
	} else {
		result = a.blameBase(result, why)
	}
	if err != nil || result.Status == ledger.Failed {
		return result, err
	}
	return a.noteFixOnBase(ctx, result)
}

// pointAtOwnFailures tells the author which failures count, if the output has others too.
func pointAtOwnFailures(result gate.Result, own []testrun.Test) gate.Result {
	known := regression.Without(result.Tests().With(testrun.Failed), own)
	if len(known) == 0 {
		return result
	}
	cause := cmp.Or(listTests(own), "an error outside the tests")
	result.Summary += fmt.Sprintf(": %s, beside %s", cause, text.Count(len(known), "known failure"))
	result.NextAction = fmt.Sprintf("Fix %s, and leave what fails on the base too. To run it alone: %s", cause, result.Replay())
	result.Known = knownFailures(known, nil)
	return result
}

// blameBase turns a failure into no verdict.
func (a appeal) blameBase(result gate.Result, why string) gate.Result {
	branch := a.run.change.Base.Branch
	isUnread := a.planned.Kind == ledger.GateCheck && !a.planned.RunsTests && a.planned.Reports == ""
	if isUnread && testrun.MentionsRunner(a.planned.Command, filepath.Join(a.run.session.Record.Worktree, a.planned.Dir)) {
		why = "flow tells tests apart only in a gate with `role: tests`"
	}
	result.Status = ledger.Errored
	result.Summary = fmt.Sprintf("%s, and it fails on the base too (%s at %s); %s", result.Summary, branch, a.run.base.commit.Short(), why)
	result.NextAction = fmt.Sprintf("Repair it on %s, or in this task. If it passes there for you, "+
		"see that worktrees.setup gives a clean checkout all that it needs. To run it alone: %s", branch, result.Replay())
	return result
}

// excuseUnlessTestsAreLost passes a run that has only known failures, if all that passed on the base has passed in it.
func (a appeal) excuseUnlessTestsAreLost(ctx context.Context, result gate.Result, base baseRun, flakes []testrun.Test) (gate.Result, error) {
	losses, err := a.run.lossesSince(ctx, base, result.Tests())
	if err != nil {
		return result, err
	}
	for _, finding := range a.run.lossFindings(a.planned.Name, losses) {
		if !finding.Waived {
			result.Summary += ": " + finding.Rule + ": " + finding.Message
			result.NextAction = remedyOrWaiver(a.run.session.ID, lostRemedy, finding.Fingerprint)
			result.Findings = append(result.Findings, finding)
			return result, nil
		}
	}
	return excuse(result, result.Tests().With(testrun.Failed), flakes), nil
}

// excuse passes a run whose failures are the base's.
func excuse(result gate.Result, red, flakes []testrun.Test) gate.Result {
	summary := "it passes"
	if len(red) > 0 {
		summary += ", apart from what fails on the base too: " + listTests(red)
	}
	if len(flakes) > 0 {
		summary += "; flaky on the base too: " + listTests(flakes)
	}
	return result.Excused(summary, knownFailures(red, flakes))
}

func knownFailures(red, flakes []testrun.Test) (known []ledger.KnownFailure) {
	for i, test := range slices.Concat(red, flakes) {
		known = append(known, ledger.KnownFailure{Test: printedName(test), Flaky: i >= len(red)})
	}
	return known
}

func listTests(tests []testrun.Test) string {
	var names []string
	for _, test := range tests {
		names = append(names, printedName(test))
	}
	return text.List(names)
}
