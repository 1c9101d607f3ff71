// Package report turns the ledger into pages: the evidence for one task, and the
// figures over all of them. It reads nothing itself: its callers hand it records and changes.
package report

import (
	"slices"
	"time"

	"flow/ledger"
	sm "flow/statemachine"
)

// Verdict is what a task's evidence amounts to.
type Verdict string

// The verdicts. Only the first two are passes.
const (
	Reviewed   Verdict = "passed and reviewed"
	Verified   Verdict = "passed, and not reviewed yet"
	Stale      Verdict = "stale"
	Failing    Verdict = "failed"
	Unverified Verdict = "none"
)

// Passes reports whether the gates' pass stands.
func (v Verdict) Passes() bool { return v == Reviewed || v == Verified }

// Evidence is all that a person needs to trust a task without reading its diff.
type Evidence struct {
	ID           ledger.TaskID   `json:"id"`
	Title        string          `json:"title"`
	State        string          `json:"state"`
	Ticket       string          `json:"ticket,omitempty"`
	Verdict      Verdict         `json:"verdict"`
	Why          string          `json:"why,omitempty"` // it is no pass
	Binding      *ledger.Binding `json:"binding,omitempty"`
	Base         string          `json:"base,omitempty"`
	Commit       string          `json:"commit,omitempty"`
	Requirements []Requirement   `json:"requirements"`
	Exam         *Exam           `json:"exam,omitempty"` // nil before the freeze
	Gates        []ledger.Check  `json:"gates"`
	Findings     []Finding       `json:"findings"`
	Known        []KnownFailure  `json:"known_failures,omitempty"`
	Reviews      []Review        `json:"reviews"` // of this tree, oldest first
	Steps        []Step          `json:"steps"`
	Agents       []AgentRuns     `json:"agents,omitempty"`

	NoNewCheck  bool               `json:"no_new_check,omitempty"` // no check had to fail before the work
	Change      *Change            `json:"change,omitempty"`
	WhyNoChange string             `json:"why_no_change,omitempty"` // can be shown
	LookAt      []Concern          `json:"look_at"`                 // the most pressing first
	Claims      []ledger.Claim     `json:"claims"`
	Objections  []ledger.Objection `json:"objections,omitempty"` // those that are open

	isJudged  bool           // the checks ran on the very tree of Change
	isOutside bool           // the run is the caller's, which tries the new checks on the base itself and may stop before that
	present   ledger.Binding // of Change, under today's contract and config
}

// Requirement is one with its check, before the work and after.
type Requirement struct {
	ledger.Requirement
	OnOldCode *ledger.Check `json:"on_old_code,omitempty"` // with the task's tests
	After     *ledger.Check `json:"after,omitempty"`
}

// Finding is one with its waiver, if it has one.
type Finding struct {
	ledger.Finding
	WaivedBy sm.Actor `json:"waived_by,omitempty"`
	Reason   string   `json:"reason,omitempty"`
}

// KnownFailure is one with the check in which it failed.
type KnownFailure struct {
	Check string `json:"check"`
	ledger.KnownFailure
}

// Review is one verdict on the change.
type Review struct {
	By        sm.Actor       `json:"by"`
	Passed    bool           `json:"passed"`
	Overrules bool           `json:"overrules"`
	Reason    string         `json:"reason,omitempty"`
	Answer    *ledger.Review `json:"answer,omitempty"`
}

// Step is a decision, and who took it.
type Step struct {
	Time  time.Time `json:"ts"`
	Event sm.Event  `json:"event"`
	Actor sm.Actor  `json:"actor"`
	By    sm.Actor  `json:"by,omitempty"`
}

// decisions are the events that move a task or excuse it.
var decisions = []sm.Event{
	sm.TaskIngested, sm.TaskTriaged, sm.SpecAccepted, sm.Approved, sm.ContractFrozen, sm.SpecChanged, sm.ContractChanged,
	sm.DevelopmentStarted, sm.VerifyFailed, sm.VerifyFlaky, sm.VerifyPassed, sm.FindingWaived, sm.RequirementAttested,
	sm.Updated, sm.UpdateConflicted, sm.TaskParked, sm.TaskUnparked,
	sm.ReviewFailed, sm.ReviewPassed, sm.ReviewKept, sm.ReviewMissed, sm.TaskBlocked, sm.TaskResumed, sm.SpecReturned, sm.Answered, sm.Vouched,
	sm.WorkCommitted, sm.CloseFailed, sm.LandFailed, sm.WorkLanded, sm.TaskClosed, sm.TaskAbandoned, sm.TaskReopened,
}

// Work is what a task's record does not tell.
type Work struct {
	StaleReason string  // how its files have outrun its record, if they have
	Change      *Change // nil if it cannot be read
	WhyNoChange string
	Binding     ledger.Binding // of Change, under today's contract and config
	// Run, if set, judged Change and takes the place of the record's runs. Its binding has a passing review.
	Run *ledger.GateRun
}

// EvidenceOf gathers a task's evidence.
func EvidenceOf(task *ledger.Record, work Work) *Evidence {
	e := &Evidence{
		ID: task.ID, Title: task.Title, State: task.Standing(), Ticket: task.Origin.URL, Commit: task.Commit,
		Requirements: []Requirement{}, Gates: []ledger.Check{}, Findings: []Finding{}, Reviews: []Review{},
		Change: work.Change, WhyNoChange: work.WhyNoChange, Objections: task.Objections, present: work.Binding,
	}
	run, found := decidingRun(task)
	if work.Run != nil {
		run, found = *work.Run, true
	}
	if found {
		e.Binding, e.Base = &run.Binding, run.Base
	}
	e.Exam, e.Agents = examOf(task), agentRunsOf(task)
	e.Verdict, e.Why = verdictOf(task, work.StaleReason)
	stands := task.Verdict != nil && work.StaleReason == ""
	if work.Run != nil {
		e.Verdict, e.Why = verdictOfRun(run)
		stands = e.Verdict.Passes()
		e.isOutside = true
	}
	for _, requirement := range task.Requirements {
		e.Requirements = append(e.Requirements, requirementIn(run.Checks, requirement))
	}
	for _, check := range run.Checks {
		if check.Kind != ledger.RequirementCheck {
			e.Gates = append(e.Gates, check)
		}
		for _, known := range check.Known {
			e.Known = append(e.Known, KnownFailure{Check: check.Name, KnownFailure: known})
		}
		for _, finding := range check.Findings {
			e.Findings = append(e.Findings, withWaiver(task, finding))
		}
	}
	for _, event := range task.Events {
		if slices.Contains(decisions, event.Name) {
			e.Steps = append(e.Steps, Step{Time: event.Time, Event: event.Name, Actor: event.Actor, By: event.By})
		}
	}
	for _, event := range ledger.All[ledger.ReviewResult](task) {
		if verdict := event.Detail.Verdict(); e.Binding != nil && verdict.Binding.SameWork(*e.Binding) {
			e.Reviews = append(e.Reviews, Review{
				By: event.Actor, Passed: event.Name == sm.ReviewPassed,
				Overrules: verdict.Overrules != "", Reason: verdict.Reason, Answer: verdict.Review,
			})
		}
	}
	e.Reviews = slices.Compact(e.Reviews)
	if last := len(e.Reviews) - 1; e.Verdict == Verified && last >= 0 && !e.Reviews[last].Passed {
		e.Verdict, e.Why = Failing, "the gates pass, but these files have failed their review"
	}
	isNew := func(requirement ledger.Requirement) bool { return requirement.Kind == "new" }
	e.NoNewCheck = task.ContractSHA != "" && !slices.ContainsFunc(task.Requirements, isNew)
	e.Claims = claimsOf(run, stands)
	e.isJudged = found && (work.Run != nil || e.Change == nil || e.Change.Tree == run.Binding.Tree)
	if e.isJudged && e.Change != nil {
		e.Change.traceChecks(run.Checks, e.Requirements)
	}
	e.LookAt = e.lookAt()
	return e
}

// claimsOf returns all six claims. A run shows none of them unless its pass stands.
func claimsOf(run ledger.GateRun, stands bool) []ledger.Claim {
	if !stands {
		return ledger.UnshownClaims("no pass stands for these files")
	}
	if claims := ledger.ClaimsOf(run.Checks); claims != nil {
		return claims
	}
	return ledger.UnshownClaims("the pass was recorded without them")
}

// decidingRun returns the pass that stands or, failing that, the last verification under today's contract.
func decidingRun(task *ledger.Record) (run ledger.GateRun, found bool) {
	if task.Verdict != nil {
		return task.History.LastPass.Detail.GateRun, true
	}
	for _, event := range slices.Backward(ledger.All[ledger.GateResult](task)) {
		switch event.Detail.(type) {
		case ledger.VerifyPassed, ledger.VerifyFailed, ledger.VerifyFlaky,
			ledger.VerifyErrored, ledger.VerifyVoided, ledger.VerifyWaiting:
			if run := event.Detail.Run(); run.Binding.Contract == task.ContractSHA {
				return run, true
			}
		}
	}
	return ledger.GateRun{}, false
}

// verdictOf returns what a record amounts to and, unless that is a pass, why.
func verdictOf(task *ledger.Record, staleReason string) (Verdict, string) {
	setback := task.Setback
	switch {
	case task.Resolution == ledger.Abandoned:
		return Unverified, "the task was abandoned"
	case staleReason != "":
		return Stale, staleReason
	case task.Verdict != nil && task.State == sm.Verifying:
		return Verified, ""
	case task.Verdict != nil:
		return Reviewed, ""
	case setback == nil:
		return Unverified, "the gates have not passed on this work yet"
	case setback.Event == sm.VerdictStale:
		return Stale, setback.Summary
	case setback.Event == sm.ReviewFailed || setback.Check != nil && setback.Check.Status == ledger.Failed:
		return Failing, setback.Summary
	}
	return Unverified, setback.Summary
}

// verdictOfRun is verdictOf for a run on reviewed work.
func verdictOfRun(run ledger.GateRun) (Verdict, string) {
	check := ledger.Decisive(run.Checks)
	switch {
	case check == nil:
		return Reviewed, ""
	case check.Status == ledger.Failed:
		return Failing, check.Name + ": " + check.Summary
	}
	return Unverified, check.Name + ": " + check.Summary
}

func requirementIn(checks []ledger.Check, frozen ledger.Requirement) Requirement {
	requirement := Requirement{Requirement: frozen}
	for _, check := range checks {
		if check.Kind == ledger.RequirementCheck && check.Name == frozen.ID {
			requirement.After = &check
		}
		for _, tried := range check.Runs {
			if tried.Kind == ledger.BaselineCheck && tried.Name == frozen.ID {
				requirement.OnOldCode = &tried
			}
		}
	}
	return requirement
}

func withWaiver(task *ledger.Record, finding ledger.Finding) Finding {
	found := Finding{Finding: finding}
	if waiver := task.History.Waiver(finding.Fingerprint); waiver != nil {
		found.WaivedBy, found.Reason = waiver.Actor, waiver.Detail.Reason
	}
	return found
}
