package ui

import (
	"flow/internal/handler/setup"
	"flow/internal/project"
	"flow/internal/text"
)

// Setup tells what `flow init` found and did.
func (s Screen) Setup(setup *setup.Result) {
	if !setup.Created {
		s.line("%s is there already, and was left as it is.", text.Line(setup.Config))
		return
	}
	s.line("Wrote %s, with %s as the base branch.", text.Line(setup.Config), text.Line(setup.Base))
	if len(setup.Gates) == 0 {
		s.line("No lint or test command was found; add yours under `gates`.")
	} else {
		s.line("Gates proposed for %s:", text.List(setup.Kinds))
		s.gates(setup.Gates)
	}
	s.line("Check it, with `flow doctor` too, and commit .flow/. Then start a task:\n  flow do TEXT --check COMMAND")
}

func (s Screen) gates(gates []project.GateCommand) {
	for _, gate := range gates {
		s.line("  %s %s", pad(text.Line(gate.Name), nameWidth), text.Line(gate.Run))
	}
}
