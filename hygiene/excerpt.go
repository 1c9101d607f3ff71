package hygiene

import (
	"slices"
	"strings"

	"flow/hygiene/internal/linediff"
	"flow/hygiene/internal/model"
)

// pointAtChange moves a violation's two quotations, if they are the same, to the changed lines on which its code differs.
// An assertion may span lines, and its value may be set elsewhere.
func (c *change) pointAtChange(v *violation, old, now *model.Node) {
	files := c.byPath[v.after.Path]
	isSame := strings.TrimSpace(c.sourceLine(v.before, File.before)) == strings.TrimSpace(c.sourceLine(v.after, File.after))
	if !isSame || old.Equal(now) || old == nil || now == nil || len(files) == 0 || files[0].paths()[0] != v.before.Path {
		return
	}
	old, now = firstDifference(old, now)
	had, has := wordsOf(old), wordsOf(now)
	for len(had) > 0 && len(has) > 0 && had[0] == has[0] {
		had, has = had[1:], has[1:]
	}
	changed := c.changedLinesOf(files[0])
	before := nearestWith(had, c.linesOf(files[0].Before), changed.removed, max(old.Line, v.before.Line))
	after := nearestWith(has, c.linesOf(files[0].After), changed.added, max(now.Line, v.after.Line))
	if before > 0 || after > 0 {
		v.before.Line, v.after.Line = before, after
	}
}

// changedLines holds the numbers of the lines that a file lost and gained, in order.
type changedLines struct{ removed, added []int }

func (c *change) changedLinesOf(file File) changedLines {
	changed, known := c.changedLines[file]
	if known {
		return changed
	}
	for _, hunk := range linediff.Hunks(c.linesOf(file.Before), c.linesOf(file.After)) {
		for line := hunk.Old.From; line < hunk.Old.To; line++ {
			changed.removed = append(changed.removed, line+1)
		}
		for line := hunk.New.From; line < hunk.New.To; line++ {
			changed.added = append(changed.added, line+1)
		}
	}
	c.changedLines[file] = changed
	return changed
}

// nearestWith returns the changed line nearest to another that has the first of some words, or 0.
func nearestWith(words, lines []string, changed []int, near int) int {
	const reach = 200 // changed lines, to either side
	at, _ := slices.BinarySearch(changed, near)
	changed = slices.Clone(changed[max(0, at-reach):min(len(changed), at+reach)])
	changed = slices.DeleteFunc(changed, func(line int) bool { return len(words) > 0 && !strings.Contains(lines[line-1], words[0]) })
	if len(changed) == 0 {
		return 0
	}
	return slices.MinFunc(changed, func(a, b int) int { return max(a-near, near-a) - max(b-near, near-b) })
}

func wordsOf(code *model.Node) (words []string) {
	for node := range code.All() {
		if node.Form != model.Operation {
			words = append(words, identifiers(node.Text)...)
		}
	}
	return words
}

// firstDifference returns the innermost parts at which two pieces of code first differ.
func firstDifference(old, now *model.Node) (*model.Node, *model.Node) {
	if old == nil || now == nil || old.Form != now.Form || old.Text != now.Text {
		return old, now
	}
	for i := range min(len(old.Kids), len(now.Kids)) {
		if was, is := old.Kids[i], now.Kids[i]; was != nil && is != nil && !was.Equal(is) {
			return firstDifference(was, is)
		}
	}
	return old, now
}
