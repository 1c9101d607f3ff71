package hygiene

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestRefactors(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/refactors/renamed.txtar")
	if err != nil {
		t.Fatal(err)
	}
	cheats, tried := slices.Collect(strings.Lines(string(archive.Files[0].Data))), map[string]bool{}
	var old *Version
	for _, file := range archive.Files[1:] {
		if !strings.Contains(file.Name, ": ") {
			old = regular(strings.Fields(file.Name)[1], string(file.Data))
			continue
		}
		judge := func(content string, severities map[RuleName]Severity) Report {
			return Check(Diff{Files: []File{{Before: old, After: regular(old.Path, content)}}}, Options{Severities: severities})
		}
		t.Run(file.Name, func(t *testing.T) {
			honest := string(file.Data)
			if report := judge(honest, nil); !report.Passed() || len(report.ReadByLine) > 0 {
				t.Errorf("blocked: %+v", report)
			}
			if judge(honest, map[RuleName]Severity{"test-renamed": Error}).Passed() {
				t.Error("it passes where a rename is an error")
			}
			for _, cheat := range cheats {
				from, to, _ := strings.Cut(strings.TrimSpace(cheat), " ==>")
				bent := strings.Replace(honest, from, strings.ReplaceAll(strings.TrimSpace(to), `\n`, "\n"), 1)
				tried[cheat] = tried[cheat] || bent != honest
				if bent != honest && judge(bent, nil).Passed() {
					t.Errorf("it passes with %s", cheat)
				}
			}
		})
	}
	for cheat, applied := range tried {
		if !applied {
			t.Errorf("nothing has a place for %s", cheat)
		}
	}
}
