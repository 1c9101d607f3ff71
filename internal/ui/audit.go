package ui

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"flow/internal/handler/status"
	"flow/internal/text"
)

// Audit prints who decided, then what is wrong.
func (s Screen) Audit(report *status.AuditReport) {
	const natureWidth = len(status.ByProgram)
	var eventWidth, actorWidth int
	for _, decider := range report.Deciders {
		actorWidth = max(actorWidth, len(text.Line(string(decider.Actor))))
		for event := range decider.Events {
			eventWidth = max(eventWidth, len(event))
		}
	}
	for _, step := range report.Steps {
		who := text.Line(string(step.Actor))
		if step.By != "" {
			who += s.paint(faint, ", asked by "+text.Line(string(step.By)))
		}
		if step.Signer != "" {
			who += s.paint(faint, ", signed by "+text.Line(step.Signer))
		}
		s.line("%3d  %s  %s  %s  %s", step.Line, s.paint(faint, s.clock(step.Time)),
			pad(s.paint(toneOf(step.Event), string(step.Event)), eventWidth), pad(string(step.Kind), natureWidth), who)
	}
	if len(report.Steps) == 0 {
		for _, decider := range report.Deciders {
			var counts []string
			for _, event := range slices.Sorted(maps.Keys(decider.Events)) {
				counts = append(counts, fmt.Sprint(decider.Events[event], " ", event))
			}
			s.line("%s  %s  %s", pad(string(decider.Kind), natureWidth), pad(text.Line(string(decider.Actor)), actorWidth), strings.Join(counts, ", "))
		}
	}
	for _, note := range report.Notes {
		s.line("%s %s", s.paint(caution, "note:"), note)
	}
	for _, damage := range report.Damage {
		s.line("%s %s", s.paint(bad, "damage:"), damage)
	}
	if len(report.Damage) == 0 {
		s.line("%s %s, %s", s.paint(good, "Sound:"), text.Count(report.Tasks, "task"), text.Count(report.Events, "event"))
	}
}
