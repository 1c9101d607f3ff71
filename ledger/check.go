package ledger

import (
	"fmt"
	"reflect"
	"strings"

	"flow/internal/text"
)

// Check is the record of one thing that was run, or passed over, on the way to a verdict.
type Check struct {
	Name        string         `json:"check"`
	Kind        CheckKind      `json:"kind"`
	Command     string         `json:"command"`
	Status      CheckStatus    `json:"status"`
	ExitCode    *int           `json:"exit_code"` // nil unless a process ran to its end
	DurationMS  int64          `json:"duration_ms"`
	Summary     string         `json:"summary"`
	Excerpt     string         `json:"excerpt"`
	Log         string         `json:"log,omitempty"` // the whole output, from the task's folder
	LogSHA256   Digest         `json:"log_sha256,omitempty"`
	NextAction  string         `json:"next_action"`
	Environment *Environment   `json:"environment,omitempty"`
	Findings    []Finding      `json:"findings,omitempty"`
	Cause       Cause          `json:"cause,omitempty"`          // of a failure
	Seed        int            `json:"seed,omitempty"`           // the first that did not pass, in a sweep
	Replay      string         `json:"replay,omitempty"`         // the command that runs it alone, unless it passed
	Runs        []Check        `json:"runs,omitempty"`           // what a built-in gate ran to reach its verdict
	Tests       *TestCounts    `json:"tests,omitempty"`          // nil unless flow could read the results test by test
	Known       []KnownFailure `json:"known_failures,omitempty"` // tests that failed, and do not count against the task
	Noticed     []Span         `json:"noticed,omitempty"`        // the changed functions that made a test fail when they were broken
	HeldBack    bool           `json:"held_back,omitempty"`      // the author sees neither its command nor its output
}

// Span is the lines of one function.
type Span struct {
	Path     string `json:"path"`
	Function string `json:"function"`
	First    int    `json:"first_line"`
	Last     int    `json:"last_line"`
}

// TestCounts is how the tests that a command ran ended.
type TestCounts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"` // expected failures too
}

// KnownFailure is a test that failed for a task, and that fails on its base too.
type KnownFailure struct {
	Test  string `json:"test"`
	Flaky bool   `json:"flaky,omitempty"` // it failed and then passed, on both
}

// ProgressCheck names the check of flow run that fails a turn in which the agent did nothing new.
const ProgressCheck = "progress"

// HygieneCheck names the built-in gate that judges the diff and its commits.
const HygieneCheck = "hygiene"

// Interrupted is the summary of a check, and the reason of an agent's error, that Ctrl-C brought about.
const Interrupted = "interrupted"

// IsNoProgress reports whether c, which may be nil, is flow run's ProgressCheck.
func (c *Check) IsNoProgress() bool {
	return c != nil && c.Name == ProgressCheck && c.Kind == PreparationCheck
}

// CheckKind says where a check comes from.
type CheckKind string

// The kinds of check.
const (
	GateCheck        CheckKind = "gate"        // from the config
	RequirementCheck CheckKind = "requirement" // from the contract
	BuiltInCheck     CheckKind = "built-in"    // a gate of flow's own, such as hygiene
	PreparationCheck CheckKind = "preparation" // what must hold before any of those can run
	BaselineCheck    CheckKind = "baseline"    // a requirement's check on the code before the work, where it must fail
)

// CheckStatus is how a check ended.
type CheckStatus string

// The statuses. Only Passed and Failed are verdicts.
const (
	Passed  CheckStatus = "passed"
	Failed  CheckStatus = "failed"
	Flaky   CheckStatus = "flaky"   // it failed, then passed on the same tree
	Errored CheckStatus = "error"   // it could not run to its end
	Voided  CheckStatus = "voided"  // the tree changed under it
	Waiting CheckStatus = "waiting" // it needs a person
	Skipped CheckStatus = "skipped" // it does not apply to this change
	NotRun  CheckStatus = "not_run" // an earlier check ended the run

	// NotShown means that flow had no way to show what the check claims. That stops no pass, and is no part of one.
	NotShown CheckStatus = "not_shown"
)

// Environment is where a check ran. It holds the variables that flow set, redacted, and no others.
type Environment struct {
	Platform  string            `json:"platform"`
	Flow      string            `json:"flow"`
	Dir       string            `json:"dir"`
	Variables map[string]string `json:"variables"`
}

// Finding is something that a built-in gate objects to.
type Finding struct {
	Rule        string `json:"rule"`
	Severity    string `json:"severity"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	Message     string `json:"message"`
	Fingerprint string `json:"fingerprint"`
	Waived      bool   `json:"waived,omitempty"`

	OtherPaths []string `json:"other_paths,omitempty"` // further files that a waiver of it excuses
}

// Equal reports whether two findings are the same in every field.
func (f Finding) Equal(other Finding) bool { return reflect.DeepEqual(f, other) }

// Standing is the finding's severity, or "waived".
func (f Finding) Standing() string {
	if f.Waived {
		return "waived"
	}
	return f.Severity
}

// String is the finding on one line, safe to print.
func (f Finding) String() string {
	return text.Line(strings.TrimPrefix(fmt.Sprintf("%s: %s: %s: %s [%s]", f.Place(), f.Standing(), f.Rule, f.Message, f.Fingerprint), ": "))
}

// Place is the file and line, as far as it has them.
func (f Finding) Place() string {
	if f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.Path, f.Line)
	}
	return f.Path
}

// Decisive returns the check that kept a run from passing, or nil. A failure
// outranks the lack of a verdict.
func Decisive(checks []Check) *Check {
	for _, status := range []CheckStatus{Failed, Flaky, Voided, Errored, Waiting} {
		for i := range checks {
			if checks[i].Status == status {
				return &checks[i]
			}
		}
	}
	return nil
}
