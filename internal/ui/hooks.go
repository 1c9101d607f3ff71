package ui

import (
	"strings"

	"flow/internal/hooks"
	"flow/internal/text"
)

// HookChange draws what an installation or a removal did.
func (s Screen) HookChange(change *hooks.Change) {
	switch changed := len(change.Files) > 0; {
	case change.Installed && changed:
		s.line("Installed flow's hooks for %s:", change.Host)
	case change.Installed:
		s.line("flow's hooks for %s are installed already.", change.Host)
	case changed:
		s.line("Removed flow's hooks for %s:", change.Host)
	default:
		s.line("flow has no hooks for %s to remove.", change.Host)
	}
	for _, file := range change.Files {
		s.line("  %s", text.Line(file))
	}
	s.hookNotes(change.Notes)
	if change.Installed {
		s.line("Check them with: flow hooks probe %s", change.Host)
	}
}

// HookReport draws what a probe found.
func (s Screen) HookReport(report *hooks.Report) {
	if len(report.Faults) == 0 {
		s.line("%s: %s", report.Host, s.paint(good, "armed"))
		s.line("  Tried: %s", strings.Join(report.Proved, ", "))
	}
	for _, fault := range report.Faults {
		s.line("%s %s", s.paint(bad, "fault:"), text.Line(fault.Problem))
		s.line("  Remedy: %s.", text.Line(fault.Remedy))
	}
	if len(report.Off) > 0 {
		s.line("  Off in the config: %s", strings.Join(report.Off, ", "))
	}
	if missing := report.NoServer; missing != nil {
		s.hookNotes([]string{"Note that " + missing.Problem + "; " + missing.Remedy + "."})
	}
	s.hookNotes(report.Notes)
}

func (s Screen) hookNotes(notes []string) {
	for _, note := range notes {
		s.line("%s", s.paint(caution, text.Line(note)))
	}
}
