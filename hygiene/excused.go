package hygiene

import (
	"slices"

	"flow/hygiene/internal/model"
)

// OldTests tells what a change and its task say of the tests that a runner reported before it.
type OldTests struct {
	excuses excuses
	excused []*model.Test
	renamed map[*model.Test]succession
}

// ReadOldTests takes a person's waivers of findings in the diff for excuses too.
func ReadOldTests(diff Diff, task *Task) OldTests {
	c := readChange(diff, task)
	c.excuseWaived(c.revisedTests())
	old := OldTests{excuses: c.excuses, renamed: c.renamedTests()}
	for _, file := range c.before {
		for test := range file.All() {
			if c.excuses.cover(test) {
				old.excused = append(old.excused, test)
			}
		}
	}
	return old
}

// ExcusesFile reports whether all the tests in a file may change.
func (o OldTests) ExcusesFile(path string) bool { return o.excuses.coverFile(path) }

// ExcusesName reports whether a test may change. It takes the test's names from the outermost inwards.
func (o OldTests) ExcusesName(names []string) bool {
	return o.excuses.coverName(names) ||
		len(names) == 1 && slices.ContainsFunc(o.excused, func(test *model.Test) bool { return isReportedAs(test, names[0]) })
}

// Heirs returns the names of the tests that took over from a renamed one, or nil if it was not renamed.
// The old test is named as a runner reports it, with " > " between its file, its groups, its name and its case.
func (o OldTests) Heirs(reported string) []string {
	var names []string
	for old, now := range o.renamed {
		if !isReportedAs(old, reported) {
			continue
		}
		for _, heir := range now.heirs {
			names = append(names, heir.Name)
		}
	}
	return names
}
