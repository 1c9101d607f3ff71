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
			s.line("%s %s: %s", s.paint(strong, cmp.Or(string(taken.ID), "(a random id)")), taken.Result, text.Shorten(text.Line(taken.Title), 100))
		}
	}
	for _, reject := range report.Rejects {
		s.line("%s %s", s.paint(bad, text.Line(reject.Where)+" was not taken:"), text.Line(reject.Why))
	}
	s.line("%d created, %d changed, %d unchanged, %d not taken.", counts[intake.Created], counts[intake.Changed], counts[intake.Unchanged], len(report.Rejects))
	if report.DryRun {
		s.line("That was a dry run: nothing was written.")
	}
}
