package ui

import (
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Outcome tells what a command did. Unless it ended in a problem, which has a
// hint of its own, it also tells what comes next.
func (s Screen) Outcome(outcome task.Outcome, succeeded bool) {
	task := outcome.Task
	if task == nil {
		return
	}
	for _, check := range outcome.Checks {
		shortOfPass := check.Status != ledger.Passed && check.Status != ledger.NotShown && check.Log != ""
		isConcealed := check.HeldBack && check.Excerpt == ""
		if shortOfPass && !isConcealed || len(check.Findings) > 0 && check.Kind == ledger.BuiltInCheck {
			s.excerpt(task, check)
		}
		if check.Kind != ledger.BuiltInCheck { // whose findings are in its output
			for _, finding := range check.Findings {
				s.line("%s", s.paint(caution, finding.String()))
			}
		}
	}
	s.Events(outcome.Events)
	s.unshownClaims(ledger.ClaimsOf(outcome.Checks))
	moved := slices.ContainsFunc(outcome.Events, func(event ledger.Event) bool {
		return event.Name != sm.Noted && event.Name != sm.ContractDrafted && event.Name != sm.SpecImported
	})
	for _, remark := range outcome.Remarks {
		s.line("%s", text.Line(remark))
	}
	if succeeded && (moved || len(outcome.Events)+len(outcome.Remarks) == 0) {
		s.line("%s is %s. %s", task.ID, task.Standing(), text.Block(outcome.Next.String()))
	}
}

// unshownClaims says what a pass does not stand for. Claims that lack the same evidence share a line.
func (s Screen) unshownClaims(claims []ledger.Claim) {
	var reasons []string
	statements := map[string][]string{}
	for _, claim := range claims {
		if claim.Shown {
			continue
		}
		if statements[claim.Why] == nil {
			reasons = append(reasons, claim.Why)
		}
		statements[claim.Why] = append(statements[claim.Why], "that "+claim.Statement)
	}
	for _, why := range reasons {
		s.line("  %s %s: %s", s.paint(caution, "Not shown"), strings.Join(statements[why], ", or "), text.Line(why))
	}
}

// Events tells of events as they happen.
func (s Screen) Events(events []ledger.Event) {
	for _, event := range events {
		s.line("%s %s %s", s.paint(strong, string(event.Task)), s.paint(toneOf(event.Name), string(event.Name)+":"), text.Line(event.Summary))
	}
}

// aside tells of something that happens to a task and is no event.
func (s Screen) aside(task ledger.TaskID, words string) {
	s.line("%s %s", s.paint(strong, string(task)), s.paint(faint, "("+text.Line(words)+")"))
}

func (s Screen) excerpt(task *ledger.Task, check ledger.Check) {
	log := filepath.FromSlash(check.Log)
	if !filepath.IsAbs(log) {
		log = task.Path(check.Log)
	}
	s.line("\n%s %s", s.paint(strong, text.Line(check.Name)+":"), s.paint(faint, text.Line(log)))
	if strings.TrimSpace(check.Excerpt) == "" {
		s.line("  (no output)\n")
		return
	}
	s.line("%s\n", text.Indent(check.Excerpt, "  "))
}

func toneOf(event sm.Event) tone {
	switch event {
	case sm.VerifyPassed, sm.ReviewPassed, sm.ReviewKept, sm.CloseVerified, sm.LandVerified, sm.WorkLanded:
		return good
	case sm.VerifyFailed, sm.UpdateConflicted, sm.VerifyFlaky, sm.ReviewFailed, sm.CloseFailed, sm.LandFailed, sm.TaskBlocked:
		return bad
	case sm.VerdictStale, sm.SpecChanged, sm.ContractChanged, sm.VerifyErrored, sm.VerifyVoided, sm.VerifyWaiting,
		sm.Asked, sm.SpecReturned:
		return caution
	default:
		return plain
	}
}
