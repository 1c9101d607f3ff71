package ui

import (
	"strings"

	"flow/contract"
	"flow/internal/terms"
	"flow/internal/text"
)

// ContractCheck tells that a contract is valid, and what it holds.
func (s Screen) ContractCheck(check *terms.ContractCheck) {
	s.checkTable(check.Requirements)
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

// ProposedTerms shows all that an approval of a spec and its contract would cover.
func (s Screen) ProposedTerms(proposed terms.Terms) {
	s.line("\n%s\n%s", s.paint(strong, "The spec"), text.Indent(string(proposed.SpecSource), "  "))
	for _, file := range terms.InFolders(proposed.Files) {
		s.line("\n%s\n%s", s.paint(strong, text.Line(file.Path)), text.Indent(string(file.Content), "  "))
	}
	s.line("\n%s", s.paint(strong, "The checks"))
	s.checkTable(proposed.Contract.Requirements)
	if scope := proposed.Contract.Scope; len(scope) > 0 {
		s.line("Only these may change: %s", text.Line(strings.Join(scope, ", ")))
	}
	if outOfScope := proposed.Contract.OutOfScope; len(outOfScope) > 0 {
		s.line("These may not change: %s", text.Line(strings.Join(outOfScope, ", ")))
	}
}

func (s Screen) checkTable(checks []contract.Check) {
	for _, check := range checks {
		decider := text.Line(check.Command)
		switch {
		case check.Gates:
			decider = s.paint(faint, "(the gates)")
		case check.SideEffects:
			decider += s.paint(caution, " (has side effects)")
		}
		s.line("%s %s %s", pad(text.Line(string(check.ID)), 6), pad(string(check.Kind), 6), decider)
	}
}
