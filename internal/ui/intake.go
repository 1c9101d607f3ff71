package ui

import (
	"cmp"

	"flow/internal/handler/intake"
	"flow/internal/text"
)

// Intake tells what became of each ticket.
func (s Screen) Intake(report *intake.Report) {
	counts := map[intake.Result]int{}
	for _, taken := range report.Tasks {
		if counts[taken.Result]++; taken.Result != intake.Unchanged || len(report.Tasks) == 1 {
			s.line("%s %s: %s", s.paint(strong, cmp.Or(string(taken.ID), "(a random id)")), taken.Result, text.ShortenTitle(text.Line(taken.Title), 100))
		}
	}
	for _, reject := range report.Rejects {
		s.line("%s %s", s.paint(bad, text.Line(reject.Where)+" was not taken:"), text.Line(reject.Why))
	}
	s.intakeRemarks(report)
	s.line("%d created, %d changed, %d unchanged, %d not taken.", counts[intake.Created], counts[intake.Changed], counts[intake.Unchanged], len(report.Rejects))
	if len(report.Closed) > 0 {
		s.line("Left out: %s.", text.Count(len(report.Closed), "closed ticket"))
	}
	if report.DryRun {
		s.line("That was a dry run: nothing was written.")
	}
}

// intakeRemarks prints what an intake could not act on.
func (s Screen) intakeRemarks(report *intake.Report) {
	for _, link := range report.Unlinked {
		s.line("%s does not wait for %s, which is neither among these tickets nor a task.", text.Line(link.Ticket), text.Shorten(text.Line(link.After), 100))
	}
	for _, closed := range report.Closed {
		if closed.OpenTask != "" {
			s.line("The ticket of %s is closed, and the task is not. To drop it, run: flow abandon %[1]s --reason 'closed in the tracker'", closed.OpenTask)
		}
	}
	for _, file := range report.PassedOver {
		s.line("%s has no front matter, so it was not read as a ticket.", text.Line(file))
	}
}
