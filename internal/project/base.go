package project

import (
	"context"
	"fmt"
	"slices"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/text"
)

// Base is the branch that tasks start from and are merged into, at one moment.
type Base struct {
	Branch git.Branch
	Tips   []git.Hash // its commit, then its upstream's if it has one
}

// Tip returns the base's own commit.
func (b Base) Tip() git.Hash { return b.Tips[0] }

// Base returns the project's base as it is now.
func (p *Project) Base(ctx context.Context) (Base, error) {
	return FindBase(ctx, p.Main, git.Branch(p.Config.Base))
}

// BaseBranch returns the name of the base, without looking whether it exists.
func (p *Project) BaseBranch(ctx context.Context) (git.Branch, error) {
	return branchOrDefault(ctx, p.Main, git.Branch(p.Config.Base))
}

func branchOrDefault(ctx context.Context, main *git.Repo, branch git.Branch) (git.Branch, error) {
	if branch != "" {
		return branch, nil
	}
	branch, err := main.DefaultBranch(ctx)
	if err != nil {
		return "", fmt.Errorf("find the default branch: %w", err)
	}
	return branch, nil
}

// FindBase returns a branch as a base. An empty name stands for the repository's default branch.
func FindBase(ctx context.Context, main *git.Repo, branch git.Branch) (Base, error) {
	branch, err := branchOrDefault(ctx, main, branch)
	if err != nil {
		return Base{}, err
	}
	if branch != "" {
		tips, err := main.Tips(ctx, branch)
		if err != nil {
			return Base{}, fmt.Errorf("resolve the base %s: %w", branch, err)
		}
		if len(tips) > 0 {
			return Base{Branch: branch, Tips: tips}, nil
		}
	}
	return Base{}, explainMissingBase(ctx, main, branch)
}

func explainMissingBase(ctx context.Context, main *git.Repo, branch git.Branch) error {
	head, err := main.Resolve(ctx, git.Head)
	switch {
	case err != nil:
		return fmt.Errorf("resolve HEAD: %w", err)
	case head == "":
		return problem.BadInput.Errorf("%s has no commits yet", main.Dir).
			WithHint("Tasks branch from a commit, so make the first one: git add -A && git commit")
	case branch == "":
		return problem.BadInput.Errorf("cannot tell which branch is the base: HEAD is detached").
			WithHint("Name it with `flow init --base BRANCH`, or as `base` in %s.", ConfigFile)
	}
	hint := fmt.Sprintf("Name an existing branch with `flow init --base`, or as `base` in %s.", ConfigFile)
	if remotes, _ := main.Remotes(ctx); slices.Contains(remotes, "origin") { // the hint can do without
		hint += "\nIf this clone has only some of the branches, run: git fetch origin " + text.ShellWord(string(branch+":"+branch))
	}
	return problem.BadInput.Errorf("the base branch %q does not exist", branch).WithHint("%s", hint)
}

// ForkPoint returns the commit that the diff of head is taken from. It is the
// newer of the merge bases with the branch and with its upstream, so that a
// rebase does not make colleagues' work look like the task's.
func (b Base) ForkPoint(ctx context.Context, repo git.Checkout, head git.Hash) (git.Hash, error) {
	fork, err := repo.MergeBase(ctx, head, b.Tips...)
	if err != nil {
		return "", fmt.Errorf("find where %s leaves %s: %w", head.Short(), b.Branch, err)
	}
	if fork == "" {
		return "", problem.CannotRun.Errorf("%s shares no history with %s", head.Short(), b.Branch).
			WithHint("In a shallow clone, run: git fetch --unshallow")
	}
	return fork, nil
}

// Lead returns the commit that an update of head brings in, and how many commits of it head lacks.
// That is the upstream's, as last fetched, if the branch has merely yet to be pulled.
func (b Base) Lead(ctx context.Context, repo git.Checkout, head git.Hash) (tip git.Hash, lacking int, err error) {
	tip = b.Tip()
	if upstream := b.Tips[len(b.Tips)-1]; upstream != tip {
		shared, err := repo.MergeBase(ctx, tip, upstream)
		if err != nil {
			return "", 0, fmt.Errorf("compare %s with its upstream: %w", b.Branch, err)
		}
		if shared == tip {
			tip = upstream
		}
	}
	lacking, err = repo.CountCommits(ctx, tip, head)
	if err != nil {
		return "", 0, fmt.Errorf("count the commits of %s: %w", b.Branch, err)
	}
	return tip, lacking, nil
}

// FateOf returns what became of a commit's work in the base or its upstream.
// A tip that is behind the other has no say, since it may predate a revert.
func (b Base) FateOf(ctx context.Context, main *git.Repo, commit git.Hash) (git.Fate, error) {
	tips := slices.Compact(slices.Clone(b.Tips))
	if len(tips) > 1 {
		shared, err := main.MergeBase(ctx, tips[0], tips[1])
		if err != nil {
			return git.Unmerged, fmt.Errorf("compare %s with its upstream: %w", b.Branch, err)
		}
		tips = slices.DeleteFunc(tips, func(tip git.Hash) bool { return tip == shared })
	}
	greatest := git.Unmerged
	for _, tip := range tips {
		fate, err := main.FateOf(ctx, tip, commit)
		if err != nil {
			return git.Unmerged, fmt.Errorf("look for %s in %s: %w", commit.Short(), b.Branch, err)
		}
		greatest = max(greatest, fate)
	}
	return greatest, nil
}

// HasMerged reports whether the base took in all the work of a recorded commit, and has not reverted it.
// It is false for an empty commit, and for one that git has pruned.
func (b Base) HasMerged(ctx context.Context, main *git.Repo, recorded string) (bool, error) {
	if recorded == "" {
		return false, nil
	}
	commit, err := main.Resolve(ctx, git.Ref(recorded))
	if err != nil {
		return false, fmt.Errorf("resolve the commit %s: %w", recorded, err)
	}
	if commit == "" {
		return false, nil
	}
	fate, err := b.FateOf(ctx, main, commit)
	return fate.IsMerged(), err
}
