package report

import (
	"fmt"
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

// describe says all that happened to the file, as in "added, executable, +3 -0".
func (f File) describe() string {
	words := []string{f.Status.word(), f.Mode, fmt.Sprintf("+%d -%d", f.Added, f.Deleted)}
	if f.Binary {
		words[2] = "binary"
	}
	if f.Excused {
		words = append(words, "excused")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", ")
}
