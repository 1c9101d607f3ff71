package verify

import (
	"context"
	"fmt"
	"io"
	"slices"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/gate"
	"flow/internal/task"
	"flow/ledger"
)

// redStep repeats red first in an Outside run, which does not take the freeze's word that the new checks fail on the base.
var redStep = step{name: "red-first", kind: ledger.BuiltInCheck, occasional: true, plan: planRed, findings: redFindings}

const greenRemedy = `Give the requirement a command that only the work can make pass, or set its "kind" to "keep".`

func planRed(_ context.Context, r *run) []gate.Step {
	if !r.outside || len(r.change.Terms.ProvableChecks()) == 0 {
		return nil
	}
	return judgedBy(func(ctx context.Context, log io.Writer) (gate.Result, error) {
		result, err := r.judgeRed(ctx, log)
		result.Runs = r.trees.takeRuns()
		return result, err
	})
}

// judgeRed runs the new checks on the base, and notes for the later steps why each fails there.
func (r *run) judgeRed(ctx context.Context, log io.Writer) (gate.Result, error) {
	t, requirements := r.session, r.change.Terms.ProvableChecks()
	tree, err := t.Project.TreeOf(ctx, r.change.Fork)
	if err != nil {
		return gate.Result{}, err
	}
	result, red := gate.Result{Status: ledger.Passed}, 0
	for _, requirement := range requirements {
		check, err := r.trees.run(ctx, variant{tree: tree, parent: r.change.Fork}, commandCheck(t.Project.Config, requirement, ledger.BaselineCheck))
		if err != nil {
			return gate.Result{}, err
		}
		switch check.Status {
		case ledger.Failed:
			red++
			at := slices.IndexFunc(t.Record.Requirements, func(frozen ledger.Requirement) bool { return frozen.ID == string(requirement.ID) })
			t.Record.Requirements[at].Red = check.Cause
		case ledger.Passed:
			finding := greenOnBase(t.Record, requirement)
			result.Findings = append(result.Findings, finding)
			fmt.Fprintln(log, finding)
		}
	}
	result.Summary = fmt.Sprintf("%d of %d new checks fail on the base", red, len(requirements))
	if red < len(requirements) {
		result.Status = ledger.NotShown
	}
	if open := slices.IndexFunc(result.Findings, func(finding ledger.Finding) bool { return !finding.Waived }); open >= 0 {
		finding := result.Findings[open]
		result.Status, result.Summary = ledger.Failed, finding.Rule+": "+finding.Message
		result.NextAction = remedyOrWaiver(t.ID, greenRemedy, finding.Fingerprint)
	}
	return result, nil
}

// greenOnBase returns the finding for a new check that passes without the work. Its waiver holds as long as the contract does.
func greenOnBase(record *ledger.Record, requirement contract.Check) ledger.Finding {
	message := fmt.Sprintf("the new check of %s passes on the base, so it proves nothing of the work", requirement.ID)
	finding := gate.NewFinding("green-on-base", hygiene.Error, "", message, string(requirement.ID), string(record.ContractSHA))
	finding.Waived = record.History.Waiver(finding.Fingerprint) != nil
	return finding
}

func redFindings(_ context.Context, t *task.Session, change Change) ([]ledger.Finding, error) {
	var findings []ledger.Finding
	for _, requirement := range change.Terms.ProvableChecks() {
		findings = append(findings, greenOnBase(t.Record, requirement))
	}
	return findings, nil
}
