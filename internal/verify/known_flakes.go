package verify

import (
	"context"
	"fmt"
	"slices"

	"flow/internal/gate"
	"flow/internal/regression"
	"flow/internal/testrun"
	"flow/ledger"
)

// flakeRuns is how many more runs a test is given to pass if it is the project's flake, or to fail on the base if it may be.
const flakeRuns = 4

// setFlakesAside returns the run to judge a failure by, and the project's flakes that failed before it.
// A test that fails and then passes for the task alone makes the result flaky.
func (a appeal) setFlakesAside(ctx context.Context, failure *gate.Failure) (result gate.Result, flakes []testrun.Test, err error) {
	onBase := a.run.base
	base, err := onBase.of(ctx, a.planned, !onBase.knows(ctx, a.planned))
	if err != nil {
		return result, nil, err
	}
	giveSecondRun(ctx, failure, base)
	base, err = onBase.confirmed(ctx, a.planned)
	if err != nil {
		return result, nil, err
	}
	giveSecondRun(ctx, failure, base) // what was red when it was stored may be green today
	suspects := suspectsOf(failure.Result, base.SteadyFailures())
	recovered, found := recovery(ctx, failure, base.SteadyFailures(), base.Flakes)
	if !found {
		if len(suspects) == 0 { // a retry may have passed what always fails on the base
			failure.Status = ledger.Failed
		}
		return failure.Result, nil, onBase.forgetStuckFlakes(ctx, a.planned, suspects)
	}
	isOnBase := func(test testrun.Test) bool {
		return slices.Contains(base.Tests, test) || canPassOn(base, []testrun.Test{test})
	}
	for run := 0; run < flakeRuns && !areAmong(suspects, base.Flakes) && isAll(suspects, isOnBase); run++ {
		base, err = onBase.runAgain(ctx, a.planned)
		if err != nil {
			return result, nil, err
		}
	}
	if own := regression.Without(suspects, base.Flakes); len(own) > 0 {
		return failure.AsFlaky(fmt.Sprintf("%s failed and then passed, and was not seen to do so on the base", listTests(own))), nil, nil
	}
	return recovered, suspects, nil
}

// giveSecondRun runs a failed command again if it has run only once, and what failed can pass on the base.
func giveSecondRun(ctx context.Context, failure *gate.Failure, base baseRun) {
	if len(failure.Retries) == 0 && canPassOn(base, suspectsOf(failure.Result, base.SteadyFailures())) {
		failure.RunAgain(ctx)
	}
}

// suspectsOf returns the tests that failed in a run, less those that were expected to.
func suspectsOf(result gate.Result, expected []testrun.Test) []testrun.Test {
	return regression.Without(result.Tests().With(testrun.Failed), expected)
}

// canPassOn reports whether there are tests, and each has been seen to pass on the base.
func canPassOn(base baseRun, tests []testrun.Test) bool {
	return len(tests) > 0 && isAll(tests, func(test testrun.Test) bool {
		return regression.Passes(base.Results, test) || slices.Contains(base.Flakes, test)
	})
}

// recovery finds a later run in which the unexpected failures pass, and there is no other.
// If they are all flakes, it runs the command for that.
func recovery(ctx context.Context, failure *gate.Failure, expected, flakes []testrun.Test) (recovered gate.Result, found bool) {
	suspects := suspectsOf(failure.Result, expected)
	recovers := func(later gate.Result) bool {
		return len(suspectsOf(later, expected)) == 0 && areAmong(suspects, regression.Recovered(failure.Tests(), later.Tests()))
	}
	for len(suspects) > 0 {
		if at := slices.IndexFunc(failure.Retries, recovers); at >= 0 {
			return failure.Retries[at], failure.Retries[at].Status != ledger.Errored
		}
		if len(failure.Retries) >= flakeRuns || !areAmong(suspects, flakes) || ctx.Err() != nil {
			break
		}
		failure.RunAgain(ctx)
	}
	return gate.Result{}, false
}

func among(tests, others []testrun.Test) []testrun.Test {
	return regression.Without(tests, regression.Without(tests, others))
}

func areAmong(tests, others []testrun.Test) bool { return len(regression.Without(tests, others)) == 0 }

func isAll(tests []testrun.Test, holds func(testrun.Test) bool) bool {
	return !slices.ContainsFunc(tests, func(test testrun.Test) bool { return !holds(test) })
}
