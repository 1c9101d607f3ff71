package hygiene

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/trace"
)

// weigh says what became of a file among the tests. Only a parsed test file can
// merely grow: a line that is added to a golden file changes what is expected.
func (c *change) weigh(edit *TestEdit, revised []*model.Test) {
	if edit.After != nil {
		edit.outline = outlineOf(edit.After, c.after[edit.After.Path])
	}
	name := edit.Path()
	parsed := IsTestFile(name) && unreadable(edit.Before) == nil && unreadable(edit.After) == nil
	if edit.Before == nil {
		c.weighAdded(edit, parsed)
		return
	}
	edit.Revised = len(revised) > 0 || !parsed || readerOf(name) == nil || edit.After == nil || c.putBack(edit.File) != nil
	edit.Excused = c.excuses.coverFile(name) || !parsed && c.excuses.coverNamesake(name)
	if !edit.Excused && slices.ContainsFunc(revised, c.excuses.cover) {
		edit.Excused, edit.Unexcused = true, c.putBack(edit.File)
	}
	old := c.oldRemainder(blocksOf(edit.Before), revised)
	if edit.Excused && (!parsed || len(old.tests) == 0) && edit.Unexcused == nil {
		edit.Stays = true
		return
	}
	edit.Overcut = len(old.overcut) > 0 && edit.Unexcused != nil
	isComparable := parsed && readerOf(name) != nil && edit.After != nil && edit.After.Path == name
	edit.Alters = edit.Overcut || !isComparable && (!edit.Excused || edit.Unexcused != nil)
	isSpent := len(old.cuts) > 0 && !old.hasTests()
	if isSpent && isModule(name) && !strings.Contains(edit.Before.text(), "export") {
		edit.Trimmed = []byte{}
		return
	}
	if len(old.cuts) > 0 {
		edit.Trimmed = []byte(old.source())
	}
	if !edit.Alters && edit.After != nil {
		edit.Alters = c.newRemainder(blocksOf(edit.After), old).differsFrom(old)
	}
}

// weighAdded takes a new file for set-up, unless it is data or holds only whole new tests.
func (c *change) weighAdded(edit *TestEdit, parsed bool) {
	name := edit.After.Path
	switch {
	case edit.After.isSample(), !parsed && c.excuses.coverFile(name):
		edit.Stays, edit.Excused = true, c.excuses.coverFile(name)
	case !parsed:
		edit.Alters = edit.After.Size > 0
	default:
		nothing := c.oldRemainder(blocksOf(nil), nil)
		edit.Alters = c.newRemainder(blocksOf(edit.After), nothing).differsFrom(nothing)
		edit.Stays = edit.Alters && c.excuses.coverFile(name)
		edit.Alters = edit.Alters && !edit.Stays
	}
}

// weighInline says what became of the tests in a file of code. It reports whether they changed, and whether they
// can all be put back.
func (c *change) weighInline(edit *TestEdit, revised []*model.Test) (changed, parted bool) {
	before, after := readMixed(edit.Before), readMixed(edit.After)
	oldTests, tests := before.testsAlone(), after.testsAlone()
	if strings.TrimSpace(strings.Join(oldTests.Lines, "")) == strings.TrimSpace(strings.Join(tests.Lines, "")) {
		return false, true
	}
	edit.Part = InlineTests
	old := c.oldRemainder(oldTests, revised)
	if edit.After == nil {
		return false, !old.hasTests()
	}
	if edit.Before != nil {
		edit.NewInOld, _ = before.withTestsOf(after)
	}
	if len(old.tests) == 0 && c.excuses.coverFile(edit.Path()) {
		edit.Stays = true
		return true, true
	}
	edit.Alters = c.newRemainder(tests, old).differsFrom(old)
	edit.Revised = edit.Alters && (c.losesSteps(revised) || slices.ContainsFunc(checkExpectations(c), func(changed violation) bool {
		return changed.at.Path == edit.After.Path
	}))
	if len(old.cuts) > 0 {
		whole := c.oldRemainder(before.Text, revised)
		edit.Trimmed = []byte(whole.withoutCuts(whole.Lines))
		before = readMixed(&Version{Path: edit.Before.Path, Content: edit.Trimmed})
	}
	edit.OldInNew, parted = after.withTestsOf(before)
	return true, parted && len(old.overcut) == 0
}

// losesSteps reports whether one of some old tests, with no excuse, has lost an input or an assertion.
func (c *change) losesSteps(revised []*model.Test) bool {
	finder, grown := trace.NewFinder(c.codeChange()), c.grownTests()
	return slices.ContainsFunc(revised, func(old *model.Test) bool {
		if old.Kind != model.Function || c.excuses.cover(old) || slices.ContainsFunc(old.Cases, c.excuses.cover) {
			return false
		}
		_, survives := finder.Find(old, c.candidatesFor(old, grown))
		return !survives
	})
}

func (c *change) weighSurroundings(edit *TestEdit) {
	edit.Part = Surroundings
	edit.Stays = c.excuses.coverFile(edit.Path()) || c.excuses.coverNamesake(edit.Path())
	edit.Alters = !edit.Stays
}

// isModule reports whether a file is of a language in which other files see only what it exports.
func isModule(name string) bool {
	return strs.HasSuffix(name, ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
}
