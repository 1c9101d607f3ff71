package advance_test

import (
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/handler/intake"
	"flow/internal/handler/land"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

const agent = "claude:dev"

func TestAdvanceToAState(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Triaged("A")
	expect := func(to string, kind problem.Kind, state sm.State) {
		t.Helper()
		_, err := advance.Advance(t.Context(), r.StoreAs(agent), "A", to)
		if got := r.Load("A").State; got != state || projecttest.KindOf(err) != kind {
			t.Fatalf("--to %q leaves it %s with the error %v, want %s and %q", to, got, err, state, kind)
		}
	}
	expect("", "", sm.Specified)
	expect("nowhere", problem.BadInput, sm.Specified)
	expect("triaged", problem.Refused, sm.Specified)
	expect("committed", problem.Failed, sm.Developing)

	done := filepath.Join(r.Load("A").Worktree, projecttest.DoneFile)
	r.Write(done, "done\n")
	expect("verifying", "", sm.Verifying)
	expect("verifying", "", sm.Verifying)

	// To be there already vouches for no stale verdict, and for no terms that have drifted.
	r.Write(done, "changed\n")
	expect("verifying", problem.Refused, sm.Developing)
	r.Write(r.Load("A").Path(ledger.SpecFile), projecttest.Spec+"And more.\n")
	expect("developing", problem.Refused, sm.Specified)
}

func TestATaskStartsOnlyOnceWhatItAwaitsIsMerged(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.TaskIn("B", sm.Contracted)
	first := r.TaskIn("A", sm.Committed)
	_, err := intake.Triage(t.Context(), r.Store(), "B", "", "", intake.OrderChange{After: []string{"A"}})
	r.Must(err)
	if _, err := advance.Advance(t.Context(), r.Store(), "B", ""); projecttest.KindOf(err) != problem.Refused {
		t.Fatalf("starting before the merge gives %v, want a refusal", err)
	}
	r.Git(r.Dir, "merge", "--quiet", first.Branch)
	r.Advance("B", sm.Developing)
}

func TestOnlyAPersonResumesOrReopens(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.TaskIn("A", sm.Specified)
	expect := func(kind problem.Kind) func(task.Outcome, error) {
		return func(_ task.Outcome, err error) {
			t.Helper()
			if projecttest.KindOf(err) != kind {
				t.Fatalf("the error is %v, want the kind %q", err, kind)
			}
		}
	}
	ctx := t.Context()
	expect(problem.Refused)(advance.Resume(ctx, r.Store(), "A", "it is not blocked"))
	expect("")(r.Store().WithLock(ctx, "A", func(s *task.Session) error {
		return s.Block(ctx, ledger.Entry{Summary: "a limit", Detail: ledger.Blocked{Reason: "a limit"}}, "a limit")
	}))
	expect(problem.Blocked)(advance.Advance(ctx, r.Store(), "A", ""))
	expect("")(advance.Note(ctx, r.StoreAs(agent), "A", "a note gets through"))
	expect(problem.BadInput)(advance.Note(ctx, r.Store(), "A", " "))
	expect(problem.BadInput)(advance.Note(ctx, r.Store(), "UNKNOWN", "words"))
	expect(problem.Refused)(advance.Resume(ctx, r.StoreAs(agent), "A", "let me"))
	expect(problem.BadInput)(advance.Resume(ctx, r.Store(), "A", ""))
	expect("")(advance.Resume(ctx, r.Store(), "A", "go on"))

	expect("")(land.Abandon(ctx, r.Store(), "A", "not needed"))
	expect(problem.Refused)(advance.Advance(ctx, r.Store(), "A", ""))
	expect(problem.Refused)(advance.Reopen(ctx, r.StoreAs(agent), "A", ""))
	expect("")(advance.Reopen(ctx, r.Store(), "A", "needed after all"))

	var notes []string
	for _, note := range r.Load("A").History.Notes() {
		notes = append(notes, note.Text)
	}
	if got := strings.Join(notes, "|"); got != "a note gets through|go on|needed after all" {
		t.Errorf("the notes are %q", got)
	}
}
