package ui

import (
	"strings"

	"flow/internal/handler/sync"
	"flow/internal/text"
	"flow/ledger"
)

var changeWords = map[ledger.Change]string{
	ledger.Received:   "received",
	ledger.Replaced:   "another line was chosen elsewhere, and replaces ours",
	ledger.KeptOurs:   "our line goes on",
	ledger.KeptTheirs: "their line goes on",
	ledger.Diverged:   "both sides have added to it",
}

// Sync draws what a sync did to each task.
func (s Screen) Sync(report *sync.Report, succeeded bool) {
	if len(report.Tasks) == 0 && succeeded {
		s.line("Up to date with %s.", text.Line(report.Remote))
	}
	for _, task := range report.Tasks {
		var words []string
		if task.Change != "" {
			words = append(words, changeWords[task.Change])
		}
		if task.Sent {
			words = append(words, "sent")
		}
		if task.Secret != "" {
			words = append(words, s.paint(caution, "not sent: ")+"a secret is in "+text.Line(task.Secret))
		}
		if task.StaysHere {
			words = append(words, "stays on this machine")
		}
		if task.Trouble != "" {
			words = append(words, s.paint(bad, "skipped: ")+text.Line(task.Trouble))
		}
		s.line("%s: %s", s.paint(strong, text.Line(string(task.Task))), strings.Join(words, "; "))
		if task.Ours != "" {
			s.line("  ours:   git log %s", task.Ours)
		}
		if task.Theirs != "" {
			s.line("  theirs: git log %s", task.Theirs)
		}
		for _, kept := range task.Copies {
			s.line("  your %s is kept in %s", text.Line(kept.File), text.Line(kept.Copy))
		}
	}
	if len(report.InDoubt) > 0 {
		s.line("No signer stands behind some decisions of %s. They count once one has run: flow sign ID", text.List(report.InDoubt))
	}
	if len(report.Unapproved) > 0 {
		s.line("No command of %s runs here until a person has run: flow approve ID", text.List(report.Unapproved))
	}
}
