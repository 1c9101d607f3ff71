package hygiene

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// ExcusesAny reports whether an entry of a spec's test changes names one of the paths, or a test in one of the files.
// A file whose tests cannot be read counts if it holds the entry's words.
func ExcusesAny(pattern string, paths []string, files []*Version) bool {
	task := &Task{TestChanges: []string{pattern}}
	if slices.ContainsFunc(paths, newExcuses(task, nil).coverFile) {
		return true
	}
	words := identifiers(model.Spaced(pattern))
	for _, file := range files {
		if text := file.text(); !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
			continue
		}
		tests := readSide([]*Version{file})
		if tests.lacksSyntax(file) {
			tests.readByLine(file)
		}
		if tests[file.Path] == nil {
			if isUnreadTestFile(file.Path) && strings.Contains(file.text(), pattern) {
				return true
			}
			continue
		}
		excuses := newExcuses(task, tests.sorted())
		for test := range tests[file.Path].All() {
			if excuses.cover(test) || isReportedAs(test, pattern) && len(test.Cases) == 0 { // its cases are made as it runs
				return true
			}
		}
	}
	return false
}

// MayHoldTests reports whether a path is that of a test file, or of code that may have tests beside it.
func MayHoldTests(path string) bool {
	return IsTestFile(path) || isUnreadTestFile(path) || strings.HasSuffix(path, ".rs")
}
