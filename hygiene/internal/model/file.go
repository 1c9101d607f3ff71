// Package model describes tests in terms that hold for any language, so that
// each rule is written once. A Reader fills it.
package model

import "iter"

// Reader reads the tests of one language.
type Reader interface {
	// Owns reports whether path is a file of the language.
	Owns(path string) bool
	// IsTestFile reports whether the language's test runner would load path.
	IsTestFile(path string) bool
	// Supports reports whether an unchanged file may hold helpers of a changed test file.
	Supports(other, changed string) bool
	// Read gets every file of one side of a diff at once, so that it can follow
	// names from file to file. It returns those that hold tests or helpers, and
	// with Err set, the test files that do not parse.
	Read(sources []Source) []*File
}

// Source is a file as it is stored. It need not be text.
type Source struct {
	Path    string
	Content []byte
}

// Position is a line of a file, counted from 1.
type Position struct {
	Path string
	Line int
}

// File is what a Reader found in one Source.
type File struct {
	Path string
	// Suite names the files that share helpers and a runner: a folder, in Go.
	Suite string
	// Tests holds the top-level tests, helpers and runners.
	Tests []*Test
	// Constraint is nil when the file is part of every build.
	Constraint Constraint
	// ByLine marks a file that no parser has read, so that its code is known only in outline.
	ByLine bool
	Err    error
}

// All yields the file's tests, helpers and runners, each followed by its cases.
func (f *File) All() iter.Seq[*Test] {
	return func(yield func(*Test) bool) { yieldAll(f.Tests, yield) }
}

func yieldAll(tests []*Test, yield func(*Test) bool) bool {
	for _, test := range tests {
		if !yield(test) || !yieldAll(test.Cases, yield) {
			return false
		}
	}
	return true
}

// Constraint limits the builds that a file is part of.
type Constraint interface {
	// Narrows reports whether it leaves out a build that old, which may be nil, took in.
	Narrows(old Constraint) bool
	// Never reports whether it leaves out every build.
	Never() bool
	// Line is 0 when the constraint comes from the file's name.
	Line() int
	String() string
}
