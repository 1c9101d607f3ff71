package verify

import (
	"context"
	"fmt"
	"io"
	"slices"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/task"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

// requirementsStep runs the contract's checks that have no side effects and are not held back.
var requirementsStep = step{plan: planRequirements}

func planRequirements(_ context.Context, r *run) []gate.Step {
	var checks []gate.Step
	for _, requirement := range r.change.Terms.Contract.Requirements {
		if !requirement.SideEffects && !requirement.HeldBack {
			check := r.withFrozenFiles(requirementCheck(r.session, requirement, r.change.Binding))
			check.Warnings = scriptChanges(requirement, r.change)
			if requirement.Gates { // a verdict says of each requirement whether it is met
				check.Skip = ""
				check.Judge = func(context.Context, io.Writer) (gate.Result, error) { return judgeByGates(r.results), nil }
			}
			checks = append(checks, check)
		}
	}
	if len(checks) > 0 {
		checks[0].Warnings = append(checks[0].Warnings, r.alteredCopyWarnings()...)
	}
	return checks
}

// commandCheck returns the check that runs a requirement's command in a scratch checkout, with its check files.
func commandCheck(settings *config.Config, requirement contract.Check, kind ledger.CheckKind) gate.Step {
	return gate.Step{
		Name: string(requirement.ID), Kind: kind, Command: requirement.Command, Timeout: settings.CheckTimeout,
		RunsTests: true, SideEffects: requirement.SideEffects, NeedsStack: requirement.Stack == nil || *requirement.Stack,
		Overlay: overlayOf(settings, requirement), HeldBack: requirement.HeldBack,
	}
}

// requirementCheck returns the check of a requirement. It runs no command if the requirement is manual
// or left to the gates, if its held-back check is waived, or if the command has side effects that nobody has approved.
func requirementCheck(t *task.Session, requirement contract.Check, binding ledger.Binding) gate.Step {
	check := commandCheck(t.Project.Config, requirement, ledger.RequirementCheck)
	switch {
	case requirement.Kind == contract.KindManual:
		check.Judge = func(_ context.Context, log io.Writer) (gate.Result, error) {
			return judgeAttestation(t.Record, requirement, binding, log)
		}
	case requirement.Gates:
		check.Skip = "the gates decide it"
	case isWaivedHeldBack(t.Record, requirement):
		check.Judge = func(context.Context, io.Writer) (gate.Result, error) { return judgeWaived(t.Record, requirement), nil }
	case awaitsApproval(t.Record, requirement):
		check.Judge = func(_ context.Context, log io.Writer) (gate.Result, error) {
			return askForApproval(t.ID, requirement, log)
		}
	}
	return check
}

// judgeByGates gives a requirement that has no check of its own the result of the gates that have run.
func judgeByGates(earlier []ledger.Check) gate.Result {
	gates := slices.DeleteFunc(slices.Clone(earlier), func(check ledger.Check) bool {
		return check.Kind != ledger.GateCheck || check.Status == ledger.Skipped
	})
	if len(gates) == 0 {
		return gate.Result{Status: ledger.NotShown, Summary: "no check was written for the task, and no gate covers its files"}
	}
	if red := ledger.Decisive(gates); red != nil {
		return gate.Result{Status: red.Status, Summary: "the gate " + red.Name + " did not pass"}
	}
	return gate.Result{Status: ledger.Passed, Summary: "by the gates alone: no check was written for the task"}
}

// judgeAttestation looks for a person's word on a manual requirement, given for this very tree and contract.
func judgeAttestation(
	record *ledger.Record, requirement contract.Check, binding ledger.Binding, log io.Writer,
) (gate.Result, error) {
	if given := record.History.Attestation(string(requirement.ID), binding); given != nil {
		_, err := fmt.Fprintln(log, given.Detail.Text)
		return gate.Result{Status: ledger.Passed, Summary: "attested by " + string(given.Actor)}, err
	}
	_, err := fmt.Fprintln(log, requirement.Statement)
	return gate.Result{
		Status: ledger.Waiting, Summary: "no person has attested it for this tree",
		NextAction: fmt.Sprintf("A person checks it and runs: flow attest %s %s --evidence TEXT",
			record.ID, text.ShellWord(string(requirement.ID))),
	}, err
}

// scriptChanges warns of each script that a requirement's command calls and that the task wrote or changed.
// The freeze did not hold such a check still, unless the script is a check file.
func scriptChanges(requirement contract.Check, change Change) []ledger.Finding {
	var findings []ledger.Finding
	scripts := testrun.Scripts(requirement.Command)
	for _, file := range change.Files {
		if file.After == nil || !slices.Contains(scripts, file.After.Path) || change.checkFileAt(file.After.Path) != nil {
			continue
		}
		verb := "changed"
		if file.Before == nil {
			verb = "wrote"
		}
		message := fmt.Sprintf("the task %s this script, which its own check %s calls", verb, requirement.ID)
		findings = append(findings, gate.NewFinding(
			"check-script", hygiene.Warning, file.After.Path, message, string(requirement.ID), string(file.After.Hash)))
	}
	return findings
}
