package ci

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/ledger"
)

// requireSameChange fails a reviewed tree whose diff from the base has more in it than the review was shown.
// A review names a tree, but what it reads is the diff from the commit on which the run before it began.
func (c *check) requireSameChange(ctx context.Context, id ledger.TaskID, reviewed version, run ledger.GateRun) error {
	p, base := c.project, c.pullRequest.base
	fork, err := base.ForkPoint(ctx, p.Main.Checkout, reviewed.commit)
	if err != nil {
		return err
	}
	seen := git.Hash(run.Base)
	if seen == fork {
		return nil
	}
	isShared, err := p.HasCommit(ctx, seen, fork)
	if err != nil {
		return err
	}
	if !isShared {
		if c.wasRewrittenAs(ctx, seen, fork) {
			return nil
		}
		return problem.Failed.Errorf("%s: its review began at commit %s, which the pull request does not share with %s, so it may have missed some of the work",
			id, seen.Short(), base.Branch).
			WithHint("Get that commit into %s first. Or have the work reviewed on the base as it is:\n"+
				"  flow review %s --fail --reason 'another base'\n  flow verify %[2]s && flow review %[2]s --pass", base.Branch, id)
	}
	if git.Hash(run.Commit) == reviewed.commit {
		return nil
	}
	undoes, err := c.undoes(ctx, reviewed.tree, seen, fork)
	if err != nil {
		return fmt.Errorf("compare the reviewed change with the pull request's: %w", err)
	}
	if undoes {
		return problem.Failed.Errorf("%s: tree %s was reviewed on an older base, and as it is offered now it undoes later work on %s",
			id, reviewed.tree.Short(), base.Branch).WithHint("Push the task's own branch, %s.", project.BranchOf(id))
	}
	return nil
}

// wasRewrittenAs reports whether a commit has the very files of another, as one does that a forge has squashed.
// The remote may have it still, for the pull request that it came in. In doubt, the answer is no.
func (c *check) wasRewrittenAs(ctx context.Context, commit, other git.Hash) bool {
	if !commit.IsFull() {
		return false
	}
	_, _ = c.clone.fetchByID(ctx, string(commit)) // the comparison fails if nobody has it
	changed, err := c.project.Main.Diff(ctx, commit, other)
	return err == nil && len(changed) == 0
}

// undoes reports whether a tree that was made on the commit seen lacks some of what fork has gained since.
func (c *check) undoes(ctx context.Context, tree, seen, fork git.Hash) (bool, error) {
	asReviewed, err := c.project.Main.Shelve(ctx, tree, "as reviewed\n", seen)
	if err != nil {
		return false, err
	}
	merged, err := c.project.Main.MergeTrees(ctx, fork, asReviewed)
	return merged.Tree != tree, err
}
