package ui

import (
	"strings"

	"flow/internal/diff"
	"flow/internal/inbox"
	"flow/internal/next"
	"flow/internal/report"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// evidenceBody shows the head of a task's report: the verdict, what changed and what to look at.
func (s Screen) evidenceBody(page *inbox.Page) {
	s.evidenceSummary(page)
	s.changedLines(page.Change)
}

func (s Screen) evidenceSummary(page *inbox.Page) {
	evidence := page.Evidence
	verdict := s.paint(caution, string(evidence.Verdict))
	if evidence.Verdict.Passes() {
		verdict = s.paint(good, string(evidence.Verdict))
	}
	s.wrapped("", "Verdict: "+verdict+". "+occasionOf(page))
	if evidence.NoNewCheck {
		s.wrapped("", s.paint(caution, "No check was written for the task."))
	}
	if page.HasFailedReview() {
		s.reviews(evidence.Reviews)
	}
	s.part(strong, "Look at")
	s.concerns(evidence.LookAt)
	s.part(strong, "What changed")
	s.DiffStat(page.Change)
	if evidence.Change != nil {
		s.changedTests(evidence.Change.Tests)
	}
	s.part(strong, "Requirements")
	for _, requirement := range evidence.Requirements {
		s.provedRequirement(requirement)
	}
	for _, words := range describeUnshown(evidence.Claims) {
		s.hanging("", s.paint(caution, "Not shown")+" "+words)
	}
	if !page.HasFailedReview() {
		s.reviews(evidence.Reviews)
	}
}

// shortDiff is the most changed lines that a page shows without being asked.
const shortDiff = 60

// occasionOf says why the evidence is shown, where the keys do not.
func occasionOf(page *inbox.Page) string {
	isPlainLanding := page.Need == next.Landing && page.Record.State == sm.Committed && page.Record.PullRequest == ""
	switch {
	case page.Need == next.Review:
		return ""
	case isPlainLanding:
		return "It lands only if the gates also pass on it together with today's base."
	}
	return text.Line(page.Summary) + "."
}

// changedLines shows a change, if it is short.
func (s Screen) changedLines(change *diff.Diff) {
	if added, deleted := change.Lines(); added+deleted > shortDiff {
		return
	}
	for _, file := range change.Files {
		if file.Patch != "" {
			s.part(strong, quotePath(file.Path))
			s.beforeAndAfter(excerptOf(file.Patch, []int{0}))
		}
	}
}

func (s Screen) concerns(concerns []report.Concern) {
	if len(concerns) == 0 {
		s.line("Nothing stands out.")
	}
	for _, concern := range concerns {
		s.hanging("", s.paint(caution, concern.Summary))
		for _, place := range concern.Places {
			where := ledger.Finding{Path: place.Path, Line: place.Line}.Place()
			s.hanging("  ", text.Line(strings.Trim(where+": "+place.Note, ": ")))
		}
	}
}

func (s Screen) changedTests(tests []report.Test) {
	for _, test := range tests {
		line := "test " + string(test.Status) + ": " + text.Line(test.Test)
		if test.Excused {
			line += s.paint(caution, ", excused")
		}
		s.hanging("", line)
	}
}

func (s Screen) provedRequirement(requirement report.Requirement) {
	mark := s.paint(caution, "not shown")
	if requirement.Passes {
		mark = s.paint(good, "✓")
	}
	line := mark + " " + s.paint(strong, text.Line(requirement.ID)) + " " + text.Line(requirement.Statement)
	if requirement.After != nil && requirement.After.Command != "" {
		line += "  " + s.paint(faint, "$ "+text.Line(requirement.After.Command))
	}
	s.hanging("", line)
}

func (s Screen) reviews(reviews []report.Review) {
	if len(reviews) > 0 {
		s.part(strong, "Review")
	}
	for _, review := range reviews {
		verdict := s.paint(bad, "failed")
		if review.Passed {
			verdict = s.paint(good, "passed")
		}
		s.hanging("", verdict+" by "+text.Line(string(review.By)))
		if review.Reason != "" {
			s.prose(review.Reason)
		}
	}
}
