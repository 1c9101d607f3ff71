package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flow/contract"
	"flow/internal/proc"
	"flow/internal/redact"
	"flow/internal/text"
	"flow/ledger"
)

// runnerAfter returns a runner in a new folder, in which it has run a line.
func runnerAfter(t *testing.T, line string) *Runner {
	t.Helper()
	env := proc.Env{"PATH=" + os.Getenv("PATH"), "OUTSIDE=" + t.TempDir()}
	r := &Runner{
		Place: Place{Dir: t.TempDir(), Env: env, Redactor: redact.New(nil)}, LogRoot: t.TempDir(), Observer: Unobserved{}, Now: time.Now,
	}
	expectPass(t, r, Step{Command: line})
	return r
}

func expectPass(t *testing.T, r *Runner, step Step) {
	t.Helper()
	step.Timeout = time.Minute
	if check := r.One(t.Context(), step); check.Status != ledger.Passed {
		t.Errorf("%s: %s\n%s", step.Command, check.Summary, check.Excerpt)
	}
}

func TestAnOverlayCoversWhateverIsInItsWayAndLeavesNoTrace(t *testing.T) {
	overlay := Overlay{Files: []contract.File{{Path: "a/b/exam.sh", Content: []byte("#!/bin/sh\necho frozen\n"), Executable: true}}}
	const describe = `(find . -type l -o -type d -o -perm -100; grep -r . . "$OUTSIDE") | sort`
	for _, before := range []string{
		"true",
		"mkdir -p a/b && echo own >a/b/exam.sh",
		`mkdir -p a/b && printf '#!/bin/sh\necho frozen\n' >a/b/exam.sh`,
		"mkdir -p a/b/exam.sh && echo own >a/b/exam.sh/inner",
		"echo own >a",
		"mkdir -p a/b && echo own >target && ln -s ../../target a/b/exam.sh",
		`ln -s "$OUTSIDE" a`,
	} {
		r := runnerAfter(t, before)
		kept := filepath.Join(t.TempDir(), "before")
		expectPass(t, r, Step{Command: describe + " >" + kept})
		expectPass(t, r, Step{Command: `test "$(a/b/exam.sh)" = frozen && test -z "$(ls "$OUTSIDE")"`, Overlay: overlay})
		expectPass(t, r, Step{Command: describe + " | diff " + kept + " -"})
	}
}

func TestBuildsFollowAnOverlayInAndOut(t *testing.T) {
	r := runnerAfter(t, "echo own >source && cp source built")
	overlay := Overlay{
		Files:  []contract.File{{Path: "source", Content: []byte("frozen\n")}},
		Builds: []Step{{Command: "cp source built", Timeout: time.Minute}},
	}
	expectPass(t, r, Step{Command: "grep frozen built", Overlay: overlay})
	expectPass(t, r, Step{Command: "grep own built"})
}

func TestACheckUnderAnOverlayTakesNoOtherRunForItsOwn(t *testing.T) {
	r := runnerAfter(t, "true")
	plain := Step{Kind: ledger.GateCheck, Command: "test ! -e exam", Timeout: time.Minute}
	covered := plain
	covered.Kind = ledger.RequirementCheck
	covered.Overlay = Overlay{Name: "held", Files: []contract.File{{Path: "exam"}}}
	checks := r.Run(t.Context(), Battery{Steps: []Step{plain, covered}}).Checks
	if checks[0].Status != ledger.Passed || checks[1].Status != ledger.Failed {
		t.Errorf("got %+v", checks)
	}
}

func TestOnlyTheLogOfAHeldBackCheckTellsOfIt(t *testing.T) {
	r := runnerAfter(t, "true")
	for command, want := range map[string]ledger.CheckStatus{
		"echo zebra": ledger.Passed, "echo zebra; false": ledger.Failed, "./zebra.sh": ledger.Failed, "zebra": ledger.Errored,
	} {
		check := r.One(t.Context(), Step{Name: "R1", Kind: ledger.RequirementCheck, Command: command, Timeout: time.Minute, HeldBack: true})
		record, err := text.JSON(check, "")
		if err != nil {
			t.Fatal(err)
		}
		if check.Status != want || strings.Contains(string(record), "zebra") {
			t.Errorf("%s: the record is %s", command, record)
		}
		if output, _ := os.ReadFile(filepath.Join(r.LogRoot, check.Log)); !strings.Contains(string(output), "zebra") {
			t.Errorf("%s: the log is %q", command, output)
		}
	}
}
