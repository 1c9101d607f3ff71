package ci

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/verify"
	"flow/ledger"
)

// lastReview returns the latest verdict on the newest version of the head that has one under the task's contract, or nil.
func (c *check) lastReview(record *ledger.Record) (version, *ledger.EventOf[ledger.ReviewResult]) {
	for _, one := range c.pullRequest.versions {
		if review := record.History.LastReview(c.bindingOf(record, one)); review != nil {
			return one, review
		}
	}
	return version{}, nil
}

func (c *check) bindingOf(record *ledger.Record, of version) ledger.Binding {
	return verify.BindingOf(c.project.Config, &record.Task, of.tree)
}

// requireReview returns what the task's review is bound to, if it passed, still stands, and is for this pull request.
func (c *check) requireReview(ctx context.Context, record *ledger.Record) (ledger.Binding, error) {
	pr := &c.pullRequest
	lacks := func(format string, args ...any) (ledger.Binding, error) {
		return ledger.Binding{}, problem.Failed.Errorf("%s: %s", record.ID, fmt.Sprintf(format, args...)).
			WithHint("In the task's worktree, run `flow verify %s` and `flow review %[1]s`. Then push the branch, and run: flow sync", record.ID)
	}
	reviewed, last := c.lastReview(record)
	if last == nil {
		tree := pr.versions[len(pr.versions)-1].tree
		if earlier := record.History.LastReviewPass; earlier != nil && earlier.Detail.Binding.Tree != string(tree) {
			return lacks("there is no review of tree %s: the files have changed since the review of tree %s, as by a later commit",
				tree.Short(), git.Hash(earlier.Detail.Binding.Tree).Short())
		}
		return lacks("there is no review of tree %s under this contract", tree.Short())
	}
	binding := c.bindingOf(record, reviewed)
	review := record.History.StandingReview(binding)
	switch {
	case review == nil:
		return lacks("the review of tree %s failed, or was withdrawn by a later objection", reviewed.tree.Short())
	case review.Actor.IsPerson():
	case review.Detail.Review == nil:
		return lacks("its review is by %s, which is neither a person nor the blind reviewer", review.Actor)
	case c.project.Config.Agents.Reviewer == nil:
		return lacks("its review is by a model, and the %s of %s names no reviewer", project.ConfigFile, pr.base.Branch)
	}
	if pass := passBefore(record, binding, review.ID); pass != nil {
		if err := c.requireSameChange(ctx, record.ID, reviewed, pass.Detail.GateRun); err != nil {
			return ledger.Binding{}, err
		}
	}

	c.result.Tree, c.result.ReviewedBy = reviewed.tree, review.Actor
	if !review.Actor.IsPerson() {
		c.result.notef("The review is a model's, which nobody signs: it is only as good as the machine that ran it.")
	}
	if reviewed.commit != pr.head {
		c.result.notef("%s is the clean merge of the reviewed commit %s with %s.", pr.head.Short(), reviewed.commit.Short(), pr.base.Branch)
	}
	return binding, nil
}

// passBefore returns the last pass of the gates on a tree and contract that comes before an event, or nil.
// An empty id stands for the end of the log.
func passBefore(record *ledger.Record, binding ledger.Binding, eventID string) (last *verify.Pass) {
	for i, event := range record.Events {
		if event.ID == eventID {
			break
		}
		if pass := ledger.As[ledger.VerifyPassed](&record.Events[i]); pass != nil && pass.Detail.Binding.SameWork(binding) {
			last = pass
		}
	}
	return last
}
