package model

import (
	"slices"
	"strings"
)

// Kind is the part that a Test plays.
type Kind int

const (
	// Function is a test that the test runner finds by itself.
	Function Kind = iota
	// Subtest is a block of code that a test runs under a name of its own.
	Subtest
	// Row is one entry of a table that a test loops over.
	Row
	// Helper is a function that tests may call.
	Helper
	// Runner wraps every test of its suite, as Go's TestMain does.
	Runner
)

// Test is a test, one of its cases, or code that supports tests.
type Test struct {
	Kind Kind
	// Name is empty for a case whose name is not written out in the source.
	Name string
	// Group is the type or class that a top-level test belongs to, if any.
	Group string
	// Indirect marks a test that runs only if something else runs it, as a suite's
	// method does. It is never taken for the new home of one that ran by itself.
	Indirect bool
	// File holds the top-level test. Position may be elsewhere, for a row of a
	// table that another file declares.
	File     *File
	Position Position
	Parent   *Test
	Cases    []*Test
	// Body leaves out the name, so that it survives a rename.
	Body Body
	// Faceless marks a case with too little of its own to be known again after
	// an edit, such as a bare value. Only the number of these is compared.
	Faceless bool
	// Skips holds the test's own and those of the helpers that it calls, which Calls lists.
	// Package skips fills both. They leave out those of the cases.
	Skips []Skip
	Calls []*Test
	// Marks holds the skips and calls that are declared outside Code.
	Marks []Mark
	// Tables says how the rows of the test, or of its subtests, reach its code.
	Tables []*Table
	// Feeds holds the code outside Code that computes rows which are not written out. A reader
	// gives the sources in which it finds no rows, and CloseScope completes them.
	Feeds []*Node
	// Scope, if it is not nil, knows the names around the test. A case without one has its parent's.
	// Package skips drops it once it is done.
	Scope Scope
	// Code is the test's own, less that of its subtests. For a Row it is the row's values.
	Code *Node
	// Parameters names those of a Helper that a call passes as arguments, so no receiver.
	Parameters []string
	// Hooks are the helpers that run around the test without its calling them, such as setUp.
	Hooks []*Test
	// Declares lists where the file may be whose tests this one only brings in, as Rust's "mod tests;" does.
	Declares []string
	// Focus is the line of a mark that silences other tests, such as it.only; otherwise 0.
	Focus int
}

// SkipWhen marks the test as skipped on a line if condition, which may be nil, holds.
func (t *Test) SkipWhen(condition *Node, line int) {
	t.Marks = append(t.Marks, Mark{Line: line, When: condition})
}

// AddCase makes child a case of t.
func (t *Test) AddCase(child *Test) {
	child.Parent, child.File = t, t.File
	t.Cases = append(t.Cases, child)
}

// IsSupport reports whether t only serves tests and is none itself.
func (t *Test) IsSupport() bool { return t.Kind == Helper || t.Kind == Runner }

// Root returns the top-level test or helper that t is, or is part of.
func (t *Test) Root() *Test {
	for t.Parent != nil {
		t = t.Parent
	}
	return t
}

// Names lists the names from the root, with its group, down to t.
func (t *Test) Names() []string {
	var names []string
	for ; t != nil; t = t.Parent {
		if t.Group != "" {
			names = append(names, t.Group+"."+t.Name)
		} else if t.Name != "" {
			names = append(names, t.Name)
		}
	}
	slices.Reverse(names)
	return names
}

// String names t in a sentence.
func (t *Test) String() string {
	name := strings.Join(t.Names(), "/")
	switch {
	case t.Kind == Function && t.Group != "" && strings.Contains(t.Name, " "):
		return t.Group + " > " + t.Name
	case t.Kind == Helper:
		return "helper " + name
	case t.Kind == Row && t.Name == "":
		return "a row of " + name
	case t.Kind == Subtest && t.Name == "":
		return "a subtest of " + name
	default:
		return name
	}
}

// Spaced returns a name with spaces for its underscores, which go test prints in their place.
func Spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }
