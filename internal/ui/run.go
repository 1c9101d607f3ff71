package ui

import (
	"flow/internal/runner"
	"flow/internal/text"
	"flow/ledger"
)

const nothingReady = "No task is ready to run."

// Results tells where a run left each task, and which tasks of the queue it did not take.
func (s Screen) Results(results []runner.Result, leftOut []runner.LeftOut) {
	if len(results) == 0 {
		s.line(nothingReady)
	}
	for _, group := range leftOut {
		s.line("Left out, %s: %s", text.Line(group.Why), text.List(group.Tasks))
	}
	for _, result := range results {
		switch result.Stopped {
		case nil:
			s.line("%s is %s. %s", s.paint(strong, string(result.ID)), result.Standing(), text.Block(result.Next.String()))
		case runner.Verdict(results): // it follows in full
			s.line("%s stopped at %s.", s.paint(strong, string(result.ID)), result.Standing())
		default:
			s.line("%s stopped at %s: %s", s.paint(strong, string(result.ID)), result.Standing(), text.Line(result.Stopped.Message))
		}
	}
}

// Previews prints the command and the brief that a run would start each task with.
func (s Screen) Previews(previews []*runner.Preview) {
	if len(previews) == 0 {
		s.line(nothingReady)
	}
	for _, preview := range previews {
		switch preview.Step {
		case "":
			s.line("%s is %s, and a run would start no agent.", preview.Task, preview.State)
		case ledger.ReviewWork:
			s.line("%s would be reviewed by: %s\nSee its input with: flow review %[1]s --bundle", preview.Task, text.Line(preview.Command))
		default:
			s.line("%s would have its %s step run by: %s\n\n%s", preview.Task, preview.Step, text.Line(preview.Command), preview.Brief)
		}
	}
}
