package sync_test

import (
	"os"
	"path/filepath"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/handler/sync"
	"flow/internal/problem"
	"flow/internal/projecttest"
	sm "flow/statemachine"
)

const trace = "refs/flow/tasks/A"

// clones returns two repositories whose origin is one hub.
func clones(t *testing.T, settings string) (one, two *projecttest.Repo, hub string) {
	t.Helper()
	one, two, hub = projecttest.New(t, settings), projecttest.New(t, settings), filepath.Join(t.TempDir(), "hub")
	one.Git(one.Dir, "init", "--quiet", "--bare", hub)
	for _, r := range []*projecttest.Repo{one, two} {
		r.Git(r.Dir, "remote", "add", "origin", hub)
	}
	return one, two, hub
}

func syncs(t *testing.T, r *projecttest.Repo, want problem.Kind) {
	t.Helper()
	if report, err := sync.Sync(t.Context(), r.Store(), sync.Request{}); projecttest.KindOf(err) != want {
		t.Fatalf("got %+v and %v, want the kind %q", report, err, want)
	}
}

func TestAMirrorGetsTheTracesAlone(t *testing.T) {
	t.Parallel()
	one, _, hub := clones(t, "")
	one.Git(one.Dir, "config", "remote.origin.mirror", "true")
	one.Triaged("A")
	syncs(t, one, "")
	if refs := one.Git(hub, "for-each-ref", "--format=%(refname)"); refs != trace {
		t.Errorf("the mirror has %s", refs)
	}
}

func TestAnEmptyTip(t *testing.T) {
	t.Parallel()
	one, two, hub := clones(t, "")
	empty := func(dir string) {
		tip := one.Git(dir, "commit-tree", "-m", "Empty", "-p", trace, one.Git(dir, "hash-object", "-w", "-t", "tree", os.DevNull))
		one.Git(dir, "update-ref", trace, tip)
	}
	notesAndAgrees := func() {
		t.Helper()
		syncs(t, one, "")
		_, err := advance.Note(t.Context(), one.Store(), "A", "more")
		one.Must(err)
		syncs(t, one, "")
		syncs(t, two, "")
		if got, want := two.Load("A").LastEvent, one.Load("A").LastEvent; got != want {
			t.Fatalf("the second clone ends in %s, want %s", got, want)
		}
	}
	one.Triaged("A")
	syncs(t, one, "")

	// On the remote, and in a clone that has fetched it by hand.
	empty(hub)
	syncs(t, two, problem.CannotRun)
	two.Git(two.Dir, "fetch", "--quiet", "origin", trace+":"+trace)
	notesAndAgrees()

	// Only a clone that has every event may go on from it.
	_, err := advance.Note(t.Context(), one.Store(), "A", "news")
	one.Must(err)
	syncs(t, one, "")
	empty(hub)
	syncs(t, two, problem.CannotRun)
	notesAndAgrees()

	empty(one.Dir)
	notesAndAgrees()

	// A loss of power leaves refs that are empty files.
	one.Write(filepath.Join(".git", trace), "")
	two.Write(".git/refs/flow/incoming/A", "")
	notesAndAgrees()
}

func TestAnotherClonesTaskTakesNoSlot(t *testing.T) {
	t.Parallel()
	one, two, _ := clones(t, "concurrency: 1")
	one.TaskIn("A", sm.Developing)
	syncs(t, one, "")
	syncs(t, two, "")
	two.TaskIn("B", sm.Developing)
	if two.Load("A").HoldsSlot() || !two.Load("B").HoldsSlot() {
		t.Error("the slot is not that of this clone's own task")
	}
}
