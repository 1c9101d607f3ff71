package ui

import (
	"flow/internal/terms"
	"flow/internal/text"
)

// ContractCheck tells that a contract is valid, and what it holds.
func (s Screen) ContractCheck(check *terms.ContractCheck) {
	for _, requirement := range check.Requirements {
		s.line("%s %s %s", pad(text.Line(string(requirement.ID)), 6), pad(string(requirement.Kind), 6), text.Line(requirement.Command))
	}
	for _, file := range check.Files {
		s.line("%s %s", pad("file", 13), text.Line(file))
	}
	switch {
	case check.Frozen:
		s.line("The contract of %s is valid, and as it was frozen.", check.Task)
	case check.NeedsPerson != "":
		s.line("The contract of %s is valid. Only a person may freeze it, because %s.", check.Task, check.NeedsPerson)
	default:
		s.line("The contract of %s is valid. Freeze it with: flow advance %s --to contracted", check.Task, check.Task)
	}
}
