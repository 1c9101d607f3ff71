package report

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"flow/internal/text"
	"flow/ledger"
)

// Change is what a task does to the repository.
type Change struct {
	Base    string `json:"base"`
	Tree    string `json:"tree"`
	Added   int    `json:"added"` // lines
	Deleted int    `json:"deleted"`
	Files   []File `json:"files"`
	Tests   []Test `json:"tests"`
}

// FileKind is the part that a file plays in a repository.
type FileKind string

// The kinds.
const (
	CodeFile       FileKind = "code"
	TestFile       FileKind = "tests" // with their helpers and data
	ProseFile      FileKind = "docs"
	DependencyFile FileKind = "dependencies"
	CIFile         FileKind = "ci"
	DeploymentFile FileKind = "deployment"
	OtherFile      FileKind = "other"
)

// File is one changed file.
type File struct {
	Path    string   `json:"path"`
	OldPath string   `json:"old_path,omitempty"` // of a renamed one
	Status  Status   `json:"status"`
	Kind    FileKind `json:"kind"`
	Added   int      `json:"added"`
	Deleted int      `json:"deleted"`
	Binary  bool     `json:"binary,omitempty"`
	Mode    string   `json:"mode,omitempty"`    // in words, if it is new and is not that of a plain file
	Excused bool     `json:"excused,omitempty"` // it is an old file of the tests, which the spec lets change
	// Exercised says how a check is known to exercise the file. It is empty if none is.
	Exercised string `json:"exercised,omitempty"`

	Patch     string        `json:"-"` // hunks in the unified format, less any secrets
	Withheld  string        `json:"-"` // why a page leaves the patch out
	Functions []ledger.Span `json:"-"` // those with a changed statement
	noticed   []ledger.Span // those of them that made a test fail when they were broken
}

// Status is what happened to a file or a test.
type Status string

// The statuses.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Renamed  Status = "renamed"
	Deleted  Status = "deleted"
)

// Test is a test that the change adds, modifies, renames or deletes.
type Test struct {
	Test    string `json:"test"`
	OldName string `json:"old_name,omitempty"` // of a renamed one
	Status  Status `json:"status"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Excused bool   `json:"excused,omitempty"` // by the spec or by a waiver
}

// String sums the change up on one line, as in "2 files, +9 -1. Tests: 1 added, 1 deleted (1 excused)."
func (c *Change) String() string {
	if len(c.Files) == 0 {
		return "No file is changed."
	}
	summary := fmt.Sprintf("%s, +%d -%d.", text.Count(len(c.Files), "file"), c.Added, c.Deleted)
	var counts []string
	for _, status := range []Status{Added, Modified, Renamed, Deleted} {
		all, excused := 0, 0
		for _, test := range c.Tests {
			all += one(test.Status == status)
			excused += one(test.Status == status && test.Excused)
		}
		switch {
		case excused > 0:
			counts = append(counts, fmt.Sprintf("%d %s (%d excused)", all, status.word(), excused))
		case all > 0:
			counts = append(counts, fmt.Sprintf("%d %s", all, status.word()))
		}
	}
	testFiles := len(c.filesWhere(func(file File) bool { return file.Kind == TestFile }))
	switch {
	case len(counts) > 0:
		return summary + " Tests: " + strings.Join(counts, ", ") + "."
	case testFiles > 0: // flow may be unable to read them
		return summary + " Tests: " + text.Count(testFiles, "file") + " touched."
	}
	return summary + " No test is added, changed or deleted."
}

func (s Status) word() string {
	if s == Modified {
		return "changed"
	}
	return string(s)
}

func (c *Change) filesWhere(wanted func(File) bool) []File {
	return slices.DeleteFunc(slices.Clone(c.Files), func(file File) bool { return !wanted(file) })
}

// describeStatus says all that happened to the file, apart from its lines.
func (f File) describeStatus() string {
	words := f.Status.word()
	if f.Mode != "" {
		words += ", " + f.Mode
	}
	if f.Excused {
		words += ", excused"
	}
	return words
}

// traceChecks says of each file how the checks of a run on this very tree exercise it.
func (c *Change) traceChecks(checks []ledger.Check, requirements []Requirement) {
	// Only a check that failed before the work, and passes now, says anything about the change.
	turned := slices.DeleteFunc(slices.Clone(requirements), func(r Requirement) bool {
		return r.Red == "" || r.After == nil || r.After.Status != ledger.Passed ||
			r.OnOldCode != nil && r.OnOldCode.Status != ledger.Failed
	})
	for i := range c.Files {
		file := &c.Files[i]
		for _, check := range checks {
			file.noticed = append(file.noticed, slices.DeleteFunc(slices.Clone(check.Noticed), func(function ledger.Span) bool {
				return function.Path != file.Path
			})...)
		}
		if len(file.noticed) > 0 {
			file.Exercised = fmt.Sprintf("the tests notice %d of %s when broken",
				len(file.noticed), text.Count(max(len(file.Functions), len(file.noticed)), "changed function"))
		}
		for _, requirement := range turned {
			file.Exercised = cmp.Or(file.Exercised, c.reachOf(requirement, *file))
		}
	}
}

// reachOf says how the check of a requirement, which the change has made pass, is known to exercise a file.
func (c *Change) reachOf(requirement Requirement, file File) string {
	command := requirement.After.Command
	if file.Kind == TestFile || requirement.HeldBack {
		return ""
	}
	if reads(command, file.Path) {
		return "the check of " + requirement.ID + " reads it"
	}
	if strings.Contains(command, file.Path) && file.Status == Added { // it may only ask whether the file is there
		return ""
	}
	isAlone := !slices.ContainsFunc(c.Files, func(other File) bool {
		wasInPlace := other.Kind == TestFile && requirement.OnOldCode != nil
		return other.Path != file.Path && !wasInPlace
	})
	if isAlone {
		return "the check of " + requirement.ID + " fails without it"
	}
	return ""
}

// reads reports whether a command names a file for more than to ask whether it is there.
func reads(command, file string) bool {
	words := regexp.MustCompile(`[^\s'"<>|;&()=]+`).FindAllString(command, -1)
	for i, word := range words {
		asksIfThere := i > 1 && slices.Contains([]string{"-e", "-f", "-s", "-r", "-x"}, words[i-1]) &&
			slices.Contains([]string{"test", "[", "[[", "!"}, words[i-2])
		if path.Clean(word) == file && !asksIfThere {
			return true
		}
	}
	return false
}
