package land_test

import (
	"os"
	"path/filepath"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/handler/land"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestOnlyAPersonClosesUnmerged(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Committed)
	f.want(f.close(agent), problem.Refused, "is not merged into main", sm.Committed)

	f.Git(f.Dir, "merge", "--quiet", "--squash", f.Branch)
	f.Commit(f.Dir, "Take the work")
	f.Git(f.Dir, "revert", "--no-edit", "HEAD")
	f.want(f.close(agent), problem.Refused, "has undone", sm.Committed)

	f.want(f.close(projecttest.Person), "", "", sm.Closed)
	if got := f.Load(id).Resolution; got != ledger.Unmerged || !f.hasBranch() {
		t.Errorf("it closed as %s; branch: %v", got, f.hasBranch())
	}
}

func TestAnyoneClosesMergedWork(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Committed)
	f.Git(f.Dir, "merge", "--quiet", "--ff-only", f.Branch)
	f.want(f.close(agent), "", "", sm.Closed)
	if got := f.Load(id).Resolution; got != ledger.Merged || f.hasBranch() {
		t.Errorf("it closed as %s; branch: %v", got, f.hasBranch())
	}
}

func TestCloseFailsWorkThatPassesInItsWorktreeAlone(t *testing.T) {
	t.Parallel()
	f := taskIn(t, `gates: [{name: build, run: "test -d empty || test ! -f done.txt"}]`, sm.Developing)
	f.Must(os.Mkdir(filepath.Join(f.Worktree, "empty"), 0o777))
	f.Advance(id, sm.Committed)
	f.want(f.close(projecttest.Person), problem.Failed, "build failed", sm.Developing)
}

func TestACleanRunIsReusedOnlyForTheSameTree(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name               string
		ignored, baseMoves bool
		wantRuns           int
	}{
		{name: "the verification had a clean run", ignored: true, wantRuns: 0},
		{name: "it needed none", wantRuns: 1},
		{name: "the base has moved", ignored: true, baseMoves: true, wantRuns: 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := taskIn(t, `gates: [{name: lint, run: "echo >>$HOME/runs"}]`, sm.Developing)
			if test.ignored {
				f.edit(".gitignore", "local.txt\n")
				f.edit("local.txt", "local\n")
			}
			f.Advance(id, sm.Committed)
			if test.baseMoves {
				f.moveBase("other.txt", "other\n")
			}
			runs := filepath.Join(f.Env.Get("HOME"), "runs")
			f.Write(runs, "")
			_, err := f.land(projecttest.Person)
			f.want(err, "", "", sm.Closed)
			lines, err := os.ReadFile(runs)
			f.Must(err)
			if len(lines) != test.wantRuns {
				t.Errorf("the landing ran the gate %d times, want %d", len(lines), test.wantRuns)
			}
		})
	}
}

func TestCommitTakesOnlyTheVerifiedTree(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, hook string
		kind       problem.Kind
		words      string
		state      sm.State
	}{
		{"a hook refuses", "false", problem.CannotRun, "", sm.Reviewed},
		{"a hook rewrites a file and refuses", "echo tidy >done.txt; false", problem.Refused, "1 file changed", sm.Developing},
		{"a hook edits the index", "git rm --quiet --cached more.txt", problem.Refused, "a git hook changed", sm.Developing},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := taskIn(t, "", sm.Developing)
			f.edit("more.txt", "more\n")
			f.Advance(id, sm.Reviewed)
			f.hook("pre-commit", test.hook)
			_, err := advance.Advance(t.Context(), f.Store(), id, "")
			f.want(err, test.kind, test.words, test.state)
		})
	}
}

func TestAbandonLosesNoWork(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Developing)
	f.edit("committed.txt", "committed\n")
	f.Commit(f.Worktree, "T-1: Begin")
	f.edit("loose.txt", "loose\n")
	outcome, err := land.Abandon(t.Context(), f.Store(), id, "not wanted")
	f.want(err, "", "", sm.Closed)
	if got := f.Git(f.Dir, "show", outcome.Task.SavedRef+":loose.txt", f.Branch+":committed.txt"); got != "loose\ncommitted" {
		t.Errorf("the saved ref and the branch hold %q", got)
	}
	if f.hasWorktree() {
		t.Error("the worktree is still there")
	}
}
