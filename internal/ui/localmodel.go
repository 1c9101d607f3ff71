package ui

import (
	"cmp"
	"strings"

	"flow/internal/handler/intake"
	"flow/internal/handler/review"
	"flow/internal/text"
)

// Suggestion shows a suggested triage, and how to accept it.
func (s Screen) Suggestion(suggestion *intake.Suggestion) {
	s.line("%s %s suggests: %s, %s", s.paint(strong, string(suggestion.Task)), text.Line(string(suggestion.Actor)), suggestion.Type, suggestion.Complexity)
	s.line("Missing from the ticket: %s", cmp.Or(strings.ReplaceAll(text.List(suggestion.Missing), "_", " "), "nothing"))
	s.line("The task has not moved. Accept the suggestion with either of:\n%s", text.Indent(strings.Join(suggestion.Accept, "\n"), "  "))
}

// Summary shows the model's lines and no others.
func (s Screen) Summary(summary *review.Summary) {
	for _, line := range summary.Lines {
		s.line("%s", text.Line(line))
	}
}

// Grouping lists tickets under their likely causes.
func (s Screen) Grouping(report *intake.Grouping) {
	list := func(heading string, items []intake.GroupItem) {
		s.line("%s (%d)", heading, len(items))
		for _, item := range items {
			s.line("  %s %s", pad(item.ID, 8), text.ShortenTitle(text.Line(item.Title), 100))
		}
	}
	for _, group := range report.Groups {
		list(s.paint(strong, text.Line(group.Cause)), group.Items)
	}
	if len(report.Ungrouped) > 0 {
		list(s.paint(caution, "Ungrouped"), report.Ungrouped)
	}
	for _, remark := range report.Remarks {
		s.line("%s", text.Line(remark))
	}
	if len(report.Groups)+len(report.Ungrouped) == 0 {
		s.line("There are no open tasks to group.")
		return
	}
	s.line("These causes are guesses by %s. Nothing was changed.", text.Line(string(report.Actor)))
}
