package report

import (
	"fmt"
	"slices"
	"strings"

	"flow/internal/text"
	"flow/ledger"
)

// budget bounds the diff of an HTML page.
type budget struct{ files, lines, linesOfFile int }

var (
	ownPageBudget    = budget{files: 200, lines: 5000, linesOfFile: 1000}
	sharedPageBudget = budget{files: 30, lines: 300, linesOfFile: 150} // for each task on the page of all
)

const (
	contextLines = 3
	maxLineWidth = 400
)

// diffView is a change as the HTML page shows it.
type diffView struct {
	Files   []fileView
	LeftOut int // files beyond the budget
}

type fileView struct {
	File
	Anchor   string
	Heading  string
	Lines    []lineView
	LeftOut  int // lines beyond the budget
	Unproved int // lines, of the whole file
}

// lineView is a line of a file. The zero value stands for a gap between two.
type lineView struct {
	Sign     string // +, - or a space
	Old, New int    // its number on each side, or 0
	Text     string
	Unproved bool
	Notes    []string // the findings at this line

	at int // its place in the new file, even if it is deleted
}

// diffWithin returns the files that are to be looked at first, as far as a budget reaches. Their anchors start with a prefix.
func (e *Evidence) diffWithin(left budget, prefix string) (view diffView, links anchors) {
	links = anchors{}
	files := e.filesByRisk()
	for i, file := range firstOf(files, left.files) {
		shown := fileView{File: file, Anchor: fmt.Sprintf("%sfile-%d", prefix, i+1)}
		shown.Heading = strings.TrimPrefix(text.Line(file.OldPath)+" → "+text.Line(file.Path), " → ")
		if file.Withheld == "" {
			lines := e.markedLines(file)
			shown.Lines = firstOf(lines, min(left.lines, left.linesOfFile))
			left.lines -= len(shown.Lines)
			for at, line := range lines {
				shown.Unproved += one(line.Unproved)
				shown.LeftOut += one(at >= len(shown.Lines) && line.Sign != "")
			}
		}
		links[file.Path] = "#" + shown.Anchor
		view.Files = append(view.Files, shown)
	}
	view.LeftOut = len(files) - len(view.Files)
	return view, links
}

// Counts says what happened to the file, and to how many lines.
func (f fileView) Counts() string { return f.describe() }

// markedLines returns the changed lines of a file, those with a finding, and a few around each.
func (e *Evidence) markedLines(file File) []lineView {
	lines := parseHunks(file.Patch)
	notes := map[int][]string{}
	var unrun []int
	for _, finding := range e.Findings {
		if e.isJudged && finding.Path == file.Path && finding.Line > 0 && (finding.isMutant() || file.Kind != TestFile) {
			notes[finding.Line] = append(notes[finding.Line], text.Line(finding.Message))
			if finding.Rule == ledger.UnrunRule {
				unrun = append(unrun, finding.Line)
			}
		}
	}
	wanted := make([]bool, len(lines))
	unrunDepth := -1 // the indentation of the block that never runs, while the lines are in it
	for i := range lines {
		line := &lines[i]
		if slices.Contains(unrun, line.New) && unrunDepth < 0 {
			unrunDepth = depthOf(line.Text)
		} else if line.Sign == "" || line.New > 0 && !isTrivial(line.Text) && depthOf(line.Text) < unrunDepth {
			unrunDepth = -1
		}
		isChanged := line.Sign == "+" || line.Sign == "-"
		line.Notes = notes[line.New]
		line.Unproved = isChanged && file.leavesUnproved(*line, unrunDepth >= 0)
		if isChanged || len(line.Notes) > 0 {
			for near := max(0, i-contextLines); near <= min(len(lines)-1, i+contextLines); near++ {
				wanted[near] = true
			}
		}
	}
	var kept []lineView
	for i, line := range lines {
		if !wanted[i] || line.Sign == "" {
			continue
		}
		if len(kept) > 0 && (!wanted[i-1] || lines[i-1].Sign == "") {
			kept = append(kept, lineView{})
		}
		line.Text = text.Shorten(text.Block(line.Text), maxLineWidth)
		kept = append(kept, line)
	}
	return kept
}

// leavesUnproved reports whether no check is known to exercise a changed line. That goes by
// the function where flow can find the changed ones, and otherwise by the file.
func (f File) leavesUnproved(line lineView, neverRuns bool) bool {
	switch {
	case f.Kind == TestFile, strings.TrimSpace(line.Text) == "", f.Kind == CodeFile && isTrivial(line.Text):
		return false
	case neverRuns:
		return true
	case len(f.Functions) > 0:
		return !slices.ContainsFunc(f.noticed, line.isIn)
	}
	return f.Exercised == ""
}

// isIn takes a line that is deleted just after a function for its old end.
func (l lineView) isIn(function ledger.Span) bool {
	return function.First <= l.at && l.at <= function.Last+one(l.Sign == "-")
}

// isTrivial reports whether a line of code is only brackets, a comment or an import.
func isTrivial(line string) bool {
	line = strings.TrimSpace(line)
	starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	isGoImport := starts(`"`) && strings.HasSuffix(line, `"`) && !strings.Contains(line, " ")
	return isGoImport || strings.Trim(line, "(){}[];,") == "" || slices.ContainsFunc([]string{"//", "# ", "import ", "package "}, starts) ||
		starts("from ") && strings.Contains(line, " import ")
}

func depthOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// parseHunks numbers the lines of a patch, with a gap before each hunk.
func parseHunks(patch string) []lineView {
	var lines []lineView
	var oldAt, newAt int
	for raw := range strings.Lines(patch) {
		line := lineView{Sign: raw[:1], Text: strings.TrimSuffix(raw[1:], "\n"), at: newAt}
		switch line.Sign {
		case "@":
			_, added, _ := strings.Cut(raw, " +")
			_, _ = fmt.Sscanf(raw, "@@ -%d", &oldAt) // git wrote both
			_, _ = fmt.Sscanf(added, "%d", &newAt)
			lines = append(lines, lineView{})
			continue
		case "-":
			line.Old = oldAt
		case "+":
			line.New = newAt
		case " ":
			line.Old, line.New = oldAt, newAt
		default: // git's remark on a missing newline
			continue
		}
		oldAt += one(line.Old > 0)
		newAt += one(line.New > 0)
		if body, isCRLF := strings.CutSuffix(line.Text, "\r"); isCRLF { // or a change of line ends would look like no change
			line.Text = body + "␍"
		}
		lines = append(lines, line)
	}
	return lines
}
