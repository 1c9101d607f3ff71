package verify

import (
	"slices"

	"flow/contract"
	"flow/ledger"
)

// repairsTests reports whether a new check passes on the old code because the task only repairs tests that were red.
// A task that changes what they expect has not repaired them, unless its spec lists them: the code may be at fault.
func (p *proof) repairsTests(requirement contract.Check) bool {
	at := slices.IndexFunc(p.record.Requirements, func(frozen ledger.Requirement) bool { return frozen.ID == string(requirement.ID) })
	if at < 0 || len(requirement.Files) > 0 || len(p.editedTests()) < len(p.change.Files) || p.changesExpectations {
		return false
	}
	addsFiles := slices.ContainsFunc(p.edits, func(edit testEdit) bool { return edit.Before == nil })
	red := p.record.Requirements[at].Red
	return red == ledger.FailedAssertion || red == ledger.LoadError && !addsFiles
}

// changesExpectations reports whether hygiene has found that a test expects something else, without an excuse.
func (r *run) changesExpectations() bool {
	isChange := func(finding ledger.Finding) bool { return finding.Rule == "expectation-changed" && !finding.Waived }
	return slices.ContainsFunc(r.results, func(check ledger.Check) bool { return slices.ContainsFunc(check.Findings, isChange) })
}
