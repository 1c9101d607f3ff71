package land_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/handler/land"
	"flow/internal/handler/review"
	"flow/internal/handler/setup"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/projecttest"
	"flow/internal/seam"
	"flow/internal/task"
	"flow/internal/verify"
	sm "flow/statemachine"
)

func TestAKilledAbandonIsFinishedByTheRepair(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Developing)
	f.edit(".gitignore", "*.db\n")
	f.edit("dev.db", "rows\n")
	world := f.World(projecttest.Person)
	world.Disk = func(op seam.Operation, path string, do func() error) error {
		if op == seam.Rename && filepath.Base(path) == "task.json" { // the event is in the log by then
			panic("killed")
		}
		return do()
	}
	p, err := project.Open(t.Context(), world)
	f.Must(err)
	func() {
		defer func() { _ = recover() }()
		_, _ = land.Abandon(t.Context(), task.NewStore(p), id, "not wanted")
	}()
	if f.Load(id).State != sm.Closed || !f.hasWorktree() {
		t.Fatal("the kill did not come between the event and the removal")
	}

	checkup, err := setup.Doctor(t.Context(), f.World(projecttest.Person), true, "probe")
	f.Must(err)
	aside := filepath.Join(filepath.Dir(f.Worktree), "_aside", string(id))
	last := checkup.Checks[len(checkup.Checks)-1]
	if f.hasWorktree() || f.hasBranch() || checkup.Faults > 0 || !strings.HasSuffix(last.Message, aside+": dev.db") {
		t.Errorf("worktree %t, branch %t, after %+v", f.hasWorktree(), f.hasBranch(), checkup.Checks)
	}
}

func TestWhatIsOnlyStagedOrOnlyVerifiedOutlivesGC(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Developing)
	f.edit("way.txt", "the other way\n")
	f.Git(f.Worktree, "add", "way.txt")
	f.edit("way.txt", "this way\n")
	verdict := f.Advance(id, sm.Verifying).Verdict
	f.Git(f.Dir, "gc", "--quiet", "--prune=now")
	if got := f.Git(f.Dir, "show", verdict.Tree+":way.txt"); got != "this way" {
		t.Errorf("the verdict's tree has %q", got)
	}
	f.Advance(id, sm.Committed)
	ref := f.Git(f.Dir, "for-each-ref", "--format=%(refname)", "refs/flow/saved")
	if got := f.Git(f.Dir, "show", ref+":way.txt"); got != "the other way" {
		t.Errorf("%s has %q", ref, got)
	}
}

func TestAHiddenEditGetsNoVerdictAndNoCommit(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Developing)
	f.edit("db.yml", "changeme\n")
	f.edit(projecttest.DoneFile, "done\n")
	f.Commit(f.Worktree, "T-1: Begin")
	f.Git(f.Worktree, "update-index", "--skip-worktree", "db.yml", projecttest.DoneFile)
	f.edit("db.yml", "mine\n")
	_, err := verify.Verify(t.Context(), f.Store(), id)
	f.want(err, problem.Refused, "should hold: db.yml", sm.Developing)

	// A mark on a file that is not edited does no harm. One that is set after the verdict stops the commit.
	f.Git(f.Worktree, "update-index", "--no-skip-worktree", "db.yml")
	_, err = verify.Verify(t.Context(), f.Store(), id)
	f.want(err, "", "", sm.Verifying)
	_, err = review.ByHand(t.Context(), f.Store(), id, true, "")
	f.Must(err)
	f.Git(f.Worktree, "update-index", "--assume-unchanged", "db.yml")
	_, err = advance.Advance(t.Context(), f.Store(), id, "")
	f.want(err, problem.Refused, "should hold: db.yml", sm.Reviewed)
	if content, _ := os.ReadFile(filepath.Join(f.Worktree, "db.yml")); string(content) != "mine\n" {
		t.Errorf("db.yml holds %q", content)
	}
}
