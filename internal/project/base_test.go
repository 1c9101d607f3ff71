package project_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/projecttest"
	sm "flow/statemachine"
)

func commitFile(r *projecttest.Repo, dir, name string) git.Hash {
	r.Write(filepath.Join(dir, name), name+"\n")
	r.Commit(dir, "Add "+name)
	return git.Hash(r.Git(dir, "rev-parse", "HEAD"))
}

func TestHasMergedFollowsTheBase(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	p := r.Project()
	expect := func(when, commit string, want bool) {
		t.Helper()
		base, err := p.Base(t.Context())
		r.Must(err)
		got, err := base.HasMerged(t.Context(), p.Main, commit)
		r.Must(err)
		if got != want {
			t.Errorf("%s: merged is %t", when, got)
		}
	}
	r.Git(r.Dir, "switch", "--create", "work")
	work := string(commitFile(r, r.Dir, "work.txt"))
	r.Git(r.Dir, "switch", "main")
	expect("no commit", "", false)
	expect("a pruned commit", strings.Repeat("1", len(work)), false)
	expect("before the merge", work, false)

	r.Git(r.Dir, "merge", "--squash", "work")
	r.Commit(r.Dir, "Squash")
	expect("squashed", work, true)

	r.Git(r.Dir, "branch", "upstream")
	r.Git(r.Dir, "branch", "--set-upstream-to", "upstream")
	r.Git(r.Dir, "revert", "--no-edit", "HEAD")
	expect("reverted, with an upstream that is behind", work, false)
}

func TestForkPointLeavesOutTheUpstreamsWork(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Git(r.Dir, "switch", "--create", "upstream")
	colleagues := commitFile(r, r.Dir, "theirs.txt")
	r.Git(r.Dir, "branch", "--set-upstream-to", "upstream", "main")
	r.Git(r.Dir, "switch", "--create", "flow/T-1")
	commitFile(r, r.Dir, "ours.txt")

	if got, err := r.Project().StartingPoint(t.Context(), "T-1"); got != colleagues {
		t.Errorf("got %q, %v; want %s", got, err, colleagues)
	}
}

func TestAMissingBaseIsBadInput(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t, "").Project()
	_, err := project.FindBase(t.Context(), p.Main, "trunk")
	if projecttest.KindOf(err) != problem.BadInput || !strings.Contains(err.Error(), `"trunk" does not exist`) {
		t.Errorf("got %v", err)
	}
}

func TestTouchedFilesAreTheTasksOwn(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.TaskIn("T-1", sm.Developing)
	commitFile(r, r.Dir, "on-the-base.txt")
	commitFile(r, record.Worktree, "twice.txt")
	commitFile(r, record.Worktree, "committed.txt")
	r.Write(filepath.Join(record.Worktree, "twice.txt"), "again\n")
	r.Write(filepath.Join(record.Worktree, "new.txt"), "new\n")

	p := r.Project()
	base, err := p.Base(t.Context())
	r.Must(err)
	got, err := p.TouchedFiles(t.Context(), base, &record.Task)
	if want := []string{"committed.txt", "new.txt", "twice.txt"}; !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
