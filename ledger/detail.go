package ledger

import (
	"reflect"

	sm "flow/statemachine"
)

// Detail is what one kind of event has to say. Each kind has a type of its own,
// which is used by value and names the event.
type Detail interface {
	Event() sm.Event
}

// Failure is an event that costs the task an attempt.
type Failure interface {
	Detail
	// Limit is the number of attempts that was allowed when this one was counted.
	Limit() int
	// WithLimit returns a copy that has the given limit.
	WithLimit(maxAttempts int) Failure
}

// GateResult is an event that records a run of the gates on the task's work, however that ended.
type GateResult interface {
	Detail
	Run() GateRun
}

// ReviewResult is ReviewPassed or ReviewFailed.
type ReviewResult interface {
	Detail
	Verdict() ReviewVerdict
}

// What several kinds of event have in common. The functions below read it from any Detail.
type (
	withChecks   interface{ checks() []Check }
	withBinding  interface{ binding() Binding }
	withEvidence interface{ evidence() []Evidence }
	withAgent    interface{ agent() AgentRun }
	withReason   interface{ reason() string }
)

// ChecksOf returns the checks that an event records, if any.
func ChecksOf(detail Detail) []Check {
	if checked, ok := detail.(withChecks); ok {
		return checked.checks()
	}
	return nil
}

// BindingOf returns the tree, contract and config that an event is about, if it names them.
func BindingOf(detail Detail) (binding Binding, ok bool) {
	if bound, ok := detail.(withBinding); ok {
		binding = bound.binding()
	}
	return binding, binding != Binding{}
}

// EvidenceOf returns the files that an event vouches for, if any.
func EvidenceOf(detail Detail) []Evidence {
	if vouching, ok := detail.(withEvidence); ok {
		return vouching.evidence()
	}
	return nil
}

// AgentOf returns the run of a model that an event records, if it records one.
func AgentOf(detail Detail) (run AgentRun, ok bool) {
	if asked, ok := detail.(withAgent); ok {
		run = asked.agent()
	}
	return run, !reflect.ValueOf(run).IsZero()
}

// ReasonOf returns why an event was decided as it was, or "" if it does not say.
func ReasonOf(detail Detail) string {
	if explained, ok := detail.(withReason); ok {
		return explained.reason()
	}
	return ""
}

// allDetails has one value of each event's type. A new event needs its type here, and its rule in statemachine.
func allDetails() []Detail {
	return []Detail{
		Ingested{}, TicketChanged{}, TriageSuggested{}, Triaged{}, Ordered{},
		SpecImported{}, SpecAccepted{}, SpecRejected{}, SpecChanged{},
		ContractDrafted{}, ContractFrozen{}, ContractRejected{}, ContractChanged{}, Approved{},
		WorkspaceAssigned{}, DevelopmentStarted{}, Noted{}, Blocked{}, Resumed{}, TaskAbandoned{}, Reopened{},
		Updated{}, UpdateConflicted{}, Parked{}, Unparked{},
		AgentStarted{}, AgentFinished{}, AgentErrored{}, Summarized{}, Advised{},
		Denied{}, StopRefused{}, ObligationOpened{}, ObligationMet{}, ObligationUnmet{},
		VerifyPassed{}, VerifyFailed{}, VerifyFlaky{}, VerifyErrored{}, VerifyVoided{}, VerifyWaiting{},
		CheckpointConfirmed{}, SideEffectStarted{}, VerdictStale{}, RequirementAttested{}, FindingWaived{},
		ReviewPassed{}, ReviewFailed{}, ReviewKept{}, ReviewDeferred{}, ReviewMissed{},
		WorkCommitted{}, CloseVerified{}, CloseFailed{}, LandVerified{}, LandFailed{}, WorkLanded{}, Closed{},
		Asked{}, Answered{}, SpecReturned{}, Vouched{},
		PullRequestOpened{}, CommentSending{}, CommentSent{},
	}
}
