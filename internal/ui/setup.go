package ui

import (
	"flow/internal/handler/setup"
	"flow/internal/project"
	"flow/internal/text"
)

// Setup tells what `flow init` found and did.
func (s Screen) Setup(setup *setup.Result) {
	s.config(setup)
	switch workflow := setup.Workflow; {
	case workflow == nil:
	case workflow.Created:
		s.line("Wrote %s. Edit its step \"Get flow\", commit it, and make the job a required check.", text.Line(workflow.File))
	case workflow.Edited:
		s.line("%s is there already with other content, and was left as it is. For a new one, move it away first.", text.Line(workflow.File))
	default:
		s.line("%s is there already.", text.Line(workflow.File))
	}
}

func (s Screen) config(setup *setup.Result) {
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
	if setup.Setup != "" {
		s.line("Each worktree is set up with: %s", text.Line(setup.Setup))
	}
	for _, remark := range setup.Remarks {
		s.line("%s", text.Line(remark))
	}
	if len(setup.Uncovered) > 0 {
		s.line("No gate runs the tests in these folders; add one under `gates` for those that matter:")
	}
	for _, dir := range setup.Uncovered {
		s.line("  %s/", text.Line(dir))
	}
	if len(setup.Compose) > 0 {
		s.line("Each task will start its own Compose stack from %s. If the tests need none, set `stack: {enabled: false}`.",
			text.List(setup.Compose))
	}
	if setup.Developer != "" {
		s.line("Agents proposed from the PATH: %s as the developer, and %s as the reviewer. To use them, uncomment `agents`.", setup.Developer, setup.Reviewer)
	}
	s.line("Check it with `flow doctor`, and see that the gates pass and can fail with `flow doctor --gates`.")
	s.line("Commit .flow/, then start a task:\n  flow do TEXT --check COMMAND")
}

func (s Screen) gates(gates []project.GateCommand) {
	width := nameWidth
	for _, gate := range gates {
		width = max(width, len(gate.Name))
	}
	for _, gate := range gates {
		line := gate.Run
		if gate.Dir != "" {
			line += " (in " + gate.Dir + ")"
		}
		s.line("  %s %s", pad(text.Line(gate.Name), width), text.Line(line))
	}
}
