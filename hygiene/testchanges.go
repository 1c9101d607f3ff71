package hygiene

import (
	"cmp"
	"slices"

	"flow/hygiene/internal/model"
)

// TestChange is a test that a diff adds, changes or deletes.
type TestChange struct {
	// Before and After are the test's names. Before is empty if it is new, and After if it is gone.
	Before, After string
	// Path and Line say where the test is or, if it is gone, where it was.
	Path string
	Line int
	// Excused marks an old test that the spec or a waiver lets change, as a whole or in a case that did change.
	Excused bool
}

// TestChanges lists what a diff does to whole tests, by path and line. A test that only moves is left out,
// and so is one of which only a helper changes, unless that is excused: the proof answers for the others.
func TestChanges(diff Diff, task *Task) []TestChange {
	c := readChange(diff, task)
	revised := c.revisedTests()
	c.excuseWaived(revised)
	excused := map[*model.Test]bool{}
	for _, tests := range revised {
		for _, test := range tests {
			excused[test.Root()] = excused[test.Root()] || c.excuses.cover(test)
		}
	}

	var changes []TestChange
	listed := map[*model.Test]bool{}
	list := func(before, after *model.Test) {
		test := cmp.Or(after, before)
		if test.Kind != model.Function || listed[test] {
			return
		}
		listed[test] = true
		change := TestChange{Path: test.Position.Path, Line: test.Position.Line}
		if before != nil {
			change.Before, change.Excused = before.String(), excused[before] || c.excuses.cover(before)
		}
		if after != nil {
			change.After = after.String()
		}
		changes = append(changes, change)
	}
	for _, revision := range c.revisions() {
		if old := revision.Before; old == nil || c.isRewritten(revision.After) || c.isRewritten(old) || c.excuses.cover(old) {
			list(old, revision.After)
		}
	}
	for _, pair := range c.tests.Pairs {
		if pair.Renamed || len(pair.Before.Skips) != len(pair.After.Skips) {
			list(pair.Before, pair.After)
		}
	}
	for _, test := range c.tests.Lost {
		list(test, nil)
	}
	slices.SortStableFunc(changes, func(a, b TestChange) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return changes
}

// isRewritten reports whether a test, or one of its cases, is not the same on the other side of the change.
func (c *change) isRewritten(test *model.Test) bool {
	other := c.tests.Partner(test)
	return other == nil || other.Body.Digest != test.Body.Digest || slices.ContainsFunc(test.Cases, c.isRewritten)
}

// BelongsToTests reports whether a path holds tests, or their helpers or data. So do those that match one of testGlobs.
func BelongsToTests(path string, testGlobs []string) bool {
	_, listed := firstCovering(testGlobs, path)
	return listed || belongsToTests(path)
}

// ExcusesFile reports whether the spec lets all the tests in a file change.
func (task *Task) ExcusesFile(path string) bool {
	return excuses{patterns: task.TestChanges}.coverFile(path)
}
