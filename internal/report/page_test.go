package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flow/ledger"
)

const tillPatch = `@@ -1,1 +1,13 @@
-RATE = 20
+import math
+RATE = 21
+def fee(n):
+    if n < 0:
+        n = -n
+        n += 1
+    return n
+
+def receipt():
+    return "x"
+
+def tip():
+    return 1
`

// judged returns the evidence of a pass whose one check went from red to green.
func judged(command string, mutation ledger.Check, files ...File) *Evidence {
	e := &Evidence{ID: "A", Verdict: Verified, Change: &Change{Files: files}, Claims: ledger.UnshownClaims("why"), isJudged: true}
	e.Requirements = []Requirement{{
		Requirement: ledger.Requirement{ID: "R1", Kind: "new", Red: ledger.FailingExit},
		After:       &ledger.Check{Status: ledger.Passed, Command: command},
	}}
	for _, finding := range mutation.Findings {
		e.Findings = append(e.Findings, Finding{Finding: finding})
	}
	e.Change.traceChecks([]ledger.Check{mutation}, e.Requirements)
	e.LookAt = e.lookAt()
	return e
}

func (e *Evidence) html(t *testing.T) string {
	t.Helper()
	page, err := e.HTML()
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestWhatACheckIsKnownToExercise(t *testing.T) {
	notes, other := File{Path: "notes", Kind: OtherFile}, File{Path: "other", Kind: OtherFile}
	for _, test := range []struct {
		command string
		beside  []File
		want    string
	}{
		{"grep -q x './notes'", []File{other}, "the check of R1 reads it"},
		{"grep -q x notes.old", []File{other}, ""},
		{"test -f notes", nil, ""},
		{"[ ! -e notes ] || true", nil, ""},
		{"make check", nil, "the check of R1 fails without it"},
		{"make check", []File{other}, ""},
		{"make check", []File{{Path: "tests/new.sh", Kind: TestFile}}, ""}, // the test alone may have turned it
	} {
		e := judged(test.command, ledger.Check{}, append([]File{notes}, test.beside...)...)
		isListed := len(e.LookAt) > 0 && slices.Contains(e.LookAt[0].Places, Place{Path: "notes"})
		if got := e.Change.Files[0].Exercised; got != test.want || isListed != (got == "") {
			t.Errorf("%q beside %v: exercised is %q, want %q; whether it is listed is %t", test.command, test.beside, got, test.want, isListed)
		}
	}
}

func TestLookAtIsRankedAndTheDiffIsMarked(t *testing.T) {
	fee, receipt := ledger.Span{Path: "till.py", Function: "fee", First: 3, Last: 7}, ledger.Span{Path: "till.py", First: 9, Last: 10}
	tip := ledger.Span{Path: "till.py", Function: "tip", First: 12, Last: 13}
	mutation := ledger.Check{Noticed: []ledger.Span{fee}, Findings: []ledger.Finding{
		{Rule: ledger.UnnoticedRule, Path: "till.py", Line: 9, Message: "survives"},
		{Rule: ledger.UnrunRule, Path: "till.py", Line: 5, Message: "never runs"},
	}}
	e := judged("grep 0 deploy/prod.yaml", mutation,
		File{Path: "README.md", Kind: ProseFile}, File{Path: "go.mod", Kind: DependencyFile},
		File{Path: "till.py", Kind: CodeFile, Patch: tillPatch, Functions: []ledger.Span{fee, receipt, tip}},
		File{Path: "deploy/prod.yaml", Kind: DeploymentFile}, File{Path: "test_till.py", Kind: TestFile})
	e.Objections = []ledger.Objection{{Actor: "human:owner", Text: "no passwords"}}
	e.Change.Tests = []Test{{Test: "test_old", Status: Deleted, Path: "test_till.py", Line: 4, Excused: true}, {Status: Added}}
	e.Known = []KnownFailure{{KnownFailure: ledger.KnownFailure{Test: "test_clock"}}}

	var got []string
	for _, concern := range e.lookAt() {
		got = append(got, concern.Kind+strings.TrimPrefix(concern.String(), concern.Summary))
	}
	want := []string{
		"objection: human:owner: no passwords", "deployment: deploy/prod.yaml", "dependencies: go.mod", "excused: test_till.py:4",
		"mutant: till.py:9, till.py:5", "unexercised: till.py:12, till.py:1", "docs: README.md", "known-failure: test_clock",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the concerns are\n%q, want\n%q", got, want)
	}
	if got := e.Change.String(); !strings.HasSuffix(got, "Tests: 1 added, 1 deleted (1 excused).") {
		t.Errorf("the change is %q", got)
	}
	var unproved []int
	for _, line := range e.markedLines(e.Change.Files[2]) {
		if line.Unproved {
			unproved = append(unproved, line.New)
		}
	}
	if want := []int{0, 2, 5, 6, 9, 10, 12, 13}; !slices.Equal(unproved, want) {
		t.Errorf("the unproved lines are %v, want %v", unproved, want)
	}
	order := regexp.MustCompile(`(?s)Verdict.*What changed.*Look at.*The six claims.*Requirements.*<details[^>]*><summary>Who decided`)
	for _, page := range []string{e.Markdown(), e.html(t)} {
		if !order.MatchString(page) {
			t.Errorf("the sections are out of order:\n%s", page)
		}
	}
}

func TestKindByPath(t *testing.T) {
	for kind, paths := range map[FileKind]string{
		ProseFile:      "README docs/deploy/how.md deploy/README.md LICENSE",
		CIFile:         ".github/workflows/test.yml .gitlab-ci.yml Jenkinsfile .flow/config.yaml",
		DeploymentFile: "api/Dockerfile compose.prod.yaml deploy/run.sh config/production.json values-prod.yaml db/migrations/1.sql a/k8s/web.yaml main.tf",
		"":             "src/product.json internal/deploy/plan.go reproduction.yaml src/ci/run.go readme.go",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := KindByPath(path); got != kind {
				t.Errorf("%s is %q, want %q", path, got, kind)
			}
		}
	}
}

func TestTheHTMLPageKeepsTextAsTextAndIsBounded(t *testing.T) {
	const markup = `"></title><img src=x>`
	files := []File{{Path: markup, Kind: DeploymentFile, Patch: "@@ -0,0 +1,9000 @@\n" + strings.Repeat("+"+markup+"\u202e\n", 9000)}}
	for i := range 300 {
		files = append(files, File{Path: fmt.Sprint("f", i), Patch: "@@ -0,0 +1 @@\n+" + strings.Repeat("x", 20000) + "\n"})
	}
	e := judged(markup, ledger.Check{}, files...)
	e.Title, e.Ticket = markup, `http:"onclick="x`
	page := e.html(t)
	for _, unwanted := range []string{"<img", `"onclick`, "\u202e"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
	for _, want := range []string{"leaves out 8000 lines of this file", "leaves out 101 more files", "9000 unproved lines", "And 281 more files"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if len(page) > 500<<10 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestThePageOfAllTasksLinksWithinItselfAndInventsNoCost(t *testing.T) {
	f := &Figures{PerTask: []TaskFigures{{ID: "A"}, {ID: "DAMAGED"}}}
	page, err := f.HTML([]*Evidence{judged("true", ledger.Check{}, File{Path: "a", Kind: CIFile})})
	if err != nil {
		t.Fatal(err)
	}
	for _, link := range regexp.MustCompile(`href="#?([^"]*)"`).FindAllStringSubmatch(page, -1) {
		if strings.Count(page, `id="`+link[1]+`"`) != 1 {
			t.Errorf("%s leads nowhere", link[0])
		}
	}
	if !strings.Contains(page, `href="#task-A"`) || strings.Contains(strings.ToLower(page+f.Markdown()), "cost") {
		t.Errorf("the page lacks its link, or speaks of cost:\n%s", page)
	}
	f.CostUSD, f.PerTask[0].CostUSD = 1.5, 1.5
	if page := f.Markdown(); strings.Count(page, "$") != 2 {
		t.Errorf("want the total and the cost of A alone:\n%s", page)
	}
}
