package verify

import (
	"context"
	"fmt"
	"slices"

	"flow/contract"
	"flow/internal/gate"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

const redTestRemedy = "If the code was at fault, put the test back and make the code meet it. " +
	`If the test was, ask a person to list it under "## Test changes" in the spec.`

// checksOfRedTests returns the new checks that were red by tests which the base has already.
func (p *proof) checksOfRedTests() []contract.Check {
	addsFiles := slices.ContainsFunc(p.edits, func(edit testEdit) bool { return edit.Before == nil })
	return slices.DeleteFunc(p.change.Terms.ProvableChecks(), func(requirement contract.Check) bool {
		wasRed := slices.ContainsFunc(p.record.Requirements, func(frozen ledger.Requirement) bool {
			return frozen.ID == string(requirement.ID) && (frozen.Red == ledger.FailedAssertion || frozen.Red == ledger.LoadError && !addsFiles)
		})
		return !wasRed || len(requirement.Files) > 0
	})
}

// redTestsOnNewCode finds a new check that has turned green by a change to the very tests by which it was red.
// Tests that crashed, and expect what they did, have been repaired. Of any other, no run can tell whether it or the
// code was at fault, so a person decides.
func (p *proof) redTestsOnNewCode(ctx context.Context) error {
	if len(p.unexcusedEdits()) == 0 {
		return nil
	}
	for _, requirement := range p.checksOfRedTests() {
		isRewritten, err := p.rewritesRedTests(ctx, requirement)
		if err != nil {
			return err
		}
		if isRewritten {
			p.addFinding(p.rewrittenRedTest(requirement), redTestRemedy)
		}
	}
	if p.result.Status == ledger.Failed {
		p.result.Status = ledger.Waiting
	}
	return nil
}

func (p *proof) rewritesRedTests(ctx context.Context, requirement contract.Check) (bool, error) {
	tree, err := p.rolledBackTree(ctx, wholeRollback)
	if err != nil {
		return false, err
	}
	p.logf("Running %s with the old tests on the new code", requirement.ID)
	check, err := p.runCheck(ctx, variant{tree: tree, parent: p.change.Head}, commandCheck(p.settings, requirement, ledger.BaselineCheck))
	if err != nil || check.Status == ledger.Passed || check.Cause == ledger.NoSuchTest {
		return false, err
	}
	output, err := p.trees.outer.OutputOf(check)
	if err != nil {
		return false, err
	}
	if crashed := check.Cause == ledger.LoadError || testrun.OnlyCrashed(output); crashed && !p.changesExpectations {
		return false, nil
	}
	if !requirement.HeldBack {
		p.logOutput(check)
	}
	return true, nil
}

// rewrittenRedTest returns the finding for a requirement whose check is still red with the old tests.
func (p *proof) rewrittenRedTest(requirement contract.Check) ledger.Finding {
	edits := p.unexcusedEdits()
	message := fmt.Sprintf("%s was red by the base's tests, and passes only with the changes to %s", requirement.ID, text.List(pathsOf(edits)))
	content := append(contentOf(edits), string(requirement.ID), requirement.Command)
	return gate.NewFinding("red-test-rewritten", p.settings.Proof, "", message, content...)
}

// repairsTests reports whether a new check passes on the old code because the task only repairs tests that were red.
func (p *proof) repairsTests(requirement contract.Check) bool {
	isIt := func(other contract.Check) bool { return other.ID == requirement.ID }
	return len(p.editedTests()) == len(p.change.Files) && slices.ContainsFunc(p.checksOfRedTests(), isIt)
}

// changesExpectations reports whether hygiene has found that a test expects something else, without an excuse.
func (r *run) changesExpectations() bool {
	isChange := func(finding ledger.Finding) bool { return finding.Rule == "expectation-changed" && !finding.Waived }
	return slices.ContainsFunc(r.results, func(check ledger.Check) bool { return slices.ContainsFunc(check.Findings, isChange) })
}
