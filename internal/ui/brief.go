package ui

import (
	"strings"

	"flow/internal/handler/status"
	"flow/internal/text"
	"flow/ledger"
)

// Brief prints all that someone with no memory of a task needs for its next step.
func (s Screen) Brief(brief *status.Brief) {
	s.facts(brief)
	s.heading("Next")
	s.line("%s", text.Indent(brief.Next.String(), "  "))
	for _, advice := range brief.Guidance {
		s.line("\n%s", text.Indent(advice, "  "))
	}
	s.setback("Latest setback", &brief.Task, brief.Setback)
	s.setback("The setback before it, which still stands", &brief.Task, brief.Earlier)
	if len(brief.Obligations) > 0 {
		s.heading("Open obligations")
		for _, obligation := range brief.Obligations {
			s.line("  %s: %s", obligation.Name, text.Line(obligation.Owed))
		}
		s.line("  Run them with: flow obligations %s", brief.ID)
	}
	s.quote("Ticket", brief.Ticket)
	s.quote("Spec", brief.Spec)
	s.quote("Design", brief.Design)
	s.quote("Plan", brief.Plan)
	s.quote("Contract", brief.Contract)
	if len(brief.Commands) > 0 {
		s.heading("Gates")
		s.gates(brief.Commands)
	}
	if len(brief.Notes) > 0 {
		s.heading("Notes")
	}
	for _, note := range brief.Notes {
		s.line("  %s\n%s", s.paint(faint, s.clock(note.Time)+" "+text.Line(string(note.Actor))), text.Indent(note.Text, quoted))
	}
}

// BriefText is Brief as it is printed into a pipe, which is what an agent is given.
func (s Screen) BriefText(brief *status.Brief) string {
	var page strings.Builder
	Screen{Out: &page, Now: s.Now}.Brief(brief)
	return page.String()
}

// quoted starts each line of someone else's text, so that none can pass for flow's own.
const quoted = "  | "

func (s Screen) quote(title, content string) {
	if strings.TrimSpace(content) != "" {
		s.heading(title)
		s.line("%s", text.Indent(content, quoted))
	}
}

func (s Screen) setback(title string, task *ledger.Task, setback *ledger.Setback) {
	if setback == nil {
		return
	}
	s.heading(title)
	if setback.Reason != "" {
		s.line("  %s:\n%s", setback.Event, text.Indent(setback.Reason, quoted))
	} else {
		s.line("  %s: %s", setback.Event, text.Line(setback.Summary))
	}
	if check := setback.Check; check != nil {
		if check.Excerpt != "" {
			s.line("%s", text.Indent(check.Excerpt, quoted))
		}
		s.line("  %s", text.Line(check.NextAction))
		if !check.HeldBack {
			s.line("  The whole output: %s", text.Line(task.Path(check.Log)))
		}
	}
	if setback.Report != "" {
		s.line("  The blocked report: %s", text.Line(task.Path(setback.Report)))
	}
}

// Agenda lists what needs a person, and then the best ready task.
func (s Screen) Agenda(agenda status.Agenda) {
	errand := func(label string, errand status.AgendaItem) {
		s.line("%s %s: %s\n%s", label, s.paint(strong, string(errand.ID)), text.Shorten(text.Line(errand.Title), 100), text.Indent(errand.Next.String(), "  "))
	}
	for _, waiting := range agenda.NeedsPerson {
		errand(s.paint(caution, "Needs a person:"), waiting)
	}
	if agenda.Ready != nil {
		errand(s.paint(good, "Ready:"), *agenda.Ready)
	}
}
