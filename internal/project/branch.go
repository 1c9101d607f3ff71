package project

import (
	"context"
	"fmt"
	"slices"

	"flow/internal/git"
	"flow/ledger"
)

// TipOf returns the commit that a branch is at, or "" if there is no such branch.
func (p *Project) TipOf(ctx context.Context, branch git.Branch) (git.Hash, error) {
	tip, err := p.Main.Resolve(ctx, branch.Ref())
	if err != nil {
		return "", fmt.Errorf("resolve the branch %s: %w", branch, err)
	}
	return tip, nil
}

// StartingPoint returns the commit at which a task's branch leaves the base, or will once it is made.
func (p *Project) StartingPoint(ctx context.Context, id ledger.TaskID) (git.Hash, error) {
	base, err := p.Base(ctx)
	if err != nil {
		return "", err
	}
	tip, err := p.TipOf(ctx, BranchOf(id))
	if err != nil {
		return "", err
	}
	if tip == "" {
		return base.Tip(), nil
	}
	return base.ForkPoint(ctx, p.Main.Checkout, tip)
}

// TouchedFiles returns the paths of a task's committed, uncommitted and untracked changes, sorted.
func (p *Project) TouchedFiles(ctx context.Context, base Base, task *ledger.Task) ([]string, error) {
	tip, err := p.TipOf(ctx, git.Branch(task.Branch))
	if err != nil {
		return nil, err
	}
	if tip == "" {
		return nil, nil
	}
	fork, err := base.ForkPoint(ctx, p.Main.Checkout, tip)
	if err != nil {
		return nil, err
	}
	committed, err := p.Main.Diff(ctx, fork, tip)
	if err != nil {
		return nil, fmt.Errorf("list the committed changes: %w", err)
	}
	files := committed.Paths()
	if own := p.WorktreeOf(task); own.Exists() {
		uncommitted, err := own.Checkout().Uncommitted(ctx)
		if err != nil {
			return nil, fmt.Errorf("list the uncommitted changes: %w", err)
		}
		files = append(files, uncommitted...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// TreeOf returns the tree of a commit.
func (p *Project) TreeOf(ctx context.Context, commit git.Hash) (git.Hash, error) {
	tree, err := p.Main.TreeOf(ctx, commit)
	if err != nil {
		return "", fmt.Errorf("read the tree of %s: %w", commit.Short(), err)
	}
	return tree, nil
}

// HasCommit reports whether a recorded commit is in the history of any of the tips.
// It is false for one that git has pruned, or never had.
func (p *Project) HasCommit(ctx context.Context, recorded git.Hash, tips ...git.Hash) (bool, error) {
	commit, err := p.Main.Resolve(ctx, git.Ref(recorded))
	if err != nil {
		return false, fmt.Errorf("resolve the commit %s: %w", recorded.Short(), err)
	}
	if commit == "" {
		return false, nil
	}
	shared, err := p.Main.MergeBase(ctx, commit, tips...)
	if err != nil {
		return false, fmt.Errorf("look for the commit %s: %w", commit.Short(), err)
	}
	return shared == commit, nil
}
