// Package gate runs checks in a checkout and makes a record of each.
package gate

import (
	"context"
	"io"
	"time"

	"flow/internal/testrun"
	"flow/ledger"
)

// Step is one check to carry out: a shell command, or a function of flow's own.
type Step struct {
	Name    string
	Kind    ledger.CheckKind
	Command string
	Dir     string // from the checkout's root, with slashes
	Timeout time.Duration
	Skip    string        // why it does not apply to this change, if so
	Retries int           // further runs after a failure, to tell a flaky one
	Poll    time.Duration // if not 0, a failure is run again at this interval until Timeout
	Seeds   int           // if not 0, it runs once for each FLOW_SEED up to this

	Reports string // a glob of the JUnit XML that it must write, from Dir

	RunsTests   bool             // what its test runner reports can fail it, whatever its exit code
	NeedsStack  bool             // see Runner.BringUp
	SideEffects bool             // it runs only if all before it have passed, and only once
	Warnings    []ledger.Finding // for its record, however it ends

	Uncached bool   // go test may not answer from its cache
	Appeal   Appeal // if set, it has the last word on each run of Command that fails

	Overlay  Overlay // lies over the checkout while Command runs
	HeldBack bool    // its record shows neither its command nor its output

	// Before, if set, is called just before Command starts. If it fails, Command does not start.
	Before func(ctx context.Context) error

	// Judge, if set, runs in place of Command and writes its detail to log.
	Judge func(ctx context.Context, log io.Writer) (Result, error)

	shared *sharedRun // set by a battery in which several steps have this command
}

func (s Step) readsResults() bool { return s.RunsTests || s.Reports != "" }

// Result is how a step ended.
type Result struct {
	Status     ledger.CheckStatus
	Summary    string
	NextAction string
	Findings   []ledger.Finding
	Runs       []ledger.Check
	Known      []ledger.KnownFailure
	Noticed    []ledger.Span

	exitCode *int
	cause    ledger.Cause
	seed     int
	replay   string
	tests    testrun.Results
	output   *span // the part of the log that explains it, if not the whole
}

// Observer follows a run as it happens.
type Observer interface {
	// Started gives the path of the file that the step's output is going to.
	Started(task ledger.TaskID, step Step, logPath string)
	Finished(task ledger.TaskID, check ledger.Check)
}

// Watch returns the files that have changed since the run began.
type Watch func(ctx context.Context) ([]string, error)
