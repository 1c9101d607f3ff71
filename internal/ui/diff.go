package ui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"flow/internal/diff"
	"flow/internal/text"
)

// Diff prints a change as a patch in git's format.
func (s Screen) Diff(change *diff.Diff) {
	for _, file := range change.Files {
		for _, line := range patchHeader(file) {
			s.line("%s", s.paint(strong, line))
		}
		for line := range strings.Lines(file.Patch) {
			fmt.Fprintln(s.Out, s.patchLine(strings.TrimSuffix(line, "\n")))
		}
	}
}

var patchTones = map[byte]tone{'+': good, '-': bad, '@': command}

// patchLine spells out control characters. In a pipe a line keeps the carriage return at its end, so that the patch applies.
func (s Screen) patchLine(line string) string {
	if line == "" {
		return ""
	}
	if body, isCRLF := strings.CutSuffix(line, "\r"); isCRLF && s.Width == 0 {
		return text.Block(body) + "\r"
	}
	if s.Color { // paint would widen the tabs of some lines only
		line = strings.ReplaceAll(line, "\t", "    ")
	}
	return s.paint(patchTones[line[0]], text.Block(line))
}

func patchHeader(file diff.File) []string {
	before, after := quotePath("a/"+cmp.Or(file.OldPath, file.Path)), quotePath("b/"+file.Path)
	lines := []string{"diff --git " + before + " " + after}
	switch {
	case file.Status == diff.Added:
		before = "/dev/null"
		lines = append(lines, "new file mode "+string(file.Mode))
	case file.Status == diff.Deleted:
		after = "/dev/null"
		lines = append(lines, "deleted file mode "+string(file.OldMode))
	case file.OldMode != file.Mode:
		lines = append(lines, "old mode "+string(file.OldMode), "new mode "+string(file.Mode))
	}
	if file.Status == diff.Renamed {
		lines = append(lines, "rename from "+quotePath(file.OldPath), "rename to "+quotePath(file.Path))
	}
	switch {
	case file.Binary:
		lines = append(lines, "Binary files "+before+" and "+after+" differ")
	case file.Patch != "":
		lines = append(lines, "--- "+before, "+++ "+after)
	}
	return lines
}

// quotePath puts a path in quotes if it has anything that is not plain to see.
func quotePath(path string) string {
	if quoted := strconv.Quote(path); quoted != `"`+path+`"` || strings.HasSuffix(path, " ") {
		return quoted
	}
	return path
}

// DiffStat lists the files of a change, with the lines that each gains and loses.
func (s Screen) DiffStat(change *diff.Diff) {
	added, deleted := change.Lines()
	width := max(len("binary"), len(fmt.Sprintf("+%d -%d", added, deleted)))
	for _, file := range change.Files {
		counts, name := s.lineCounts(file.Added, file.Deleted), quotePath(file.Path)
		if file.Binary {
			counts = "binary"
		}
		if file.Status == diff.Renamed {
			name = describeRename(quotePath(file.OldPath), name)
		}
		s.line("%s  %s  %s", pad(string(file.Status), len(diff.Modified)), pad(counts, width), name)
	}
	s.line("%s, %s", text.Count(len(change.Files), "file"), s.lineCounts(added, deleted))
}

// describeRename names once the folders and the file name that two paths share, as git does.
func describeRename(from, to string) string {
	old, now := strings.Split(from, "/"), strings.Split(to, "/")
	var head, tail string
	for len(old) > 1 && len(now) > 1 && old[0] == now[0] {
		head += old[0] + "/"
		old, now = old[1:], now[1:]
	}
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] && (head != "" || len(old) > 1 && len(now) > 1) {
		tail = "/" + old[len(old)-1] + tail
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	change := strings.Join(old, "/") + " => " + strings.Join(now, "/")
	if head+tail == "" {
		return change
	}
	return head + "{" + change + "}" + tail
}

func (s Screen) lineCounts(added, deleted int) string {
	return s.paint(good, fmt.Sprintf("+%d", added)) + " " + s.paint(bad, fmt.Sprintf("-%d", deleted))
}
