package gate

import (
	"context"
	"fmt"

	"flow/internal/testrun"
	"flow/ledger"
)

// Appeal is asked about a command that has failed, or is flaky, and returns the result that is to stand.
type Appeal func(ctx context.Context, failure Failure) (Result, error)

// Failure is a command's run that did not pass.
type Failure struct {
	Result
	Retries []Result // the runs that followed it

	trial trial
}

// RunAgain runs the command once more, with its output in the same log.
func (f *Failure) RunAgain(ctx context.Context) Result {
	again := f.trial
	again.step.shared, again.step.Uncached = nil, true
	fmt.Fprintln(again.log, "flow: once more, to tell a flaky test")
	result := again.run(ctx)
	f.Retries = append(f.Retries, result)
	return result
}

// Tests returns how each test ended.
func (r Result) Tests() testrun.Results { return r.tests }

// WithoutAssertions returns the result with the cause that it has if its failed tests are left aside.
func (r Result) WithoutAssertions() Result {
	r.cause = ledger.FailingExit
	if r.tests.LoadError {
		r.cause = ledger.LoadError
	}
	return r
}

// Excused returns the result of a failure that does not count.
func (r Result) Excused(summary string, known []ledger.KnownFailure) Result {
	return Result{Status: ledger.Passed, Summary: summary, Known: known, exitCode: r.exitCode, tests: r.tests, output: r.output}
}

// AsFlaky returns the result of a failure that a later run did not repeat.
func (r Result) AsFlaky(summary string) Result {
	r.Status, r.Summary = ledger.Flaky, summary
	r.NextAction = "Find what differs from run to run, such as time, order or shared state. To run it alone: " + r.replay
	return r
}

// Replay returns the command that runs it alone.
func (r Result) Replay() string { return r.replay }
