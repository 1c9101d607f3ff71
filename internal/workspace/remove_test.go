package workspace_test

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/git"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/internal/workspace"
	sm "flow/statemachine"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestRemoveLosesNoWork(t *testing.T) {
	t.Parallel()
	const work = "the work"
	tests := []struct {
		name                   string
		then                   func(r *projecttest.Repo, dir string) // what becomes of work.txt
		save                   bool
		hasWorktree, hasBranch bool
		keptIn                 string // a pattern for the ref that must hold the work
	}{
		{name: "uncommitted", hasWorktree: true, hasBranch: true},
		{name: "uncommitted and saved", save: true, keptIn: "refs/flow/saved/T-1"},
		{
			name: "only in the index", keptIn: "refs/flow/saved/T-1/staged-*",
			then: func(r *projecttest.Repo, dir string) {
				r.Git(dir, "add", "work.txt")
				r.Must(os.Remove(filepath.Join(dir, "work.txt")))
			},
		},
		{
			name: "only in an index with a conflict", save: true, hasBranch: true, keptIn: "refs/flow/saved/T-1/staged-*",
			then: func(r *projecttest.Repo, dir string) {
				r.Write(filepath.Join(dir, "both.txt"), "stashed\n")
				r.Git(dir, "add", "both.txt")
				r.Git(dir, "stash")
				r.Write(filepath.Join(dir, "both.txt"), "committed\n")
				r.Git(dir, "add", "both.txt")
				r.Git(dir, "commit", "--message", "Both")
				r.Git(dir, "-c", "alias.clash=!! git stash pop", "clash")
				r.Git(dir, "add", "work.txt")
				r.Must(os.Remove(filepath.Join(dir, "work.txt")))
			},
		},
		{
			name: "unmerged", hasBranch: true, keptIn: "refs/heads/flow/T-1",
			then: func(r *projecttest.Repo, dir string) { r.Commit(dir, "Work") },
		},
		{
			name: "merged", keptIn: "refs/heads/main",
			then: func(r *projecttest.Repo, dir string) {
				r.Commit(dir, "Work")
				r.Git(r.Dir, "merge", "flow/T-1")
			},
		},
		{
			name: "merged, but the base cannot be found", hasBranch: true, keptIn: "refs/heads/flow/T-1",
			then: func(r *projecttest.Repo, dir string) {
				r.Commit(dir, "Work")
				r.Git(r.Dir, "merge", "flow/T-1")
				r.Git(r.Dir, "branch", "--move", "main", "trunk")
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			r := projecttest.New(t, "")
			own := r.TaskIn("T-1", sm.Developing).Workspace
			r.Write(filepath.Join(own.Worktree, "work.txt"), work)
			if test.then != nil {
				test.then(r, own.Worktree)
			}
			tip := git.Hash(r.Git(r.Dir, "rev-parse", own.Branch))
			_, err := inSession(t, r, func(ctx context.Context, s *task.Session) (err error) {
				var saved git.Hash
				if test.save {
					saved, _, err = workspace.SaveUncommitted(ctx, s)
				}
				workspace.Remove(ctx, s, workspace.Removal{
					Workspace: own, Kept: cmp.Or(saved, tip), DeleteBranch: workspace.CanDeleteBranch(ctx, s.Project, tip),
				})
				return err
			})
			r.Must(err)

			hasBranch := r.Git(r.Dir, "branch", "--list", own.Branch) != ""
			if exists(own.Worktree) != test.hasWorktree || hasBranch != test.hasBranch {
				t.Fatalf("worktree %t, branch %t; warnings: %s", exists(own.Worktree), hasBranch, r.Warnings())
			}
			if test.hasWorktree {
				if !strings.Contains(r.Warnings(), "and its branch are kept") {
					t.Errorf("the warnings are %q", r.Warnings())
				}
				return
			}
			ref := r.Git(r.Dir, "for-each-ref", "--format=%(refname)", test.keptIn)
			if ref == "" || r.Git(r.Dir, "show", ref+":work.txt") != work {
				t.Errorf("%s does not hold the work", test.keptIn)
			}
		})
	}
}
