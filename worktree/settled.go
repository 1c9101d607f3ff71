package worktree

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/text"
)

// IsUnsettled reports whether err refuses a checkout for its state, such as an unfinished merge or another branch.
// Such a refusal says nothing of the work in the checkout.
func IsUnsettled(err error) bool {
	_, ok := errors.AsType[unsettledError](err)
	return ok
}

type unsettledError struct{ refusal *problem.Error }

func (e unsettledError) Error() string { return e.refusal.Error() }

func (e unsettledError) Unwrap() error { return e.refusal }

func unsettled(message, hint string) error {
	return unsettledError{&problem.Error{Kind: problem.Refused, Message: message, Hint: hint}}
}

// Snapshot returns the tree of the worktree's files. It refuses while a verdict on that tree would mislead.
func (w Worktree) Snapshot(ctx context.Context) (git.Hash, error) {
	var tree git.Hash
	var nested []string
	err := git.Together(
		func() error { return w.refuseMerging(ctx) },
		func() (err error) {
			if tree, err = w.checkout.Snapshot(ctx, git.KeepObjects); err == nil {
				nested, err = w.nested(ctx, tree)
			}
			return err
		},
	)
	if err != nil {
		return "", err
	} else if len(nested) == 0 {
		return tree, nil
	}
	declared, err := w.checkout.DeclaredSubmodules(ctx)
	if err != nil {
		return "", err
	}
	for _, path := range nested {
		dir := filepath.Join(w.checkout.Dir, path)
		if !slices.Contains(declared, path) {
			return "", unsettled(
				dir+" is a repository of its own, so its files would not be committed",
				"Add it as a submodule, ignore it, or remove its .git folder.",
			)
		}
		if clean, err := w.checkout.At(dir).IsClean(ctx); err != nil {
			return "", err
		} else if !clean {
			return "", unsettled(
				"the submodule "+dir+" has uncommitted changes, which no verdict can be bound to",
				"Commit them in the submodule, or undo them.",
			)
		}
	}
	return tree, nil
}

func (w Worktree) refuseMerging(ctx context.Context) error {
	if merging, err := w.checkout.IsMerging(ctx); err != nil || !merging {
		return err
	}
	return unsettled(
		"a merge is unfinished in "+w.checkout.Dir,
		"Resolve any conflicts and commit the merge, or abort it.",
	)
}

// nested returns the repositories that are checked out inside the worktree. A
// tree holds only the commit id of each, and none of its files.
func (w Worktree) nested(ctx context.Context, tree git.Hash) ([]string, error) {
	paths, err := w.checkout.Submodules(ctx, tree)
	return slices.DeleteFunc(paths, func(path string) bool { return isVacant(filepath.Join(w.checkout.Dir, path)) }), err
}

// RefuseHiddenEdits refuses a worktree with an edit that somebody has told git to overlook.
// The gates would run on it, and it must not be committed.
func (w Worktree) RefuseHiddenEdits(ctx context.Context) error {
	files, err := w.checkout.HiddenEdits(ctx)
	if err != nil {
		return fmt.Errorf("look for edits that git overlooks: %w", err)
	}
	if len(files) == 0 {
		return nil
	}
	update := "git -C " + text.ShellWord(w.checkout.Dir) + " update-index"
	return unsettled(
		fmt.Sprintf("%s has edits that are hidden from git, which the gates would see and no commit should hold: %s",
			w.checkout.Dir, text.List(files)),
		"Nothing was changed. If an edit is yours alone, undo it, and keep that setting in an ignored file.\n"+
			"If it is part of the work, run: "+update+" --no-skip-worktree FILE && "+update+" --no-assume-unchanged FILE",
	)
}
