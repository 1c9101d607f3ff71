package diff_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/diff"
	"flow/internal/handler/land"
	"flow/internal/projecttest"
	sm "flow/statemachine"
)

func listing(t *testing.T, r *projecttest.Repo) string {
	t.Helper()
	change, err := diff.Of(t.Context(), r.Project(), r.Load("T-1"))
	r.Must(err)
	var files []string
	for _, file := range change.Files {
		files = append(files, fmt.Sprintf("%s %s +%d -%d test=%t", file.Status, file.Path, file.Added, file.Deleted, file.Test))
	}
	return strings.Join(files, "\n")
}

func TestDiffHasAllOfTheWorkAndNoneOfTheBases(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Write("notes.txt", "one\n-- two\n")
	r.Write("old.txt", "moves\n")
	r.Commit(r.Dir, "Add files")
	dir := r.TaskIn("T-1", sm.Developing).Worktree
	r.Git(dir, "mv", "old.txt", "new.txt")
	r.Commit(dir, "T-1: Move")
	r.Write(filepath.Join(dir, "notes.txt"), "one\n++ three\n")
	r.Write(filepath.Join(dir, "tests/data.txt"), "a\nb")
	r.Write("theirs.txt", "x\n")
	r.Commit(r.Dir, "Go on")

	objects := r.Git(r.Dir, "count-objects")
	want := "renamed new.txt +0 -0 test=false\nmodified notes.txt +1 -1 test=false\nadded tests/data.txt +2 -0 test=true"
	if got := listing(t, r); got != want {
		t.Errorf("the change is\n%s\nwant\n%s", got, want)
	}
	if r.Git(r.Dir, "count-objects") != objects {
		t.Error("reading the change stored objects")
	}

	_, err := land.Abandon(t.Context(), r.Store(), "T-1", "not wanted")
	r.Must(err)
	if got := listing(t, r); got != want {
		t.Errorf("once abandoned, the change is\n%s", got)
	}
}

func TestDiffOutlastsTheMerge(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.TaskIn("T-1", sm.Committed)
	r.Git(r.Dir, "merge", record.Branch)
	const want = "added done.txt +1 -0 test=false"
	if got := listing(t, r); got != want {
		t.Errorf("once merged, the change is %q", got)
	}
	r.Advance("T-1", sm.Closed)
	if got := listing(t, r); got != want {
		t.Errorf("once closed, the change is %q", got)
	}
}
