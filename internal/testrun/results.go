// Package testrun finds out how each test that a command ran has ended, without changing what the command does.
//
// An exit status of 0 does not say that any test ran, or that the runner got to the end. Each runner is a
// value in a file of its own, listed in runner.go. It is heard through its output, through a probe that the
// command's environment loads into it, or through the JUnit XML that it writes.
package testrun

import (
	"cmp"
	"strings"
)

// Outcome is how a test ended.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped" // an expected failure too
)

// SuiteSeparator stands between the groups of a Test's Suite.
const SuiteSeparator = " > "

// Test is one test, or one case of it, as its runner reported it. Two tests may have the same names.
type Test struct {
	File    string  `json:"file,omitempty"`  // from the checkout's root, with slashes, if the runner says
	Suite   string  `json:"suite,omitempty"` // the package, class or groups around it
	Name    string  `json:"name"`            // its function or its title
	Case    string  `json:"case,omitempty"`  // its subtest or its parameters
	Outcome Outcome `json:"outcome"`
}

// String names the test for a person.
func (t Test) String() string {
	var parts []string
	for _, part := range []string{t.File, t.Suite, t.Name, t.Case} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, SuiteSeparator)
}

// Counts is a number of tests for each outcome.
type Counts struct{ Passed, Failed, Skipped int }

func (c Counts) plus(other Counts) Counts {
	return Counts{c.Passed + other.Passed, c.Failed + other.Failed, c.Skipped + other.Skipped}
}

// beyond returns how many tests of each outcome c has that other lacks.
func (c Counts) beyond(other Counts) Counts {
	return Counts{max(0, c.Passed-other.Passed), max(0, c.Failed-other.Failed), max(0, c.Skipped-other.Skipped)}
}

func countsOf(tests []Test) (counts Counts) {
	for _, test := range tests {
		switch test.Outcome {
		case Passed:
			counts.Passed++
		case Failed:
			counts.Failed++
		case Skipped:
			counts.Skipped++
		}
	}
	return counts
}

// Results is what the test runners of one command reported. It is zero if no runner was recognised.
type Results struct {
	Runner  string // the first that was recognised
	Tests   []Test // those whose names are known
	Unnamed Counts // those that a runner only counted

	Opaque     bool   // more tests may have run, of which there is not even a count
	LoadError  bool   // there was a compile, import, syntax or collection error
	Unfinished bool   // a runner began, and did not get to its end
	NoReport   string // why the report that a gate declares could not be read, if so

	ExitCode int // of the whole command

	// Doubt, if tests failed, says why there may be more to it: something was left out, or failed besides.
	Doubt string

	buildError bool // something did not load, which may or may not have been the tests
	reused     bool // a build tool took some tests' results from an earlier run, and wrote no report of them
}

// Counts returns how many tests ended in each way, named or not.
func (r Results) Counts() Counts { return countsOf(r.Tests).plus(r.Unnamed) }

// RanNothing reports whether a runner was recognised, and no test passed or failed.
func (r Results) RanNothing() bool {
	counts := r.Counts()
	return r.Runner != "" && !r.Opaque && counts.Passed+counts.Failed == 0
}

// NamesEveryPass reports whether a test that is not among Tests surely did not pass.
func (r Results) NamesEveryPass() bool { return r.Runner != "" && !r.Opaque && r.Unnamed.Passed == 0 }

// With returns the named tests that ended in one way.
func (r Results) With(outcome Outcome) []Test {
	var tests []Test
	for _, test := range r.Tests {
		if test.Outcome == outcome {
			tests = append(tests, test)
		}
	}
	return tests
}

// add takes in the results of another run.
func (r *Results) add(other Results) {
	r.Runner = cmp.Or(r.Runner, other.Runner)
	r.Tests = append(r.Tests, other.Tests...)
	r.Unnamed = r.Unnamed.plus(other.Unnamed)
	r.Doubt = cmp.Or(r.Doubt, other.Doubt)
	r.Opaque = r.Opaque || other.Opaque
	r.LoadError = r.LoadError || other.LoadError
	r.buildError = r.buildError || other.buildError
	r.Unfinished = r.Unfinished || other.Unfinished
}
