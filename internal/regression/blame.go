package regression

import (
	"slices"

	"flow/internal/testrun"
)

// Baseline is what is known of a command on one tree.
type Baseline struct {
	testrun.Results                // of its latest run
	Red             bool           // that run failed, and not merely for a lack of tests
	Flakes          []testrun.Test // those that have failed there, and passed in the next run
}

// After returns the baseline once the command has run again.
func (b Baseline) After(results testrun.Results, red bool) Baseline {
	flakes := slices.Concat(b.Flakes, Without(Recovered(b.Results, results), b.Flakes))
	return Baseline{Results: results, Red: red, Flakes: flakes}
}

// SteadyFailures returns the tests that fail on the tree, and are not known to pass there at other times.
func (b Baseline) SteadyFailures() []testrun.Test {
	return slices.DeleteFunc(b.With(testrun.Failed), func(test testrun.Test) bool { return slices.Contains(b.Flakes, test) })
}

// Recovered returns the tests that failed in one run and pass in a later one.
func Recovered(earlier, later testrun.Results) []testrun.Test {
	return slices.DeleteFunc(earlier.With(testrun.Failed), func(test testrun.Test) bool {
		return slices.Contains(later.Tests, test) || !Passes(later, test)
	})
}

// Passes reports whether a test of these names passes in a run. unittest names only the cases that fail,
// so a case passes too if its test does and the case is not named.
func Passes(run testrun.Results, test testrun.Test) bool {
	has := func(testCase string, outcome testrun.Outcome) bool {
		return slices.Contains(run.Tests, testrun.Test{File: test.File, Suite: test.Suite, Name: test.Name, Case: testCase, Outcome: outcome})
	}
	return has(test.Case, testrun.Passed) || has("", testrun.Passed) && !has(test.Case, testrun.Failed) && !has(test.Case, testrun.Skipped)
}

// Without returns tests less others, each of which takes out one of its namesakes.
func Without(tests, others []testrun.Test) []testrun.Test {
	left := map[testrun.Test]int{}
	for _, test := range others {
		left[test]++
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test testrun.Test) bool {
		left[test]--
		return left[test] >= 0
	})
}

// Fault says whose a command's failure is.
type Fault int

// The faults.
const (
	Changes Fault = iota // something fails that does not on the base
	Known                // nothing failed but tests that fail on the base too
	Unclear              // the base is red too, and that may hide something
)

// Blame sets a failed run against the base. With Unclear, it says why the two cannot be told apart.
// Whether the base's passing tests still run is for Losses to tell.
func Blame(base Baseline, head testrun.Results) (fault Fault, why string) {
	failed := head.With(testrun.Failed)
	switch {
	case !base.Red,
		len(Without(failed, base.With(testrun.Failed))) > 0,
		head.Unnamed.Failed > base.Unnamed.Failed,
		head.LoadError && !base.LoadError,
		head.Unfinished && !base.Unfinished,
		head.NoReport != "" && base.NoReport == "",
		(head.Runner == "") != (base.Runner == ""),
		head.Counts().Failed == 0 && base.Counts().Failed > 0 && !head.LoadError,
		len(failed) > 0 && endsOtherwise(base.Results, head):
		return Changes, ""
	}
	if why := Doubt(head); why != "" {
		return Unclear, why
	}
	if !base.NamesEveryPass() {
		return Unclear, namesTooFew
	}
	for _, test := range failed {
		if Passes(base.Results, test) { // one may have been mended, and the other broken
			return Unclear, "several tests have the name " + test.String()
		}
	}
	return Known, ""
}

// endsOtherwise reports whether an exit code shows more than the base's failed tests, such as a crash after the last one.
func endsOtherwise(base, head testrun.Results) bool {
	isCount := func(run testrun.Results) bool { return run.ExitCode == run.Counts().Failed } // as mocha's is
	isUsual := head.ExitCode == 0 || head.ExitCode == 1 || isCount(base) && isCount(head)
	return head.ExitCode != base.ExitCode && !isUsual
}

const namesTooFew = "its runner does not name every test"

// Doubt says why the tests that are named as failed may not be all that is wrong with a run, or returns "".
func Doubt(run testrun.Results) string {
	switch {
	case run.Runner == "":
		return "it reports no tests that flow can tell apart"
	case run.LoadError:
		return "some tests do not build or load"
	case run.Unfinished:
		return "the run stops halfway"
	case run.NoReport != "":
		return run.NoReport
	case run.Counts().Failed == 0:
		return "no test is the cause"
	case run.Unnamed.Failed > 0, !run.NamesEveryPass():
		return namesTooFew
	}
	return run.Doubt
}
