package guard_test

import (
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/guard"
	"flow/internal/handler/advance"
	"flow/internal/obligation"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// stop has an agent try to end its turn on the task A.
func stop(t *testing.T, r *projecttest.Repo, claimed bool) (owed, blocked string) {
	t.Helper()
	_, err := r.StoreAs("claude:dev").WithoutLock(t.Context(), "A", func(s *task.Session) (err error) {
		owed, blocked, err = guard.RuleOnStop(t.Context(), s, claimed)
		return err
	})
	r.Must(err)
	return owed, blocked
}

func TestWhatIsOwedAtAStop(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "hooks: {max_blocks: 9}\n"+
		"obligations: [{name: deploy, after_command: git push, steps: [{name: smoke, run: 'true'}]}]")
	advanceTo := func(state sm.State) func() { return func() { r.Advance("A", state) } }
	write := func(content string) func() {
		return func() { r.Write(filepath.Join(r.Load("A").Worktree, projecttest.DoneFile), content) }
	}
	push := func() { r.Must(obligation.Open(t.Context(), r.Store(), "A", r.Project().Config.Obligations[0])) }
	commitAround := func() {
		write("other\n")()
		r.Commit(r.Load("A").Worktree, "Change it")
		write("done\n")()
	}
	editSpec := func() { r.Write(r.Load("A").Path(ledger.SpecFile), projecttest.Spec+"And more.\n") }
	ask := func() {
		_, err := advance.Ask(t.Context(), r.StoreAs("claude:dev"), "A", "Tabs?")
		r.Must(err)
	}
	answer := func() {
		_, err := advance.Answer(t.Context(), r.Store(), "A", "Tabs.")
		r.Must(err)
	}
	const verdict, debt = "Run `flow verify A`", "open obligation, deploy"

	r.Triaged("A")
	// Each row builds on those before it.
	for _, test := range []struct {
		name             string
		act              func()
		silent, claiming string // what is owed without and with a claim to be done
	}{
		{"before the work", advanceTo(sm.Contracted), "", ""},
		{"nothing changed", advanceTo(sm.Developing), "", verdict},
		{"unverified work", write("done\n"), verdict, verdict},
		{"a question", ask, "", ""},
		{"its answer", answer, verdict, verdict},
		{"a pass", advanceTo(sm.Verifying), "", ""},
		{"an edit after the pass", write("later\n"), verdict, verdict},
		{"the edit undone", write("done\n"), "", ""},
		{"committed", advanceTo(sm.Committed), "", ""},
		{"an obligation", push, debt, debt},
		{"a commit that is not the verified tree", commitAround, verdict, verdict},
		{"an edited spec", editSpec, verdict, "Undo that"},
	} {
		test.act()
		for claimed, want := range map[bool]string{false: test.silent, true: test.claiming} {
			if owed, _ := stop(t, r, claimed); (owed == "") != (want == "") || !strings.Contains(owed, want) {
				t.Errorf("%s, claimed %v: owed is %q, want %q", test.name, claimed, owed, want)
			}
		}
	}
}

func TestTooManyRefusedStopsBlockTheTask(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "hooks: {max_blocks: 2}")
	r.TaskIn("A", sm.Developing)
	for i, want := range []struct{ refused, justBlocked bool }{{refused: true}, {refused: true}, {justBlocked: true}, {}} {
		if owed, blocked := stop(t, r, true); (owed != "") != want.refused || (blocked != "") != want.justBlocked {
			t.Errorf("stop %d: owed is %q and blocked is %q, want %+v", i+1, owed, blocked, want)
		}
	}
	if !r.Load("A").Blocked {
		t.Error("the task is not blocked")
	}
}
