package verify

import (
	"context"
	"fmt"
	"io"
	"slices"

	"flow/contract"
	"flow/internal/gate"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// sideEffectsStep runs the contract's checks that have side effects.
// It comes last, so that they run only on work that has passed all else.
var sideEffectsStep = step{plan: planSideEffects}

// planSideEffects puts the checks that wait for a person first, so that none runs while another waits.
func planSideEffects(_ context.Context, r *run) []gate.Step {
	t := r.session
	var waiting, approved []gate.Step
	for _, requirement := range r.change.Terms.Contract.Requirements {
		if !requirement.SideEffects {
			continue
		}
		check := requirementCheck(t, requirement, r.change.Binding)
		check.Warnings = scriptChanges(requirement, r.change)
		if r.outside {
			check.Judge = func(context.Context, io.Writer) (gate.Result, error) { return r.judgeByRecord(requirement), nil }
		}
		if check.Judge != nil {
			waiting = slices.Insert(waiting, 0, check)
			continue
		}
		last := t.Record.History.LastSideEffect(check.Name, r.change.Binding.Tree)
		switch {
		case r.passStands(check, last):
			check.Judge = passedAlready
		case r.trial:
			check.Skip = "it has side effects, so it runs only on the record"
		case last != nil && !last.ApprovedAgain:
			check.Judge = func(_ context.Context, log io.Writer) (gate.Result, error) {
				return askToRepeat(t.ID, requirement, log)
			}
			waiting = append(waiting, check)
			continue
		default:
			check.Before = func(ctx context.Context) error { return r.recordStart(ctx, requirement) }
		}
		approved = append(approved, r.withFrozenFiles(check))
	}
	return append(waiting, approved...)
}

// passStands reports whether a check's earlier pass on this work answers for it. last is its latest start, if any.
// A fresh run sets the pass aside only if a person has approved the check again.
func (r *run) passStands(check gate.Step, last *ledger.SideEffect) bool {
	if last != nil && (!last.Passed || r.fresh && last.ApprovedAgain) {
		return false
	}
	return r.session.Record.History.HasPassed(check.Kind, check.Name, r.change.Binding)
}

// recordStart records that a check is about to run, unless the run has been interrupted.
func (r *run) recordStart(ctx context.Context, requirement contract.Check) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t := r.session
	started := ledger.SideEffectStarted{Requirement: string(requirement.ID), Binding: r.change.Binding}
	summary := fmt.Sprintf("%s on tree %s", requirement.ID, r.change.Tree.Short())
	return t.Append(ctx, t.DecisionOf(sm.Verifier, summary, started))
}

// judgeByRecord stands in for a check in a run that may have no side effects. The record's pass is no pass of this run.
func (r *run) judgeByRecord(requirement contract.Check) gate.Result {
	history := &r.session.Record.History
	approved := history.IsApprovedAnywhere(terms.ApprovalOf(requirement))
	if approved && history.HasPassed(ledger.RequirementCheck, string(requirement.ID), r.change.Binding) {
		return gate.Result{Status: ledger.NotShown, Summary: "it has side effects, so it was not run; only the ledger says that it passed on this tree"}
	}
	return gate.Result{
		Status: ledger.Waiting, Summary: "it has side effects, and the ledger has no approved pass of it on this tree",
		NextAction: fmt.Sprintf("A person runs `flow approve %s %s`, and then: flow verify %[1]s", r.session.ID, text.ShellWord(string(requirement.ID))),
	}
}

func passedAlready(context.Context, io.Writer) (gate.Result, error) {
	return gate.Result{Status: ledger.Passed, Summary: "it has side effects, and passed on this tree already"}, nil
}

func awaitsApproval(record *ledger.Record, requirement contract.Check) bool {
	return requirement.SideEffects && !record.History.IsApproved(terms.ApprovalOf(requirement))
}

func askForApproval(id ledger.TaskID, requirement contract.Check, log io.Writer) (gate.Result, error) {
	_, err := fmt.Fprintln(log, requirement.Command)
	return gate.Result{
		Status: ledger.Waiting, Summary: "it has side effects, and no person has approved this command",
		NextAction: fmt.Sprintf("A person reads the command and runs: flow approve %s %s",
			id, text.ShellWord(string(requirement.ID))),
	}, err
}

func askToRepeat(id ledger.TaskID, requirement contract.Check, log io.Writer) (gate.Result, error) {
	result, err := askForApproval(id, requirement, log)
	result.Summary = "it has side effects, and was started on this tree before"
	result.NextAction = fmt.Sprintf("A person finds out what that run did. To let it run once more: flow approve %s %s",
		id, text.ShellWord(string(requirement.ID)))
	return result, err
}
