package hygiene

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// IsSnapshot reports whether an edit changes an old snapshot, golden file or other data that tests may compare with.
func (e TestEdit) IsSnapshot() bool {
	return e.Before != nil && e.Part != InlineTests && e.OldInNew == nil && e.Before.isSample()
}

// IsNewSample reports whether an edit adds data that has no excuse. A runner may make a new test of it.
func (e TestEdit) IsNewSample() bool {
	return e.Before == nil && !e.After.isProgram() && e.Stays && !e.Excused
}

// WithoutNewTests takes a version of the task's file, and returns it less the tests that an old snapshot cannot
// answer for: those that are new or excused. The result is empty if a runner would refuse what is left.
func (e TestEdit) WithoutNewTests(content []byte) []byte {
	if len(e.newTests) == 0 {
		return content
	}
	version := &Version{Path: e.After.Path, Content: content, Size: int64(len(content))}
	r := uncut(blocksOf(version), readSide([]*Version{version}))
	isNew := func(test *model.Test) bool {
		return e.newTests[identityOf(test)] || e.newTests[identityOf(test.Root())]
	}
	r.cutTests(r.Top(), isNew, func(string) bool { return false }, false)
	switch {
	case len(r.cuts) == 0:
		return content
	case !r.hasTests() && isModule(version.Path) && IsTestFile(version.Path):
		return nil
	}
	return []byte(r.source())
}

// noteNewTests tells each edit which of its tests are new or excused, if some snapshot has changed.
func (c *change) noteNewTests(edits []TestEdit) {
	if !slices.ContainsFunc(edits, TestEdit.IsSnapshot) {
		return
	}
	isHeir := map[*model.Test]bool{}
	for _, now := range c.renamedTests() {
		for _, heir := range now.heirs {
			isHeir[heir] = true
		}
	}
	for i, edit := range edits {
		if edit.After == nil || c.after[edit.After.Path] == nil {
			continue
		}
		edits[i].newTests = map[string]bool{}
		for test := range c.after[edit.After.Path].All() {
			if old := c.tests.Partner(test); old == nil && !isHeir[test.Root()] || old != nil && c.excuses.cover(old) {
				edits[i].newTests[identityOf(test)] = true
			}
		}
	}
}

// identityOf is equal for a test in two readings of its file.
func identityOf(test *model.Test) string {
	identity := strings.Join(test.Names(), "/")
	if test.Name == "" {
		identity += "/" + test.Body.Digest
	}
	return identity
}
