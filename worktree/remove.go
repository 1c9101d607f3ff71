package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/git"
	"flow/internal/text"
)

// Shelve commits whatever the task's branch lacks (uncommitted files, or
// commits on a detached HEAD) and returns that commit, or "" if it lacks nothing.
func (w Worktree) Shelve(ctx context.Context, message string) (git.Hash, error) {
	if !w.Exists() {
		return "", nil
	}
	files, err := w.checkout.Snapshot(ctx, git.KeepObjects)
	if err != nil {
		return "", err
	}
	head, err := w.checkout.Resolve(ctx, git.Head)
	if err != nil {
		return "", err
	}
	if head == "" {
		return w.checkout.Shelve(ctx, files, message)
	}
	tip, err := w.main.Resolve(ctx, w.branch.Ref())
	if err != nil {
		return "", err
	}
	committed, err := w.checkout.TreeOf(ctx, head)
	if err != nil || head == tip && committed == files {
		return "", err
	}
	return w.checkout.Shelve(ctx, files, message, head)
}

// ShelveStaged commits the index, if that holds a version of some file that is
// neither in HEAD nor on disk. It returns that commit, or "".
func (w Worktree) ShelveStaged(ctx context.Context, message string) (git.Hash, error) {
	if !w.Exists() {
		return "", nil
	}
	head, err := w.checkout.Resolve(ctx, git.Head)
	if err != nil || head == "" {
		return "", err
	}
	staged, err := w.checkout.Staged(ctx)
	if err != nil || staged == "" {
		return "", err
	}
	added, err := w.checkout.Diff(ctx, head, staged)
	if err != nil || len(added) == 0 {
		return "", err
	}
	files, err := w.checkout.Snapshot(ctx, git.KeepObjects)
	if err != nil {
		return "", err
	}
	replaced, err := w.checkout.Diff(ctx, staged, files)
	if err != nil {
		return "", err
	}
	gone := map[git.Entry]bool{}
	for _, change := range replaced {
		if change.Before != nil {
			gone[*change.Before] = true
		}
	}
	if !slices.ContainsFunc(added, func(change git.Change) bool { return change.After != nil && gone[*change.After] }) {
		return "", nil
	}
	return w.checkout.Shelve(ctx, staged, message, head)
}

// KeptError is the reason why Remove leaves a checkout on purpose. After any other error, it is worth another try.
type KeptError string

func (e KeptError) Error() string { return string(e) }

func keptf(format string, args ...any) error { return KeptError(fmt.Sprintf(format, args...)) }

// doomedMark follows a checkout's name in that of its folder while that is being deleted. No task id holds a ~.
const doomedMark = "~removed"

// Remove deletes the checkout, provided that its files are exactly those of the commit kept, and that
// no work is in its submodules alone. The branch stays. It can be run again after a kill.
//
// Ignored files that cannot be had again move to the folder aside. It returns their paths, even with an error.
func (w Worktree) Remove(ctx context.Context, kept git.Hash, aside string) (setAside []string, err error) {
	record, err := w.record(ctx)
	if err != nil {
		return nil, err
	}
	dir := w.checkout.Dir
	if record != nil {
		if setAside, err = w.vacate(ctx, record, kept, aside); err != nil {
			return setAside, err
		}
		if err := w.drop(ctx, record); err != nil {
			return setAside, err
		}
	}
	if err := removeWithin(dir+doomedMark, dir+doomedMark); err != nil {
		return setAside, fmt.Errorf("delete what is left of it: %w", err)
	}
	_ = os.Remove(filepath.Dir(dir)) // goes only with its last worktree
	return setAside, nil
}

// vacate frees the checkout's path in one step, once nothing in it is needed: a folder that is half deleted would look like work.
func (w Worktree) vacate(ctx context.Context, record *git.Worktree, kept git.Hash, aside string) (setAside []string, err error) {
	dir := w.checkout.Dir
	if record.Locked && !record.Unfinished {
		return nil, keptf("it is locked; to lift that, run: git worktree unlock %s", text.ShellWord(dir))
	}
	if !w.Exists() {
		return nil, w.confirmModulesKept(ctx)
	}
	if err := w.confirmKept(ctx, kept); err != nil {
		return nil, err
	}
	if err := w.confirmModulesKept(ctx); err != nil {
		return nil, err
	}
	makeWritable(dir) // nothing moves out of a read-only folder
	if setAside, err = w.setAside(ctx, aside); err != nil {
		return setAside, err
	}
	if err := discard(dir + doomedMark); err != nil {
		return setAside, fmt.Errorf("delete what is left of an earlier one: %w", err)
	}
	return setAside, os.Rename(dir, dir+doomedMark)
}

// drop deletes the checkout and git's record of it, whatever they hold.
func (w Worktree) drop(ctx context.Context, record *git.Worktree) error {
	if err := w.release(ctx, record); err != nil {
		return err
	}
	return w.main.RemoveWorktree(ctx, w.checkout.Dir)
}

// release lifts flow's own lock, and never the user's.
func (w Worktree) release(ctx context.Context, record *git.Worktree) error {
	if !record.Unfinished {
		return nil
	}
	return w.main.UnlockWorktree(ctx, w.checkout.Dir)
}

func (w Worktree) confirmKept(ctx context.Context, kept git.Hash) error {
	files, err := w.checkout.Snapshot(ctx, git.KeepObjects)
	if err != nil {
		return err
	}
	if tree, err := w.checkout.TreeOf(ctx, kept); err != nil {
		return err
	} else if tree != files {
		return keptf("it holds changes that are not in %s", kept.Short())
	}
	nested, err := w.nested(ctx, files)
	if err != nil || len(nested) == 0 {
		return err
	}
	declared, err := w.checkout.DeclaredSubmodules(ctx)
	if err != nil {
		return err
	}
	for _, path := range nested {
		if !slices.Contains(declared, path) {
			return keptf("%s in it is a repository of its own, which may hold work", path)
		}
		if err := confirmClean(ctx, w.checkout.Inside(path)); err != nil {
			return err
		}
	}
	return nil
}

// confirmClean looks at a submodule's folder, and at those of its own submodules.
func confirmClean(ctx context.Context, submodule git.Checkout) (err error) {
	clean := isVacant(submodule.Dir)
	if clean {
		return nil
	}
	if submodule.Exists() {
		if clean, err = submodule.IsClean(ctx); err != nil {
			return err
		}
	}
	if !clean {
		return keptf("the submodule %s has uncommitted changes", submodule.Dir)
	}
	modules, err := submodule.Modules(ctx)
	for _, module := range modules {
		if err := confirmClean(ctx, submodule.Inside(module.Path)); err != nil {
			return err
		}
	}
	return err
}

// confirmModulesKept refuses if a submodule has a commit that neither a remote nor the main checkout has.
func (w Worktree) confirmModulesKept(ctx context.Context) error {
	checkedOut, err := checkedOutModules(ctx, w.checkout)
	if err != nil {
		return err
	}
	recorded, err := w.main.ModuleRepositories(ctx, w.checkout.Dir)
	repositories := slices.Concat(checkedOut, recorded)
	if err != nil || len(repositories) == 0 {
		return err
	}
	keepers, err := checkedOutModules(ctx, w.main)
	if err != nil {
		return err
	}
	for _, repository := range repositories {
		commits, err := repository.Unpushed(ctx)
		for _, keeper := range keepers {
			if err == nil && len(commits) > 0 {
				commits, err = keeper.Lacking(ctx, commits)
			}
		}
		if err != nil {
			return err
		}
		if len(commits) > 0 {
			return keptf("the commit %s exists only in its submodule %s; push what you need from there, then run: git worktree remove --force %s",
				commits[0].Short(), repository.Dir, text.ShellWord(w.checkout.Dir))
		}
	}
	return nil
}
