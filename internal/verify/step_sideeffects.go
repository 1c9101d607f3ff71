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
		if check.Judge != nil {
			waiting = slices.Insert(waiting, 0, check)
			continue
		}
		switch {
		case !r.fresh && t.Record.History.HasPassed(check.Kind, check.Name, r.change.Binding):
			check.Judge = passedAlready
		case r.trial:
			check.Skip = "it has side effects, so it runs only on the record"
		}
		approved = append(approved, r.withFrozenFiles(check))
	}
	return append(waiting, approved...)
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
