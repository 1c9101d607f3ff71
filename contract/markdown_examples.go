package contract

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// readFence sets a fenced example aside, and notices when its end was forgotten.
func (r *markdownReader) readFence(node *ast.FencedCodeBlock) {
	opening := r.index.lineOf(node.Pos())
	fence := fenceOf(r.sourceLine(opening))
	lines := r.add(node, roleExample, 0)
	for i := range lines {
		lines[i].fenced = true
	}

	if !strings.Contains(r.sourceLine(opening+len(lines)+1), fence) {
		r.unclosed = append(r.unclosed, problemAt(opening,
			"this code fence is never closed, so what follows it is not read; end it, or an earlier one, with %s", fence))
		r.doubtExamples()
		return
	}
	// A line such as ```go cannot close a fence: this one ran on into the next.
	reopens := func(l line) bool { return strings.HasPrefix(l.text, fence) }
	if slices.ContainsFunc(lines, reopens) {
		markSwallowed(lines)
	}
}

// fenceOf returns the run of backticks or tildes on a fence's opening line.
func fenceOf(opening string) string {
	opening = opening[max(0, strings.IndexAny(opening, "`~")):]
	return strings.TrimSuffix(opening, strings.TrimLeft(opening, "`~"))
}

// doubtExamples marks every example so far: one missing fence pairs the later
// ones wrongly, and only the last shows as unclosed.
func (r *markdownReader) doubtExamples() {
	markSwallowed(r.lines[r.doubted:])
	r.doubted = len(r.lines)
}

func markSwallowed(lines []line) {
	for i := range lines {
		if lines[i].role == roleExample {
			lines[i].role = roleSwallowed
		}
	}
}

// readHTML sets a comment aside and keeps any other HTML in view.
func (r *markdownReader) readHTML(node *ast.HTMLBlock) {
	first := len(r.lines)
	r.add(node, roleExample, 0)
	if node.HasClosure() {
		r.addSegment(node.ClosureLine, roleExample, 0)
	}
	lines := r.lines[first:]

	openedAt := -1
	for i := range lines {
		var outside strings.Builder
		for rest := lines[i].text; rest != ""; {
			if openedAt >= 0 {
				inside, after, closed := strings.Cut(rest, "-->")
				if i > openedAt && strings.Contains(inside, "<!--") {
					markSwallowed(lines[openedAt:i]) // the comment ran on into the next
					openedAt = i
				}
				if rest = after; closed {
					openedAt = -1
				}
				continue
			}
			before, after, opened := strings.Cut(rest, "<!--")
			outside.WriteString(before)
			if rest = after; opened {
				openedAt = i
			}
		}
		if visible := strings.TrimSpace(outside.String()); visible != "" {
			lines[i].role, lines[i].text = roleHTML, visible
		}
	}
	if openedAt >= 0 && node.HTMLBlockType == ast.HTMLBlockType2 {
		r.unclosed = append(r.unclosed, problemAt(lines[openedAt].number,
			"this comment is never closed, so what follows it is not read; end it with -->"))
		markSwallowed(lines[openedAt:])
	}
}
