package gate

import (
	"fmt"

	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

// ResultsOf returns how each test ended in a check that this runner has run, or one that is Within it.
// They are zero if no test runner was recognised, or if the step neither RunsTests nor has Reports.
func (r *Runner) ResultsOf(check ledger.Check) testrun.Results {
	return r.outermost().results[check.Log]
}

// keepResults puts the counts on a check's record, and holds the rest for ResultsOf.
func (r *Runner) keepResults(check *ledger.Check, results testrun.Results) {
	if results.Runner == "" {
		return
	}
	keeper := r.outermost()
	if keeper.results == nil {
		keeper.results = map[string]testrun.Results{}
	}
	keeper.results[check.Log] = results
	if counts := results.Counts(); counts != (testrun.Counts{}) || !results.Opaque {
		check.Tests = &ledger.TestCounts{Passed: counts.Passed, Failed: counts.Failed, Skipped: counts.Skipped}
	}
}

// judgeResults lets a command that exited with 0 pass, unless its test runner says otherwise.
func judgeResults(end ending) Result {
	const hidden = " A pipe, or a setting of the runner, hides that from the exit code."
	tests := end.tests
	failure := Result{Status: ledger.Failed, cause: end.cause()}
	switch failed := tests.Counts().Failed; {
	case failed > 0:
		failure.Summary = "exit 0, but " + text.Count(failed, "test") + " failed"
		if named := tests.With(testrun.Failed); len(named) > 0 {
			failure.Summary += ": " + text.Shorten(text.Line(named[0].String()), 120)
		}
		failure.NextAction = "Fix the first failure in the output." + hidden
	case tests.LoadError:
		failure.Summary = "exit 0, but tests did not load"
		failure.NextAction = "Fix the first error in the output." + hidden
	case tests.Unfinished:
		failure.Summary = "exit 0, but the run stopped halfway"
		failure.NextAction = "Find what ends the process while " + tests.Runner + " is running, such as a call of exit in the code under test."
	case tests.NoReport != "":
		failure.Summary = "exit 0, but " + tests.NoReport
		failure.NextAction = "Have the command write its JUnit XML on every run, or correct the gate's results in .flow/config.yaml."
	case tests.RanNothing():
		return noTestsRan(end)
	default:
		return Result{Status: ledger.Passed, Summary: "exit 0"}
	}
	return failure
}

func noTestsRan(end ending) Result {
	return Result{
		Status: ledger.Failed, cause: ledger.NoSuchTest, Summary: fmt.Sprintf("exit %d: no tests ran", end.code),
		NextAction: "Give " + end.tests.Runner + " a test to run: see that one has the name that the command selects, and does not skip.",
	}
}
