package verify

import (
	"context"
	"fmt"
	"io"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/gate"
	"flow/internal/task"
	"flow/ledger"
)

// heldStep runs the contract's held-back checks, in a scratch checkout with the held files laid over it.
var heldStep = step{plan: planHeld, findings: heldFindings}

func planHeld(_ context.Context, r *run) []gate.Step {
	var checks []gate.Step
	for _, requirement := range r.change.Terms.Contract.Requirements {
		if !requirement.HeldBack {
			continue
		}
		check := requirementCheck(r.session, requirement, r.change.Binding)
		if check.Judge == nil {
			check = withWaiver(r.session.Record, requirement, r.inScratch(check, r.ownFiles))
		}
		checks = append(checks, check)
	}
	return checks
}

// withWaiver gives a held-back check that does not pass a finding, since the fault may be the check's own.
func withWaiver(record *ledger.Record, requirement contract.Check, check gate.Step) gate.Step {
	judge := check.Judge
	check.Judge = func(ctx context.Context, log io.Writer) (gate.Result, error) {
		result, err := judge(ctx, log)
		if err != nil {
			return result, err
		}
		if result.Status == ledger.Passed || result.Status == ledger.NotShown {
			return result, nil
		}
		finding := unmetFinding(record, requirement)
		result.Findings = append(result.Findings, finding)
		result.NextAction += fmt.Sprintf("\nIf the check itself is wrong, a person reads it with `flow report %s` "+
			"and excuses it: flow waive %[1]s %s --reason REASON", record.ID, finding.Fingerprint)
		return result, nil
	}
	return check
}

// unmetFinding returns the finding for a held-back check that does not pass.
// Its waiver holds for as long as the contract and the check files do, whatever becomes of the work.
func unmetFinding(record *ledger.Record, requirement contract.Check) ledger.Finding {
	message := fmt.Sprintf("the held-back check of %s does not pass", requirement.ID)
	if requirement.Statement != "" {
		message += ": " + requirement.Statement
	}
	finding := gate.NewFinding("held-back", hygiene.Error, "", message, string(requirement.ID), string(record.ContractSHA))
	finding.Waived = record.History.Waiver(finding.Fingerprint) != nil
	return finding
}

func isWaivedHeldBack(record *ledger.Record, requirement contract.Check) bool {
	return requirement.HeldBack && unmetFinding(record, requirement).Waived
}

// judgeWaived stands in for a held-back check that a person has waived. That is no pass of it.
func judgeWaived(record *ledger.Record, requirement contract.Check) gate.Result {
	return gate.Result{
		Status: ledger.NotShown, Summary: "a person waived its held-back check",
		Findings: []ledger.Finding{unmetFinding(record, requirement)},
	}
}

func heldFindings(_ context.Context, t *task.Session, change Change) ([]ledger.Finding, error) {
	var findings []ledger.Finding
	for _, requirement := range change.Terms.Contract.Requirements {
		if requirement.HeldBack {
			findings = append(findings, unmetFinding(t.Record, requirement))
		}
	}
	return findings, nil
}
