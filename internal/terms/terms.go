// Package terms holds what a task is held to: its spec, its contract and its check files.
// It reads them before and after the freeze, notices when frozen ones have changed,
// and knows which of them a person has approved.
package terms

import (
	"fmt"
	"slices"
	"strings"

	"flow/contract"
	"flow/internal/problem"
	"flow/ledger"
)

// Terms are a task's spec, contract and check files.
type Terms struct {
	Spec       *contract.Spec
	SpecSource []byte // the very bytes that Spec was parsed from
	Contract   *contract.Contract
	Files      contract.Files // attached to the contract's checks too
}

// FrozenSource returns contract.json as the freeze writes it, bound to the hashes of the spec and the check files.
func (t Terms) FrozenSource() ([]byte, error) {
	bound := *t.Contract
	bound.SpecSHA = t.Spec.SHA
	bound.FilesSHA = t.Files.Hash()
	source, err := bound.Marshal()
	if err != nil {
		return nil, fmt.Errorf("write the contract out: %w", err)
	}
	return source, nil
}

// Freeze returns the hashes and the requirements that a freeze of these terms records.
func (t Terms) Freeze() (ledger.Freeze, error) {
	source, err := t.FrozenSource()
	if err != nil {
		return ledger.Freeze{}, err
	}
	freeze := ledger.Freeze{Spec: ledger.Digest(t.Spec.SHA), Contract: ledger.Digest(contract.Hash(source))}
	freeze.CheckFiles = checkFilesOnRecord(t.Files)
	for _, check := range t.Contract.Requirements {
		requirement := ledger.Requirement{
			ID: string(check.ID), Statement: check.Statement, Kind: string(check.Kind), HeldBack: check.HeldBack,
		}
		freeze.Requirements = append(freeze.Requirements, requirement)
	}
	return freeze, nil
}

// ProvableChecks returns the checks that must fail without the work, and that are safe to try there.
func (t Terms) ProvableChecks() []contract.Check {
	return slices.DeleteFunc(slices.Clone(t.Contract.Requirements), func(check contract.Check) bool {
		return check.Kind != contract.KindNew || check.SideEffects
	})
}

// CheckNamed returns the requirement of a task that a user named, in any letter case.
func (t Terms) CheckNamed(id ledger.TaskID, name string) (contract.Check, error) {
	for _, check := range t.Contract.Requirements {
		if strings.EqualFold(string(check.ID), name) {
			return check, nil
		}
	}
	return contract.Check{}, problem.BadInput.Errorf("%s has no requirement %q", id, name).
		WithHint("`flow contract check %s` lists them.", id)
}
