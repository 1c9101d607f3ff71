package hygiene

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"flow/hygiene/internal/model"
)

// askForExcuse ends the remedy of a finding that the spec could have excused.
const askForExcuse = `If that is intended, ask a person to list it under "## Test changes" in the spec.`

// excuses answers whether the frozen spec lets a test change. Ask about a test
// as it was before the change, or renaming it would be a way to earn an excuse.
type excuses struct {
	patterns []string
	callers  map[*model.Test][]*model.Test
}

func newExcuses(task *Task, before []*model.File) excuses {
	if task == nil || len(task.TestChanges) == 0 {
		return excuses{}
	}
	e := excuses{patterns: slices.Clone(task.TestChanges), callers: map[*model.Test][]*model.Test{}}
	for _, pattern := range task.TestChanges {
		for _, outcome := range []string{" (skipped)", " (not run)"} { // as a finding prints it after the name
			if name, found := strings.CutSuffix(pattern, outcome); found {
				e.patterns = append(e.patterns, name)
			}
		}
	}
	for _, file := range before {
		for test := range file.All() {
			for _, helper := range test.Calls {
				e.callers[helper] = append(e.callers[helper], test)
			}
		}
	}
	return e
}

func (e excuses) coverFile(path string) bool {
	_, covered := firstCovering(e.patterns, path)
	return covered
}

// coverNamesake covers a fixture that is named after an excused test, as testdata/TestExport.golden is.
func (e excuses) coverNamesake(path string) bool {
	return slices.ContainsFunc(identifiers(path), func(word string) bool { return slices.Contains(e.patterns, word) })
}

func (e excuses) cover(test *model.Test) bool {
	if len(e.patterns) == 0 {
		return false
	}
	root, names := test.Root(), test.Names()
	if e.coverFile(test.File.Path) || e.coverFile(test.Position.Path) || e.coverName(names) || e.coverPrinted(test) {
		return true
	}
	if root.Group != "" && e.coverName(append([]string{root.Name}, names[1:]...)) {
		return true
	}
	// The cases of a helper run under the names of the tests that call it.
	callers := e.callers[root]
	return test != root && len(callers) > 0 && !slices.ContainsFunc(callers, func(caller *model.Test) bool {
		return !e.coverFile(caller.File.Path) && !e.coverName(append(caller.Names(), names[1:]...))
	})
}

// asItWas returns a test as it was before the change, if it was there. Findings print that name, since it is the one that excuses.
func (c *change) asItWas(test *model.Test) *model.Test {
	if old := c.tests.Partner(test); old != nil && c.before[old.File.Path] == old.File {
		return old
	}
	return test
}

// coverPrinted tries the names under which findings print a test, and the tests that it is part of.
// A name from a runner that ends in a case covers only that case.
func (e excuses) coverPrinted(test *model.Test) bool {
	for ; test != nil; test = test.Parent {
		if e.coverName([]string{test.String()}) || slices.ContainsFunc(e.patterns, func(pattern string) bool {
			return strings.Contains(pattern, nameSeparator) && isReportedAs(test, pattern) && !namesCaseOf(test, pattern)
		}) {
			return true
		}
	}
	return false
}

// coverName tries a test's name and those of the tests that it is part of.
// Spaces count as underscores, which is how go test prints them.
func (e excuses) coverName(names []string) bool {
	for depth := range names {
		name := strings.ReplaceAll(strings.Join(names[:depth+1], "/"), " ", "_")
		for _, pattern := range e.patterns {
			pattern = strings.ReplaceAll(pattern, " ", "_")
			if matched, _ := doublestar.Match(pattern, name); matched || pattern == name {
				return true
			}
		}
	}
	return false
}
