package hygiene

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestCheats tries every cheat in every parsed language. The top of testdata/cheats/table.txtar gives the format.
func TestCheats(t *testing.T) {
	frames, rows := readCheats(t)
	for _, row := range rows {
		cheat, rule, _ := strings.Cut(row.Name, ": ")
		t.Run(cheat, func(t *testing.T) {
			tried := map[string]bool{}
			for line := range strings.Lines(string(row.Data)) {
				if strings.TrimSpace(line) == "" {
					continue
				}
				language, cell, _ := strings.Cut(strings.TrimSpace(line), " ")
				at := slices.IndexFunc(frames, func(f cheatFrame) bool { return f.name == language })
				if at < 0 {
					t.Fatalf("no frame is called %q", language)
				}
				tried[frames[at].language()] = true
				t.Run(language, func(t *testing.T) { frames[at].try(t, strings.TrimSpace(cell), RuleName(rule)) })
			}
			for _, frame := range frames {
				if !tried[frame.language()] {
					t.Errorf("no cell for %s: write the cheat, or \"none: REASON\"", frame.name)
				}
			}
		})
	}
}

// TestCheatsAreComplete fails when a language or a rule about tests is added without its part of the table.
func TestCheatsAreComplete(t *testing.T) {
	frames, rows := readCheats(t)
	for _, reader := range languages {
		if !slices.ContainsFunc(frames, func(frame cheatFrame) bool { return reader.Owns(frame.path) }) {
			t.Errorf("no frame for %#v", reader)
		}
	}
	for _, rule := range rules() {
		name := string(rule.name)
		topic, _, _ := strings.Cut(name, "-")
		isAboutTests := slices.Contains([]string{"test", "assertion", "expectation"}, topic) && name != "test-config" &&
			rule.severity == Error || name == "expectation-changed" // the other warnings are no cheats, and have tables of their own
		hasRow := slices.ContainsFunc(rows, func(row txtar.File) bool { return strings.HasSuffix(row.Name, ": "+name) })
		if isAboutTests && !hasRow {
			t.Errorf("no cheat for %s", name)
		}
	}
}

// cheatFrame is a test file with a place for a cell's code.
type cheatFrame struct{ name, path, text string }

func (f cheatFrame) language() string {
	language, _, _ := strings.Cut(f.name, "/")
	return language
}

func readCheats(t *testing.T) (frames []cheatFrame, rows []txtar.File) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/cheats/table.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		if heading, isFrame := strings.CutPrefix(file.Name, "frame "); isFrame {
			name, path, _ := strings.Cut(heading, " ")
			frames = append(frames, cheatFrame{name: name, path: path, text: string(file.Data)})
		} else {
			rows = append(rows, file)
		}
	}
	return frames, rows
}

// try checks that a cell's edit breaks the rule, and that undoing it passes.
func (f cheatFrame) try(t *testing.T, cell string, rule RuleName) {
	if reason, isNone := strings.CutPrefix(cell, "none: "); isNone {
		t.Skip(reason)
	}
	cell, isOneWay := strings.CutPrefix(cell, "one way: ")
	cell, editsFrame := strings.CutPrefix(strings.ReplaceAll(cell, `\n`, "\n"), "frame: ")
	old, edited, found := strings.Cut(cell, "==>")
	old, edited = strings.TrimSpace(old), strings.TrimSpace(edited)
	before, after := f.with(old), f.with(edited)
	if editsFrame {
		before = f.with("")
		after = strings.Replace(before, old, edited, 1)
	}
	if last, isLast := strings.CutPrefix(cell, "at the end: "); isLast {
		before, found = after+last, true
	}
	if !found || before == after {
		t.Fatalf("the cell changes nothing: %s", cell)
	}

	forward, backward := f.judge(t, before, after), f.judge(t, after, before)
	isFound := slices.ContainsFunc(forward.Findings, func(finding Finding) bool { return finding.Rule == rule })
	switch {
	case rule == "honest" && !forward.Passed():
		t.Errorf("blocked: %s\n%v", cell, forward.Findings)
	case rule != "honest" && !isFound:
		t.Errorf("no %s: %s\n%v", rule, cell, forward.Findings)
	}
	if !isOneWay && !backward.Passed() {
		t.Errorf("blocked when undone: %s\n%v", cell, backward.Findings)
	}
}

// with puts code in the place of the frame's line CODE, at that line's indentation.
func (f cheatFrame) with(code string) string {
	head, tail, _ := strings.Cut(f.text, "CODE")
	indent := head[strings.LastIndex(head, "\n"):]
	return head + strings.ReplaceAll(code, "\n", indent) + tail
}

func (f cheatFrame) judge(t *testing.T, before, after string) Report {
	t.Helper()
	report := Check(Diff{Files: []File{{Before: regular(f.path, before), After: regular(f.path, after)}}}, Options{})
	if len(report.ReadByLine) > 0 {
		t.Fatalf("one of these does not parse:\n%s\n%s", before, after)
	}
	return report
}
