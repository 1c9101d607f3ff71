// Package ci is the pull-request check. The author of a pull request may have written its files and the whole ledger,
// so the config and the signers come from the base, the history from git, and the results from a run of package verify.
//
// It works in a temporary repository. The user's clone gains the objects that are fetched, and nothing else.
package ci

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
)

// Request is what a user asks of the check. Each string is as it was typed, and may be empty.
type Request struct {
	Base, Head, Task string
	Recorded         bool // the ledger's pass stands in for a run
	AllowNoTask      bool // work of no task gets hygiene alone
}

// check is one run of the command.
type check struct {
	request Request
	forge   forge
	result  *Result

	clone       *clone           // the user's
	pullRequest pullRequest      // as git has it
	project     *project.Project // the temporary one
	store       *task.Store      // of that project
}

// Check gives a pull request its verdict, and writes the job's summary. The result comes with the error of
// one that does not pass. That is of the kind Failed for whatever the pull request lacks.
func Check(ctx context.Context, world project.World, request Request) (*Result, error) {
	c := &check{request: request, forge: forgeOf(world.Env), result: newResult()}
	summary := c.forge.openSummary()
	err := c.run(ctx, forCodeUnderTest(world))
	result, err := c.conclude(world, err)
	if failed := summary.write(result.page(err)); failed != nil {
		world.Warn(failed.Error())
	}
	return result, err
}

func (c *check) run(ctx context.Context, world project.World) (err error) {
	c.clone, err = openClone(ctx, world, c.forge)
	if err != nil {
		return err
	}
	c.pullRequest, err = c.clone.findPullRequest(ctx, c.request)
	if err != nil {
		return err
	}
	c.result.Base, c.result.Head = c.pullRequest.base.Tip(), c.pullRequest.head

	remove, err := c.openTemporary(ctx)
	defer remove()
	if err != nil {
		return err
	}
	if err := c.pullRequest.readHistory(ctx, c.project.Main); err != nil {
		return err
	}
	id, err := c.findTask(ctx)
	if err != nil {
		return err
	}
	if id == "" {
		return c.judgeWithoutTask(ctx)
	}
	c.result.Task = id
	_, err = c.store.WithoutLock(ctx, id, func(t *task.Session) error { return c.judgeTask(ctx, t) })
	return err
}

func (c *check) judgeWithoutTask(ctx context.Context) (err error) {
	if !c.request.AllowNoTask {
		return problem.Failed.Errorf("the work belongs to no task: neither its branch nor a commit names an open one in the ledger").
			WithHint("If it has one, send the ledger with `flow sync`, and name the task in the commits or with --task.\n" +
				"With --allow-no-task, such work gets hygiene alone.")
	}
	c.result.notef("The work belongs to no task, so it got hygiene alone: no gate ran, and no review was asked for.")
	c.result.Report, err = verify.InspectCommit(ctx, c.project, c.pullRequest.fork, c.pullRequest.head)
	if err != nil {
		return err
	}
	if !c.result.Report.Passed() {
		return problem.Failed.Errorf("the diff does not pass hygiene")
	}
	return nil
}

func (c *check) judgeTask(ctx context.Context, t *task.Session) error {
	proposal, err := c.admit(ctx, t.Record)
	if err != nil {
		return err
	}
	judge := c.verifyAfresh
	if c.request.Recorded {
		judge = c.trustRecord
	}
	checks, err := judge(ctx, t, proposal)
	c.result.setChecks(checks)
	if err != nil {
		return err
	}
	c.result.evidence, err = verify.EvidenceOfProposal(ctx, t, proposal, checks)
	if err != nil {
		return err
	}
	decisive := ledger.Decisive(checks)
	if decisive == nil {
		return nil
	}
	verdict := t.ExplainCheck(decisive)
	if verdict.Kind == problem.Blocked { // nobody is here to ask
		verdict.Kind = problem.Failed
	}
	return verdict
}

func (c *check) verifyAfresh(ctx context.Context, t *task.Session, proposal verify.Proposal) ([]ledger.Check, error) {
	if err := c.consent(ctx, t); err != nil {
		return nil, err
	}
	if err := c.project.Main.SetRef(ctx, project.BranchOf(t.ID).Ref(), proposal.Head); err != nil {
		return nil, fmt.Errorf("make the task's branch: %w", err)
	}
	return verify.Outside(ctx, t, proposal)
}

// trustRecord returns the checks of the ledger's pass, if that is for the reviewed tree and the base's config.
func (c *check) trustRecord(ctx context.Context, t *task.Session, proposal verify.Proposal) ([]ledger.Check, error) {
	var pass *verify.Pass
	if last := t.Record.History.LastRun(proposal.Binding); last != nil && ledger.Decisive(last.Detail.Run().Checks) == nil {
		pass = passBefore(t.Record, proposal.Binding, "")
	}
	if pass == nil || pass.Detail.Binding != proposal.Binding {
		return nil, problem.Failed.Errorf("%s: the ledger has no standing pass of this tree under the config of %s", t.ID, proposal.Base.Branch).
			WithHint("Leave --recorded out. Or bring the config up to date, and run: flow verify %s && flow sync", t.ID)
	}
	c.result.Recorded = true
	c.result.notef("No gate or check ran here: --recorded trusts the ledger's pass of %s on tree %s, which anyone who can push could have written.",
		pass.Time.UTC().Format("2006-01-02 15:04 MST"), git.Hash(proposal.Binding.Tree).Short())
	return verify.WithFreshHygiene(ctx, t, proposal, pass.Detail.Checks)
}
