package verify

import (
	"context"

	"flow/internal/gate"
	"flow/internal/regression"
	"flow/internal/testrun"
	"flow/ledger"
)

// asInWorktree lets a check that is repeated on other files have the known failures that it had in the worktree.
func (r *run) asInWorktree(planned gate.Step) gate.Step {
	var expected []testrun.Test
	for _, check := range r.results {
		if check.Kind == planned.Kind && check.Name == planned.Name && check.Status == ledger.Passed {
			expected = r.runner.ResultsOf(check).With(testrun.Failed)
		}
	}
	planned.Appeal = func(ctx context.Context, failure gate.Failure) (gate.Result, error) {
		var base regression.Baseline
		if planned.Kind == ledger.GateCheck {
			base, _ = r.base.recall(ctx, planned)
		}
		return tolerate(ctx, failure, expected, base.Flakes), nil
	}
	return planned
}

// asOnBase lets a gate that runs the base's tests have the base's failures, even those that the task has repaired.
func (b *baseResults) asOnBase(planned gate.Step) gate.Step {
	excusing := planned
	excusing.Appeal = func(ctx context.Context, failure gate.Failure) (gate.Result, error) {
		if len(failure.Tests().With(testrun.Failed)) == 0 {
			return failure.Result, nil
		}
		base, err := b.confirmed(ctx, planned)
		return tolerate(ctx, failure, base.SteadyFailures(), base.Flakes), err
	}
	return excusing
}

// tolerate passes a run in which nothing failed but expected tests, and flakes that pass when it runs again.
func tolerate(ctx context.Context, failure gate.Failure, expected, flakes []testrun.Test) gate.Result {
	result, suspects := failure.Result, suspectsOf(failure.Result, expected)
	if len(result.Tests().With(testrun.Failed)) == 0 || !areAmong(suspects, flakes) {
		return result
	}
	if len(suspects) > 0 {
		recovered, found := recovery(ctx, &failure, expected, flakes)
		if !found {
			return result
		}
		result = recovered
	}
	if result.Status != ledger.Passed && regression.Doubt(result.Tests()) != "" {
		return result.WithoutAssertions()
	}
	return excuse(result, result.Tests().With(testrun.Failed), suspects)
}
