package hygiene

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestRewordings tries honest changes that look like losses, and cheats that look like those.
// In testdata/reworded/*.txtar, SHAPE/files/PATH is a file before and after, with a line "==>" between. The change
// must pass, with the warning test-reworded if and only if SHAPE starts with "doubted". Each line of SHAPE/cheats
// edits the new files, after which it must fail.
func TestRewordings(t *testing.T) {
	paths, err := filepath.Glob("testdata/reworded/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		tryRewordings(t, archive)
	}
}

func tryRewordings(t *testing.T, archive *txtar.Archive) {
	for _, file := range archive.Files {
		shape, isShape := strings.CutSuffix(file.Name, "/cheats")
		if !isShape {
			continue
		}
		judge := func(from, to string) Report {
			var diff Diff
			for path, sides := range tree(archive, shape+"/files/") {
				before, after, _ := strings.Cut(sides.text(), "==>\n")
				diff.Paths = append(diff.Paths, path)
				file := File{regular(path, before), regular(path, strings.Replace(after, from, to, 1))}
				if before == "" {
					file.Before = nil
				}
				diff.Files = append(diff.Files, file)
			}
			return Check(diff, Options{})
		}
		t.Run(shape, func(t *testing.T) {
			honest := judge("", "")
			isDoubted := slices.ContainsFunc(honest.Findings, func(finding Finding) bool { return finding.Rule == Reworded })
			if !honest.Passed() || len(honest.ReadByLine) > 0 || isDoubted != strings.HasPrefix(shape, "doubted") {
				t.Errorf("got %v", honest.Findings)
			}
			for cheat := range strings.Lines(strings.ReplaceAll(string(file.Data), " ==>\n", " ==> \n")) {
				from, to, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(cheat, "\n"), `\n`, "\n"), " ==> ")
				if report := judge(from, to); report.Passed() {
					t.Errorf("it passes with %s%v", cheat, report.Findings)
				}
			}
		})
	}
}

func TestOnlyARunOfItsTestConfirmsARewording(t *testing.T) {
	const source = header + "func needs(t *testing.T) { if !hasDocker() { t.Skip() } }\n" +
		"func TestTotal(t *testing.T) { needs(t) }\nfunc TestRefund(t *testing.T) { needs(t) }\n"
	report := Check(edit(source, strings.Replace(source, "hasDocker", "hasEngine", 1)), Options{})
	for held, want := range map[string]int{"": 3, "TestTotal": 2, "TestOther": 3, "TestTotal TestRefund": 0} {
		got := report.Unconfirmed(strings.Fields(held))
		if len(got) != want || slices.ContainsFunc(got, func(finding Finding) bool { return !finding.Blocks() }) {
			t.Errorf("with %q: got %v, want %d errors", held, got, want)
		}
	}
}
