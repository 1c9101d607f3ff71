// Package worktree gives each task a branch and a checkout of its own. It never
// deletes work that git does not hold.
//
// A [Worktree] holds somebody's work. A [Scratch] is a checkout that holds none,
// for running commands at another commit.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/text"
)

// Worktree is a task's checkout, whether or not it exists yet.
type Worktree struct {
	main     git.Checkout
	checkout git.Checkout
	branch   git.Branch
}

// Hash is the id of a commit or a tree.
type Hash = git.Hash

// Open returns the worktree that has, or will have, branch checked out in dir. The repository is the one around the
// folder repository. Nothing is created until Ensure.
func Open(ctx context.Context, repository, dir, branch string) (Worktree, error) {
	repo, err := git.Open(ctx, repository, os.Environ())
	if err != nil {
		return Worktree{}, fmt.Errorf("open %s: %w", repository, err)
	}
	main, err := repo.Main(ctx)
	if err != nil {
		return Worktree{}, fmt.Errorf("find the main checkout of %s: %w", repository, err)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return Worktree{}, fmt.Errorf("resolve %s: %w", dir, err)
	}
	return Of(main.Checkout, git.Physical(absolute), git.Branch(branch)), nil
}

// Of is Open for a caller that has the main checkout already, and a dir with no symbolic link in its path.
func Of(main git.Checkout, dir string, branch git.Branch) Worktree {
	return Worktree{main: main, checkout: main.At(dir), branch: branch}
}

// Root returns the folder for a repository's worktrees. The pattern may hold
// {repo} and start with ~/, and is taken from the main checkout.
func Root(mainDir, pattern, home string) string {
	root := filepath.FromSlash(strings.ReplaceAll(pattern, "{repo}", filepath.Base(mainDir)))
	if rest, ok := strings.CutPrefix(root, "~"+string(filepath.Separator)); ok {
		root = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(root) {
		root = filepath.Join(mainDir, root)
	}
	return git.Physical(filepath.Clean(root))
}

// Checkout gives access to the worktree's files and history.
func (w Worktree) Checkout() git.Checkout { return w.checkout }

// Exists reports whether the checkout is on disk.
func (w Worktree) Exists() bool { return w.checkout.Exists() }

// Ensure creates whatever is missing: the branch, at start, and the checkout or the rest of it.
func (w Worktree) Ensure(ctx context.Context, start git.Hash) error {
	record, err := w.record(ctx)
	switch {
	case err != nil || record != nil && w.Exists() && !record.Unfinished:
		return err
	case (record == nil || !w.Exists()) && !isVacant(w.checkout.Dir):
		return problem.CannotRun.Errorf("%s holds files, and is no worktree of this repository", w.checkout.Dir).
			WithHint("Move that folder away, or run `git worktree repair` if the repository has moved.")
	}
	tip, err := w.main.Resolve(ctx, w.branch.Ref())
	if err == nil && tip == "" {
		err = w.main.MoveRef(ctx, w.branch.Ref(), "", start)
	}
	switch {
	case err != nil:
		return err
	case record == nil:
		return w.main.AddWorktree(ctx, w.checkout.Dir, w.branch)
	case w.Exists():
		return w.main.FinishWorktree(ctx, w.checkout.Dir, w.branch)
	}
	return w.rebuild(ctx, record)
}

// rebuild replaces a checkout that was deleted by hand. Git's record of it is
// kept if it holds the repositories of submodules, and so perhaps their commits.
func (w Worktree) rebuild(ctx context.Context, record *git.Worktree) error {
	dir := w.checkout.Dir
	repositories, err := w.main.ModuleRepositories(ctx, dir)
	if err != nil {
		return err
	}
	if len(repositories) == 0 {
		_ = os.Remove(dir)
		if err := w.drop(ctx, record); err != nil {
			return err
		}
		return w.main.AddWorktree(ctx, dir, w.branch)
	}
	if err := w.release(ctx, record); err != nil {
		return err
	}
	if err := w.main.ReviveWorktree(ctx, dir, stampName); err != nil {
		return err
	}
	return w.main.FinishWorktree(ctx, dir, w.branch)
}

// record returns what git knows of the checkout, or nil.
func (w Worktree) record(ctx context.Context) (*git.Worktree, error) {
	all, err := w.main.Worktrees(ctx)
	if i := slices.IndexFunc(all, func(other git.Worktree) bool { return other.Dir == w.checkout.Dir }); i >= 0 {
		return &all[i], err
	}
	return nil, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isVacant(dir string) bool {
	entries, err := os.ReadDir(dir)
	return errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0
}

// Head returns the commit that is checked out. It refuses a checkout that has left its branch.
func (w Worktree) Head(ctx context.Context) (git.Hash, error) {
	if !w.checkout.IsSurelyOn(w.branch) {
		if err := w.Reachable(); err != nil {
			return "", err
		}
		if current, err := w.checkout.CurrentBranch(ctx); err != nil {
			return "", err
		} else if current != w.branch {
			return "", w.switchedTo(current)
		}
	}
	head, err := w.checkout.Resolve(ctx, git.Head)
	if err == nil && head == "" {
		err = fmt.Errorf("the branch %s of %s was deleted", w.branch, w.checkout.Dir)
	}
	return head, err
}

// switchedTo returns the refusal of a checkout that is on another branch, or on none if current is empty.
func (w Worktree) switchedTo(current git.Branch) error {
	dir := w.checkout.Dir
	hint := fmt.Sprintf("Finish any rebase there, or run: git -C %s switch %s", text.ShellWord(dir), w.branch)
	if current == "" {
		return unsettled(fmt.Sprintf("%s has a detached HEAD instead of the branch %s", dir, w.branch), hint)
	}
	return unsettled(fmt.Sprintf("%s is on the branch %s instead of %s", dir, current, w.branch), hint)
}

// Reachable refuses a checkout that has lost its link to the repository.
func (w Worktree) Reachable() error {
	if !w.checkout.IsCutOff() {
		return nil
	}
	return unsettled(
		w.checkout.Dir+" is cut off from its repository, which may have been moved",
		"Run: git -C "+text.ShellWord(w.main.Dir)+" worktree repair "+text.ShellWord(w.checkout.Dir),
	)
}
