package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flow/internal/handler/status"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Show draws one task.
func (s Screen) Show(brief *status.Brief) {
	s.facts(brief)
	task, current := &brief.Task, brief.Caution == ""
	if len(task.Gates) > 0 {
		s.heading("Gates")
	}
	for _, gate := range task.Gates {
		s.line("  %s", s.ticked(text.Line(gate.Name), gate.Passes && current, gate.NotShown && current))
	}
	if len(task.Requirements) > 0 {
		s.heading("Requirements")
	}
	for _, requirement := range task.Requirements {
		name := text.Line(requirement.ID) + ": " + text.Line(requirement.Statement)
		s.line("  %s", s.ticked(name, requirement.Passes && current, requirement.NotShown && current))
		if requirement.HeldBack {
			s.line("      %s", s.paint(faint, "its check is held back"))
		}
		if requirement.Red != "" {
			s.line("      %s", s.paint(faint, "before the work, its check fails "+requirement.Red.Describe()))
		}
	}
	s.openMatters(task)
	if task.Setback != nil {
		s.heading("Latest setback")
		s.line("  %s", text.Line(task.Setback.Summary))
	}
	s.heading("Next")
	s.line("%s", text.Indent(brief.Next.String(), "  "))
}

func (s Screen) heading(title string) { s.line("\n%s", s.paint(strong, title)) }

// ticked puts the box of a gate or a requirement before its name.
func (s Screen) ticked(name string, passes, notShown bool) string {
	switch {
	case passes:
		return s.paint(good, "[x]") + " " + name
	case notShown:
		return s.paint(caution, "[?]") + " " + name + " (not shown)"
	}
	return "[ ] " + name
}

func (s Screen) facts(brief *status.Brief) {
	task := &brief.Task
	s.line("%s", s.paint(strong, fmt.Sprintf("%s: %s", task.ID, text.Line(task.Title))))
	var ports []string
	for _, name := range slices.Sorted(maps.Keys(task.Ports)) {
		ports = append(ports, fmt.Sprintf("%s %d", name, task.Ports[name]))
	}
	for _, fact := range [][2]string{
		{"state", task.Standing()},
		{"caution", brief.Caution},
		{"triage", strings.Trim(fmt.Sprintf("%s, %s", task.Type, task.Complexity), ", ")},
		{"ticket", cmp.Or(task.Origin.URL, task.Origin.Source)},
		{"labels", strings.Join(task.Origin.Labels, ", ")},
		{"after", text.List(task.After)},
		{"attempts", attempts(task, brief.MaxAttempts)},
		{"folder", task.Dir},
		{"worktree", task.Worktree},
		{"branch", task.Branch},
		{"ports", strings.Join(ports, ", ")},
		{"compose", task.ComposeProject},
		{"commit", task.Commit},
		{"proposed", task.PullRequest},
		{"saved", task.SavedRef},
		{"updated", fmt.Sprintf("%s by %s", s.clock(task.Updated), task.LastActor)},
	} {
		if fact[1] != "" {
			s.line("  %s %s", s.paint(faint, pad(fact[0], 9)), text.Line(fact[1]))
		}
	}
}

// attemptsUsed says what the attempts that count against a state were for.
var attemptsUsed = map[sm.State]string{
	sm.Specified:  "to write the spec",
	sm.Contracted: "to write the checks",
	sm.Verifying:  "to pass the checks",
	sm.Reviewed:   "to pass the review",
	sm.Closed:     "to land",
}

func attempts(task *ledger.Task, limit int) string {
	var counts []string
	for _, step := range sm.States() {
		if spent := task.Attempts[step]; spent > 0 {
			counts = append(counts, fmt.Sprintf("%d of %d used %s", spent, limit, attemptsUsed[step]))
		}
	}
	return strings.Join(counts, ", ")
}
