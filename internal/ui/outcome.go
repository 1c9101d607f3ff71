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

// Outcome tells what a command did. If it ended in an error, it leaves out what that
// will say. Otherwise it also tells what comes next.
func (s Screen) Outcome(outcome task.Outcome, err error) {
	task := outcome.Task
	if task == nil {
		return
	}
	isInError := func(words string) bool { return err != nil && strings.Contains(err.Error(), words) }
	s.notRun(outcome.Checks)
	for _, check := range outcome.Checks {
		s.outputOf(task, check)
		if isExplainedLater(check) && !isInError(check.Summary) {
			s.line("%s %s", s.paint(bad, text.Line(check.Name)+":"), text.Line(check.Summary))
		}
	}
	for _, event := range outcome.Events {
		check := ledger.Decisive(ledger.ChecksOf(event.Detail))
		_, isFailure := event.Detail.(ledger.Failure)
		switch {
		case check != nil && isInError(check.Summary) && strings.Contains(event.Summary, check.Summary):
			event.Summary = check.Name
		case isFailure && isInError(event.Summary):
			event.Summary = "see below"
		}
		s.Events([]ledger.Event{event})
	}
	s.unshownClaims(ledger.ClaimsOf(outcome.Checks))
	moved := slices.ContainsFunc(outcome.Events, func(event ledger.Event) bool {
		return event.Name != sm.Noted && event.Name != sm.ContractDrafted && event.Name != sm.SpecImported
	})
	for _, remark := range outcome.Remarks {
		s.line("%s", text.Line(remark))
	}
	if err == nil && (moved || len(outcome.Events)+len(outcome.Remarks) == 0) {
		s.line("%s is %s. %s", task.ID, task.Standing(), text.Block(outcome.Next.String()))
	}
}

func (s Screen) notRun(checks []ledger.Check) {
	var names []string
	for _, check := range checks {
		if check.Status == ledger.NotRun {
			names = append(names, check.Name)
		}
	}
	if len(names) > 0 {
		s.line("%s", s.paint(faint, "-     not run after that: "+text.List(names)))
	}
}

// outputOf prints a check's findings and, unless it passed, the end of its output.
func (s Screen) outputOf(task *ledger.Task, check ledger.Check) {
	shortOfPass := check.Status != ledger.Passed && check.Status != ledger.NotShown && check.Log != ""
	isConcealed := check.HeldBack && check.Excerpt == ""
	// The output of a built-in check has its findings. That of mutation tells of every mutant too, which a pass can do without.
	outputHasFindings := check.Kind == ledger.BuiltInCheck &&
		(shortOfPass || strings.TrimPrefix(check.Name, ledger.BuiltInPrefix) != ledger.MutationCheck)
	if shortOfPass && !isConcealed || outputHasFindings && len(check.Findings) > 0 {
		s.excerpt(task, check)
	}
	if !outputHasFindings {
		for _, finding := range check.Findings {
			s.line("%s", s.paint(caution, finding.String()))
		}
	}
}

// unshownClaims says what a pass does not stand for.
func (s Screen) unshownClaims(claims []ledger.Claim) {
	for _, words := range describeUnshown(claims) {
		s.line("  %s %s", s.paint(caution, "Not shown"), words)
	}
}

// describeUnshown returns the claims that are not shown, with why. Those that lack the same evidence share a line.
func describeUnshown(claims []ledger.Claim) (lines []string) {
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
		lines = append(lines, strings.Join(statements[why], ", or ")+": "+text.Line(why))
	}
	return lines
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
