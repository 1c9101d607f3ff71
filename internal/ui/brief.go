package ui

import (
	"strings"
	"time"

	"flow/internal/handler/status"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Brief prints all that someone with no memory of a task needs for its next step.
func (s Screen) Brief(brief *status.Brief) {
	s.facts(brief)
	s.heading("Next")
	s.line("%s", text.Indent(brief.Next.String(), "  "))
	for _, advice := range brief.Guidance {
		s.line("\n%s", text.Indent(advice, "  "))
	}
	s.conversation(brief)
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
		s.said(note.Time, string(note.Actor), note.Text)
	}
}

// conversation prints what was asked, answered and objected to.
func (s Screen) conversation(brief *status.Brief) {
	if len(brief.Replies) > 0 {
		s.heading("Answers from a person")
	}
	for _, reply := range brief.Replies {
		for _, question := range reply.Questions {
			s.said(question.Time, string(question.Actor)+" asked", question.Text)
		}
		s.said(reply.Time, string(reply.Actor)+" answered", reply.Text)
	}
	s.openMatters(&brief.Task)
}

// openMatters prints a task's open questions and objections.
func (s Screen) openMatters(task *ledger.Task) {
	if task.IsAsking() {
		s.heading("Open questions")
	}
	for _, question := range task.Questions {
		s.said(question.Time, string(question.Actor), question.Text)
	}
	if len(task.Objections) > 0 {
		s.heading("Open objections, which a review must find met")
	}
	for _, objection := range task.Objections {
		s.said(objection.Time, objection.ID+" by "+string(objection.Actor), objection.Text)
	}
}

// said quotes someone's words, under when and by whom they were said.
func (s Screen) said(when time.Time, who, words string) {
	s.line("  %s\n%s", s.paint(faint, s.clock(when)+" "+text.Line(who)), text.Indent(words, quoted))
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
		if setback.Event != sm.Answered { // the answer takes its place
			s.line("  %s", text.Line(check.NextAction))
		}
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
		s.line("%s %s: %s\n%s", label, s.paint(strong, string(errand.ID)), text.ShortenTitle(text.Line(errand.Title), 100), text.Indent(errand.Next.String(), "  "))
	}
	for _, waiting := range agenda.NeedsPerson {
		errand(s.paint(caution, "Needs a person:"), waiting)
	}
	if agenda.Ready != nil {
		errand(s.paint(good, "Ready:"), *agenda.Ready)
	}
}
