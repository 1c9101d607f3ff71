package hygiene

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestRewordings tries honest changes that look like losses, and cheats that look like those.
// The top of testdata/refactors/reworded.txtar gives the format.
func TestRewordings(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/refactors/reworded.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		shape, isShape := strings.CutSuffix(file.Name, "/cheats")
		if !isShape {
			continue
		}
		judge := func(from, to string) Report {
			var diff Diff
			for path, sides := range tree(archive, shape+"/files/") {
				before, after, _ := strings.Cut(sides.text(), "==>\n")
				diff.Files = append(diff.Files, File{regular(path, before), regular(path, strings.Replace(after, from, to, 1))})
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
