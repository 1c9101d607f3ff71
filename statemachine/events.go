package statemachine

// Event names something that happens to a task. The list is closed.
type Event string

// The steps forward.
const (
	TaskIngested       Event = "ingested"
	TaskTriaged        Event = "triaged"
	SpecAccepted       Event = "specified"
	ContractFrozen     Event = "contract_frozen"
	DevelopmentStarted Event = "development_started"
	VerifyPassed       Event = "verify_passed"
	ReviewPassed       Event = "review_passed"
	WorkCommitted      Event = "committed"
	TaskClosed         Event = "closed"
)

// Failures, and the ways back.
const (
	SpecRejected     Event = "spec_rejected"
	ContractRejected Event = "contract_rejected"
	VerifyFailed     Event = "verify_failed"
	ReviewFailed     Event = "review_failed"
	VerifyFlaky      Event = "verify_flaky"
	CloseFailed      Event = "close_failed"
	LandFailed       Event = "land_failed"
	VerdictStale     Event = "verdict_stale"
	UpdateConflicted Event = "update_conflicted"
	SpecChanged      Event = "spec_changed"
	ContractChanged  Event = "contract_changed"
	SpecReturned     Event = "spec_returned"
)

// A person's decisions.
const (
	TaskResumed         Event = "resumed"
	TaskParked          Event = "parked"
	TaskUnparked        Event = "unparked"
	TaskAbandoned       Event = "abandoned"
	TaskReopened        Event = "reopened"
	RequirementAttested Event = "attested"
	Approved            Event = "approved"
	WorkLanded          Event = "landed"
	CommentSending      Event = "comment_sending"
	PullRequestOpened   Event = "pull_request_opened"
	CommentSent         Event = "comment_sent"
	FindingWaived       Event = "waived"
	Answered            Event = "answered"
	Vouched             Event = "vouched"
)

// Facts that leave the state as it is.
const (
	Noted               Event = "note"
	Asked               Event = "asked"
	SpecImported        Event = "spec_imported"
	ContractDrafted     Event = "contract_drafted"
	WorkspaceAssigned   Event = "workspace_assigned"
	Updated             Event = "updated"
	AgentStarted        Event = "agent_started"
	AgentFinished       Event = "agent_finished"
	AgentErrored        Event = "agent_errored"
	CheckpointConfirmed Event = "checkpoint_confirmed"
	Denied              Event = "denied"
	StopRefused         Event = "stop_refused"
	ObligationOpened    Event = "obligation_opened"
	ObligationMet       Event = "obligation_met"
	ObligationUnmet     Event = "obligation_unmet"
	TicketChanged       Event = "ticket_changed"
	Ordered             Event = "ordered"
	TriageSuggested     Event = "triage_suggested"
	Summarized          Event = "summarized"
	Advised             Event = "advised"
	ReviewKept          Event = "review_kept"
	ReviewDeferred      Event = "review_deferred"
	ReviewMissed        Event = "review_missed"
	SideEffectStarted   Event = "side_effect_started"
	VerifyErrored       Event = "verify_errored"
	VerifyVoided        Event = "verify_voided"
	VerifyWaiting       Event = "verify_waiting"
	CloseVerified       Event = "close_verified"
	LandVerified        Event = "land_verified"
	TaskBlocked         Event = "blocked"
)
