package ui

import (
	"fmt"
	"slices"
	"strings"

	"flow/internal/diff"
	"flow/internal/text"
	"flow/ledger"
)

// contextLines is how many unchanged lines are shown around a changed one, or one that a finding is about.
const contextLines = 4

// findings lists findings by file, each file with its code before and after. It reports whether each had code to show.
func (s Screen) findings(findings []ledger.Finding, change *diff.Diff) (allHaveCode bool) {
	allHaveCode = true
	var paths []string
	for _, finding := range findings {
		if !slices.Contains(paths, finding.Path) {
			paths = append(paths, finding.Path)
		}
	}
	for _, path := range paths {
		s.line("")
		var places []int
		var others []string
		for _, finding := range findings {
			if finding.Path == path {
				s.hanging("", strings.TrimSpace(s.paint(strong, text.Line(finding.Place()))+" "+s.paint(caution, text.Line(finding.Rule)+":")+" "+text.Line(finding.Message)))
				places = append(places, finding.Line)
				others = append(others, finding.OtherPaths...)
			}
		}
		patch := patchOf(change, path)
		allHaveCode = allHaveCode && patch != ""
		s.beforeAndAfter(excerptOf(patch, places))
		s.otherFiles(others, change)
	}
	return allHaveCode
}

// otherFiles shows the further files that a finding is about, since to accept it excuses those too.
func (s Screen) otherFiles(paths []string, change *diff.Diff) {
	for _, path := range paths {
		if patch := patchOf(change, path); patch != "" {
			s.part(strong, quotePath(path))
			s.beforeAndAfter(excerptOf(patch, []int{0}))
		}
	}
}

func patchOf(change *diff.Diff, path string) string {
	if change == nil || path == "" {
		return ""
	}
	for _, file := range change.Files {
		if file.Path == path || file.OldPath == path {
			return file.Patch
		}
	}
	return ""
}

// codeLine is a line of a patch, with its number before and after. The zero codeLine stands for lines that are left out.
type codeLine struct {
	sign          byte
	text          string
	before, after int // 0 on the side that lacks it
}

// hunksOf numbers the lines of a patch.
func hunksOf(patch string) (hunks [][]codeLine) {
	var before, after int
	for line := range strings.Lines(patch) {
		if sides := strings.Fields(line); line[0] == '@' && len(sides) > 2 {
			_, _ = fmt.Sscanf(sides[1], "-%d", &before) // git wrote them
			_, _ = fmt.Sscanf(sides[2], "+%d", &after)
			hunks = append(hunks, nil)
			continue
		}
		if len(hunks) == 0 || line[0] == '\\' {
			continue
		}
		numbered := codeLine{sign: line[0], text: strings.TrimRight(line[1:], "\r\n")}
		if numbered.sign != '+' {
			numbered.before = before
			before++
		}
		if numbered.sign != '-' {
			numbered.after = after
			after++
		}
		hunks[len(hunks)-1] = append(hunks[len(hunks)-1], numbered)
	}
	return hunks
}

// excerptOf returns the changes in the hunks that have some lines of a file. If one of those is in no hunk, it returns all changes.
func excerptOf(patch string, places []int) (excerpt []codeLine) {
	isPlace := func(line codeLine) bool {
		return line.before > 0 && slices.Contains(places, line.before) || line.after > 0 && slices.Contains(places, line.after)
	}
	hunks := hunksOf(patch)
	all := slices.Concat(hunks...)
	isOutside := func(place int) bool {
		return place == 0 || !slices.ContainsFunc(all, func(line codeLine) bool { return line.before == place || line.after == place })
	}
	wantsAll := slices.ContainsFunc(places, isOutside)
	for _, hunk := range hunks {
		if !wantsAll && !slices.ContainsFunc(hunk, isPlace) {
			continue
		}
		follows := false
		for i, line := range hunk {
			near := hunk[max(0, i-contextLines):min(len(hunk), i+contextLines+1)]
			isShown := slices.ContainsFunc(near, func(other codeLine) bool { return other.sign != ' ' || isPlace(other) })
			if isShown && !follows && len(excerpt) > 0 {
				excerpt = append(excerpt, codeLine{})
			}
			if isShown {
				excerpt = append(excerpt, line)
			}
			follows = isShown
		}
	}
	return excerpt
}

// beforeAndAfter prints lines of a patch with their numbers.
func (s Screen) beforeAndAfter(lines []codeLine) {
	const gutter = len("12345 - ")
	for _, line := range lines {
		if line.sign == 0 {
			s.line("%s", s.paint(faint, "    ⋮"))
			continue
		}
		number := line.after
		if line.sign == '-' {
			number = line.before
		}
		label := fmt.Sprintf("%5d", number)
		for _, piece := range cutInto(strings.ReplaceAll(text.Block(line.text), "\t", tab), s.Width-gutter) {
			s.line("%s %s", s.paint(faint, label), s.paint(patchTones[line.sign], string(line.sign)+" "+piece))
			label = strings.Repeat(" ", len(label))
		}
	}
}
