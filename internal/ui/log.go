package ui

import (
	"charm.land/lipgloss/v2"

	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Log prints each event on one line.
func (s Screen) Log(events []ledger.Event) {
	taskWidth, nameWidth, actorWidth := 0, len(sm.DevelopmentStarted), len(sm.Verifier) // so that most later events line up
	for _, event := range events {
		taskWidth = max(taskWidth, len(event.Task))
		nameWidth = max(nameWidth, len(event.Name))
		actorWidth = max(actorWidth, lipgloss.Width(text.Line(string(event.Actor))))
	}
	for _, event := range events {
		s.line("%s  %s  %s  %s  %s  %s",
			s.paint(faint, s.clock(event.Time)), pad(string(event.Task), taskWidth), pad(string(event.State), len("contracted")),
			pad(s.paint(toneOf(event.Name), string(event.Name)), nameWidth), pad(text.Line(string(event.Actor)), actorWidth), text.Line(summaryOf(event)))
	}
}

// summaryOf adds to the summary of an agent's run whether it was confined.
func summaryOf(event ledger.Event) string {
	if run, _ := ledger.AgentOf(event.Detail); run.Remark() != "" {
		return event.Summary + " (" + run.Remark() + ")"
	}
	return event.Summary
}
