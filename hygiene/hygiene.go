// Package hygiene judges a diff: it finds tests that were deleted or skipped,
// and changes that a task had no business making. It does no I/O.
//
// Each rule is a value in its own file, listed in rules. Rules about tests are
// written once, against internal/model, which a reader per language fills.
package hygiene

import (
	"cmp"
	"slices"

	"flow/hygiene/internal/model"
	"flow/internal/redact"
	"flow/internal/text"
)

// Task is what the rules know of the task that a diff belongs to.
type Task struct {
	ID string
	// Scope, when not empty, lists the only paths that may change. OutOfScope
	// lists paths that may not, and wins.
	Scope, OutOfScope []string
	// TestChanges holds the frozen spec's test names and test-file globs that
	// may be deleted, renamed or changed.
	TestChanges []string
	// Waived holds the fingerprints of findings that a person has excused.
	Waived []string
	// Coverage is nil when the config sets no minimum.
	Coverage *Coverage
}

// Options is all that can alter a verdict, other than the diff.
type Options struct {
	// Task is nil when the diff is judged on its own.
	Task *Task
	// Severities overrides the rules' defaults.
	Severities map[RuleName]Severity
	// Redactor takes the secrets out of findings, and finds them in commit messages. Without one, only their shapes are known.
	Redactor *redact.Redactor
}

// Report is the outcome of Check.
type Report struct {
	// Findings is never nil. It is ordered by rule, path and line.
	Findings []Finding `json:"findings"`
	// NotRun lists the rules that are on but need a task, when none was given.
	NotRun []RuleName `json:"not_run,omitempty"`
	// Unread lists changed files that are too large, and test files that could
	// not be read for another reason. An unread test file is also a finding.
	Unread []string `json:"unread,omitempty"`
	// ReadByLine lists the test files that no parser could read, in which the rules see less.
	ReadByLine []string `json:"read_by_line,omitempty"`

	// subjects holds the old tests that each finding of Reworded is about, by its fingerprint.
	subjects map[string][]*model.Test
}

// Passed reports whether no finding blocks.
func (r Report) Passed() bool { return !slices.ContainsFunc(r.Findings, Finding.Blocks) }

// Remarks says what was not looked at, or not closely, in lines that are safe to print.
func (r Report) Remarks() []string {
	var remarks []string
	if len(r.ReadByLine) > 0 {
		remarks = append(remarks, "Read line by line, without a parser: "+text.List(r.ReadByLine))
	}
	if len(r.Unread) > 0 {
		remarks = append(remarks, "Unread: "+text.List(r.Unread))
	}
	if len(r.NotRun) > 0 {
		remarks = append(remarks, "Not run without a task: "+text.List(r.NotRun))
	}
	return remarks
}

// Check runs every rule that is not off.
func Check(diff Diff, options Options) Report {
	change := readChange(diff, options.Task)
	change.redactor = cmp.Or(options.Redactor, redact.New(nil))
	report := Report{Findings: []Finding{}, Unread: change.unreadPaths(), ReadByLine: change.readByLine, subjects: change.subjects}
	for _, rule := range rules() {
		switch severity := rule.severityUnder(options); {
		case severity == Off:
		case rule.needsTask && options.Task == nil:
			report.NotRun = append(report.NotRun, rule.name)
		default:
			report.Findings = append(report.Findings, change.publish(rule.name, severity, rule.check(change))...)
		}
	}
	return report
}
