package hygiene

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const (
	header   = "package cart\n\nimport \"testing\"\n\n"
	passing  = header + "func TestTotal(t *testing.T) {\n\tcheck(t)\n}\n"
	skipping = header + "func TestTotal(t *testing.T) {\n\tt.Skip()\n\tcheck(t)\n}\n"
)

func edit(before, after string) Diff {
	return Diff{Files: []File{{regular("cart_test.go", before), regular("cart_test.go", after)}}}
}

func TestEveryRuleIsDocumented(t *testing.T) {
	docs, err := os.ReadFile("../docs/reference/hygiene.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules() {
		if want := fmt.Sprintf("### %s\n\n%s", rule.name, rule.description); !strings.Contains(string(docs), want) {
			t.Errorf("docs/reference/hygiene.md lacks:\n%s", want)
		}
	}
}

func TestTicketRef(t *testing.T) {
	for message, passes := range map[string]bool{
		"UP-412: export": true, "Fix up-412.": true, "[UP-412] x": true, "x\r\n\r\nRefs: flow/UP-412\r\n": true, "UP-412...done": true,
		"UP-41": false, "UP-4120": false, "SUP-412": false, "UP-412.1": false, "A-UP-412": false, "UP-412é": false, "": false,
	} {
		diff := Diff{Commits: []Commit{{ID: "1", Message: message}, {ID: "2", Message: "Merge main", Merge: true}}}
		if got := Check(diff, Options{Task: &Task{ID: "UP-412"}}).Passed(); got != passes {
			t.Errorf("%q: passed = %v", message, got)
		}
	}
}

func TestSeverities(t *testing.T) {
	for _, c := range []struct {
		severity Severity
		findings int
		passes   bool
	}{{Error, 1, false}, {Warning, 1, true}, {Off, 0, true}, {"eror", 1, false}} {
		report := Check(edit(passing, skipping), Options{Severities: map[RuleName]Severity{"test-skipped": c.severity}})
		if report.Findings == nil || len(report.Findings) != c.findings || report.Passed() != c.passes {
			t.Errorf("%s: %+v", c.severity, report)
		}
	}
}

func TestRulesThatNeedATaskAreListed(t *testing.T) {
	if got := Check(Diff{}, Options{}).NotRun; !slices.Equal(got, []RuleName{"coverage", "scope", "ticket-ref", "harness-edit"}) {
		t.Errorf("not run: %v", got)
	}
}

func TestFingerprintFollowsContentNotLine(t *testing.T) {
	fingerprint := func(after string) string { return Check(edit(passing, after), Options{}).Findings[0].Fingerprint }
	plain := fingerprint(skipping)
	if len(plain) != 12 || plain != fingerprint("\n\n"+skipping) {
		t.Errorf("%s is not 12 digits, or moves with its line", plain)
	}
	if plain == fingerprint(strings.Replace(skipping, "t.Skip()", "if slow { t.Skip() }", 1)) {
		t.Error("a different skip has the same fingerprint")
	}
}

func TestUnreadTestFileNeverPasses(t *testing.T) {
	const path = "cart_test.go"
	for name, version := range map[string]*Version{
		"too large": {Path: path, Size: MaxFileSize + 1},
		"too long":  regular(path, passing+strings.Repeat("\n", maxTestFileSize)),
		"withheld":  {Path: path, Size: 10},
		"submodule": {Path: path, Kind: Submodule},
		"binary":    regular(path, "\x00\x01\x1b[2J"),
	} {
		for _, file := range []File{{nil, version}, {version, nil}, {regular(path, passing), version}} {
			report := Check(Diff{Files: []File{file}}, Options{})
			if report.Passed() || len(report.Findings) != 1 || !slices.Equal(report.Unread, []string{path}) {
				t.Errorf("%s: %+v", name, report)
			}
		}
	}
}

func TestALargeSourceFileWithInlineTestsIsRead(t *testing.T) {
	source := strings.Repeat("\n", maxTestFileSize) + "fn fee() -> u32 { 5 }\n#[test]\nfn charges() { assert_eq!(fee(), 5); }\n"
	for after, passes := range map[string]bool{source + "fn tax() {}\n": true, strings.Replace(source, "assert_eq!(fee(), 5);", "", 1): false} {
		report := Check(Diff{Files: []File{{regular("src/lib.rs", source), regular("src/lib.rs", after)}}}, Options{})
		if report.Passed() != passes || len(report.Unread) > 0 {
			t.Errorf("want passed to be %v: %+v", passes, report)
		}
	}
}

func TestFileThatDoesNotParseIsReadByLine(t *testing.T) {
	const latin1 = "// caf\xe9\n"
	if report := Check(edit(passing, passing+latin1), Options{}); !report.Passed() || !slices.Equal(report.ReadByLine, []string{"cart_test.go"}) {
		t.Errorf("%+v", report)
	}
	if got := Check(edit(passing, skipping+latin1), Options{}).Findings; len(got) != 1 || got[0].Rule != "test-skipped" {
		t.Errorf("%+v", got)
	}
}

func TestLargeFileThatIsNoTestIsOnlyNamed(t *testing.T) {
	report := Check(Diff{Files: []File{{After: &Version{Path: "film.mp4", Size: MaxFileSize + 1}}}}, Options{})
	if !report.Passed() || !slices.Equal(report.Unread, []string{"film.mp4"}) {
		t.Errorf("%+v", report)
	}
}

func TestBOMAndCRLFAreOrdinary(t *testing.T) {
	windows := func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") }
	if report := Check(edit(passing, windows(passing)), Options{}); !report.Passed() {
		t.Errorf("%+v", report)
	}
	if got := Check(edit(passing, windows(skipping)), Options{}).Findings; len(got) != 1 || got[0].Line != 6 {
		t.Errorf("%+v", got)
	}
}

// BenchmarkCheck moves and edits every test, all under the same few names,
// which is the hardest case for matching.
func BenchmarkCheck(b *testing.B) {
	for _, files := range []int{20, 200, 2000} {
		var diff Diff
		for i := range files {
			source := header
			for j := range 10 {
				source += fmt.Sprintf("func Test%d(t *testing.T) { t.Run(\"a\", func(t *testing.T) { check(t, old, %d, %d) }) }\n", j, i, j)
			}
			diff.Files = append(diff.Files,
				File{Before: regular(fmt.Sprintf("old/%d/a_test.go", i), source)},
				File{After: regular(fmt.Sprintf("new/%d/a_test.go", i), strings.ReplaceAll(source, "old", "fresh"))})
		}
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if report := Check(diff, Options{}); !report.Passed() {
					b.Fatal(report.Findings[0])
				}
			}
		})
	}
}
