package verify_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/internal/verify"
	sm "flow/statemachine"
)

func TestAPassIsReusedOnlyForTheSameChange(t *testing.T) {
	t.Parallel()
	f := developed(t, lint)
	f.verify("")
	loseVerdict := func() {
		f.Must(f.inSession(func(session *task.Session) error { return verify.Withdraw(t.Context(), session, "to test") }))
	}
	moveFork := func() { // the tree stays
		f.Commit(f.Dir, "Move on")
		f.Git(f.worktree, "merge", "--quiet", "--no-edit", "main")
	}
	// Each row goes on from the one before.
	for _, test := range []struct {
		name   string
		edit   func()
		reused bool
	}{
		{"nothing moves", func() {}, true},
		{"the work is committed", func() { f.Commit(f.worktree, "T-1: Do it") }, true},
		{"the verdict was withdrawn", loseVerdict, true},
		{"a file changes", func() { f.edit("new.txt", "new\n") }, false},
		{"it changes back", func() { f.remove("new.txt") }, true},
		{"the fork moves under a verdict", moveFork, true},
		{"the fork has moved and the verdict is gone", loseVerdict, false},
		{"the gates change", func() { f.Configure(`gates: [{name: lint, run: "echo >>$HOME/lint"}]`) }, false},
	} {
		test.edit()
		before := f.runs("lint")
		outcome := f.verify("")
		if ran := f.runs("lint") > before; outcome.Reused != test.reused || ran == test.reused {
			t.Errorf("%s: reused is %v and ran is %v, want reused to be %v", test.name, outcome.Reused, ran, test.reused)
		}
		if outcome.Task.State != sm.Verifying || outcome.Task.Verdict == nil {
			t.Fatalf("%s: the task is %s with the verdict %v", test.name, outcome.Task.State, outcome.Task.Verdict)
		}
	}
}

func TestALaterFailureOutweighsAPass(t *testing.T) {
	t.Parallel()
	f := developed(t, lint)
	f.verify("")
	f.Write(f.home("down"), "")
	_, err := verify.Afresh(t.Context(), f.Store(), id)
	f.wantKind(err, problem.Failed)
	f.verify(problem.Failed)
}

func TestAPassIsNotReusedOverCommitsThatFailHygiene(t *testing.T) {
	t.Parallel()
	f := developed(t, lint)
	f.verify("")
	f.Commit(f.worktree, "Name no task") // the tree stays
	f.Git(f.worktree, "tag", "shared")   // so flow cannot complete the message
	wantChecks(t, f.verify(problem.Failed).Checks, "lint:passed R1:passed hygiene:failed proof:not_run")
}

// Whenever the fast path answers with a pass, the slow one gives the same pass and has nothing to record.
func TestTheFastPathAgreesWithTheSlowOne(t *testing.T) {
	t.Parallel()
	f := newFixture(t, lint)
	f.Write(".gitignore", "build/\n")
	f.Commit(f.Dir, "Ignore the build")
	f.specify(done).advance(sm.Developing)
	f.edit("build/out", "0")
	f.advance(sm.Verifying)

	doneFile := filepath.Join(f.worktree, projecttest.DoneFile)
	edits := []struct {
		name string
		do   func(round int)
	}{
		{"nothing", func(int) {}},
		{"write an ignored file", func(round int) { f.edit("build/out", fmt.Sprint(round)) }},
		{"add a file", func(round int) { f.edit(fmt.Sprintf("src/%d.txt", round), "new\n") }},
		{"edit, keeping size and time", func(round int) {
			info, err := os.Stat(doneFile)
			f.Must(err)
			f.Write(doneFile, fmt.Sprintf("%04d\n", round))
			f.Must(os.Chtimes(doneFile, info.ModTime(), info.ModTime()))
		}},
		{"change a mode", func(int) {
			info, err := os.Stat(doneFile)
			f.Must(err)
			f.Must(os.Chmod(doneFile, info.Mode()^0o100))
		}},
		{"commit", func(int) { f.Commit(f.worktree, "T-1: Go on") }},
		{"move the base", func(int) { f.Git(f.Dir, "commit", "--quiet", "--allow-empty", "--message", "Move on") }},
		{"change the gates", func(round int) { f.Configure(fmt.Sprintf(`gates: [{name: lint, run: "true %d"}]`, round)) }},
	}
	random := rand.New(rand.NewPCG(1, 2))
	taken, declined := 0, 0
	// Every edit is made once. The rounds of nothing at the end let the file system's clock move past the last.
	for round, choice := range append(random.Perm(len(edits)), 0, 0) {
		edit := edits[choice]
		edit.do(round)
		f.Must(f.inSession(func(session *task.Session) error {
			fast := verify.UntouchedPass(t.Context(), session)
			change, err := verify.Begin(t.Context(), session)
			f.Must(err)
			slow, err := verify.ReusePass(t.Context(), session, change)
			f.Must(err)
			if fast == nil {
				declined++
			} else {
				taken++
				if slow == nil || slow.ID != fast.ID || session.HasAppended() {
					t.Errorf("round %d, %s: the fast path took a pass that the slow one does not leave standing", round, edit.name)
				}
			}
			if slow != nil && slow.Detail.Commit == string(change.Head) {
				return nil
			}
			return verify.InFull(t.Context(), session, change)
		}))
	}
	if taken == 0 || declined == 0 {
		t.Errorf("the fast path was taken %d times and declined %d times, want some of each", taken, declined)
	}
}
