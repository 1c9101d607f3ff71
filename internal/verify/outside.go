package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"flow/internal/diff"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/report"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

// Proposal is a commit that is offered for a base, by somebody who may have written the task's whole record.
// So the caller finds all of this in git, or checks it.
type Proposal struct {
	Terms      terms.Terms
	Base       project.Base
	Fork, Head git.Hash
	// Binding names the tree that people have decided on: that of Head, or one that Head merges with the base.
	Binding ledger.Binding
}

// Outside runs the steps on a proposal, in a temporary project whose branch of the task is at the proposal's head.
// It takes people's decisions from the record, and reuses no result. It runs no check with side effects, and records no verdict.
func Outside(ctx context.Context, t *task.Session, proposal Proposal) ([]ledger.Check, error) {
	defer workspace.EndVisit(ctx, t)
	err := workspace.Visit(ctx, t)
	if failed, ok := errors.AsType[*workspace.SetupError](err); ok {
		return []ledger.Check{failed.Check}, err
	}
	if err != nil {
		return nil, err
	}
	work, err := currentWork(ctx, t, proposal.Terms)
	if err != nil {
		return nil, err
	}
	if err := requireUnchanged(ctx, t, proposal.Head, work.Tree); err != nil {
		return nil, err
	}
	change, err := proposal.changeOf(ctx, t.Project, work)
	if err != nil {
		return nil, err
	}
	// The event of the freeze has its own account of the requirements, and of how they fared on the base.
	freeze, err := proposal.Terms.Freeze()
	if err != nil {
		return nil, err
	}
	t.Record.Requirements, t.Record.History.CheckFiles = freeze.Requirements, freeze.CheckFiles
	report, err := (&run{session: t, change: change, fresh: true, outside: true}).runSteps(ctx)
	return report.Checks, err
}

// requireUnchanged fails a commit whose checkout has other files once it is set up.
func requireUnchanged(ctx context.Context, t *task.Session, head, setUp git.Hash) error {
	changed, err := t.Project.Main.Diff(ctx, head, setUp)
	if err != nil {
		return fmt.Errorf("list what the set-up changed: %w", err)
	}
	if len(changed) == 0 {
		return nil
	}
	return problem.Failed.Errorf("%s: a fresh checkout differs from the commit once it is set up, in %s", t.ID, text.List(changed.Paths())).
		WithHint("Commit what worktrees.setup writes there, or have git ignore it.")
}

func (p Proposal) changeOf(ctx context.Context, in *project.Project, work Work) (Change, error) {
	work.Binding = p.Binding
	return Change{Base: p.Base, Fork: p.Fork}.withWork(ctx, in.Main.Checkout, work)
}

// WithFreshHygiene returns the checks of a recorded pass, with hygiene judged again on a proposal. It runs no command.
// Commits can be added or reworded without changing the tree that the pass is bound to.
func WithFreshHygiene(ctx context.Context, t *task.Session, proposal Proposal, recorded []ledger.Check) ([]ledger.Check, error) {
	change, err := proposal.changeOf(ctx, t.Project, Work{Terms: proposal.Terms, Head: proposal.Head, Tree: proposal.Head})
	if err != nil {
		return nil, err
	}
	found, err := checkHygiene(ctx, t, change, nil)
	if err != nil {
		return nil, err
	}
	result := hygieneResult(t.ID, found)
	fresh := ledger.Check{
		Name: hygieneStep.nameBeside(t.Project.Config.Gates), Kind: hygieneStep.kind,
		Status: result.Status, Summary: result.Summary, NextAction: result.NextAction, Findings: result.Findings,
	}
	isHygiene := func(check ledger.Check) bool { return check.Kind == fresh.Kind && check.Name == fresh.Name }
	return append(slices.DeleteFunc(slices.Clone(recorded), isHygiene), fresh), nil
}

// EvidenceOfProposal is EvidenceOf for a reviewed proposal and the checks that judged it.
func EvidenceOfProposal(ctx context.Context, t *task.Session, proposal Proposal, checks []ledger.Check) (*report.Evidence, error) {
	tree, err := t.Project.TreeOf(ctx, proposal.Head)
	if err != nil {
		return nil, err
	}
	found, err := diff.Between(ctx, t.Project, t.Task(), proposal.Fork, tree)
	if err != nil {
		return nil, err
	}
	judged := ledger.GateRun{Binding: proposal.Binding, Base: string(proposal.Fork), Commit: string(proposal.Head), Checks: checks}
	work := report.Work{Change: describeChange(t.Project, t.Record, found), Binding: proposal.Binding, Run: &judged}
	return report.EvidenceOf(t.Record, work), nil
}
