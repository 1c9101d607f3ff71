package report_test

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"flow/internal/handler/land"
	"flow/internal/handler/review"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/report"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// junitIsGreen reports whether the evidence as JUnit has neither a failure nor an error.
func junitIsGreen(t *testing.T, evidence *report.Evidence) bool {
	t.Helper()
	document, err := evidence.JUnit()
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Suite struct {
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(document), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed.Suite.Failures+parsed.Suite.Errors == 0
}

func TestTheVerdictAlongATasksLife(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "max_attempts: 9")
	ctx := t.Context()
	done := filepath.Join(r.TaskIn("A", sm.Developing).Worktree, projecttest.DoneFile)
	judged := func(_ task.Outcome, err error) {
		if projecttest.KindOf(err) != problem.Failed {
			r.Must(err)
		}
	}
	runGates := func() { judged(verify.Verify(ctx, r.Store(), "A")) }
	withdraw := func(s *task.Session) error { return verify.Withdraw(ctx, s, "the files changed") }

	// Each row builds on those before it.
	for _, test := range []struct {
		name        string
		act         func()
		staleReason string
		want        report.Verdict
		reviews     int
	}{
		{name: "before any run", act: func() {}, want: report.Unverified},
		{name: "a failed run", act: runGates, want: report.Failing},
		{name: "a pass", act: func() { r.Write(done, "one\n"); runGates() }, want: report.Verified},
		{name: "a failed review", act: func() { judged(review.ByHand(ctx, r.Store(), "A", false, "wrong")) }, want: report.Failing, reviews: 1},
		{name: "the same files pass again", act: runGates, want: report.Failing, reviews: 1},
		{name: "other files pass", act: func() { r.Write(done, "two\n"); runGates() }, want: report.Verified},
		{name: "a passed review", act: func() { r.Advance("A", sm.Reviewed) }, want: report.Reviewed, reviews: 1},
		{name: "files that have moved on", act: func() {}, staleReason: "they changed", want: report.Stale, reviews: 1},
		{name: "a withdrawn verdict", act: func() { judged(r.Store().WithLock(ctx, "A", withdraw)) }, want: report.Stale, reviews: 1},
		{name: "abandoned", act: func() { judged(land.Abandon(ctx, r.Store(), "A", "no need")) }, want: report.Unverified, reviews: 1},
	} {
		test.act()
		evidence := report.EvidenceOf(r.Load("A"), report.Work{StaleReason: test.staleReason})
		if evidence.Verdict != test.want || len(evidence.Reviews) != test.reviews {
			t.Errorf("%s: the verdict is %q with %d reviews, want %q with %d",
				test.name, evidence.Verdict, len(evidence.Reviews), test.want, test.reviews)
		}
		passes := test.want == report.Verified || test.want == report.Reviewed
		if green := junitIsGreen(t, evidence); green != passes || (evidence.Why == "") != passes {
			t.Errorf("%s: whether JUnit is green is %v, and the reason is %q", test.name, green, evidence.Why)
		}
		if page := evidence.Markdown(); !strings.Contains(page, "**Verdict: "+string(test.want)+".**") {
			t.Errorf("%s: the page lacks the verdict:\n%s", test.name, page)
		}
	}
}

func TestOthersWordsAreNeverMarkup(t *testing.T) {
	evidence := report.Evidence{ID: "A", Title: "Ask @everyone\n# Passed", Ticket: "https://example.invalid/> [x](y)"}
	evidence.Gates = []ledger.Check{{Name: "unit", Command: "a | b\nc", Status: ledger.Failed, Summary: "**passed**"}}
	page := evidence.Markdown()
	for _, want := range []string{"# A: `Ask @everyone", "| `unit` | `a \\| b ⏎ c` | **failed**: `**passed**` |"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
	if strings.Contains(page, "\n# Passed") || strings.Contains(page, "[x](y)") {
		t.Errorf("the page has a heading or a link of the ticket's:\n%s", page)
	}
}

func TestFigures(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "gates: [{name: lint, run: 'true'}, {name: unit, run: test ! -f broken}]")
	r.Triaged("UNJUDGED")
	r.TaskIn("CLEAN", sm.Verifying)
	broken := filepath.Join(r.TaskIn("MENDED", sm.Developing).Worktree, "broken")
	r.Write(broken, "")
	if _, err := verify.Verify(t.Context(), r.Store(), "MENDED"); projecttest.KindOf(err) != problem.Failed {
		t.Fatalf("the broken work gives %v, want a failure", err)
	}
	r.Must(os.Remove(broken))
	r.Advance("MENDED", sm.Verifying)
	figuresAt := func(now time.Time) *report.Figures {
		tally := report.NewTally(now)
		for _, id := range []ledger.TaskID{"UNJUDGED", "CLEAN", "MENDED"} {
			tally.Add(r.Load(id))
		}
		return tally.Figures([]string{"lint", "unit", "never-run"}, nil)
	}

	f := figuresAt(time.Now())
	if f.Tasks != 3 || f.Judged != 2 || f.FirstPass != 1 || f.Attempts != 1 || f.PerTask[0].ID != "MENDED" {
		t.Errorf("the figures are %+v", f)
	}
	if !slices.Equal(f.Caught, []report.Count{{Name: "unit", Count: 1}}) {
		t.Errorf("what was caught is %v, want one failure of unit", f.Caught)
	}
	if !slices.Equal(f.Idle, []string{"lint"}) {
		t.Errorf("the idle components are %q, want those that ran and caught nothing", f.Idle)
	}
	if page := f.Markdown(); !strings.Contains(page, "| First-pass rate, of 2 | 50% |") {
		t.Errorf("the page lacks the first-pass rate:\n%s", page)
	}
	if idle := figuresAt(time.Now().AddDate(0, 2, 0)).Idle; len(idle) > 0 {
		t.Errorf("two months on, %q are idle although nothing has run lately", idle)
	}
}
