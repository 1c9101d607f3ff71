package statemachine

// rule says when an event may happen and what it does.
type rule struct {
	event    Event
	from     []State // the event moves a task from these states
	to       State   // to this one,
	stays    []State // and leaves it where it is in these
	decider  decider
	provided condition // what else must hold, if anything
	block    blockRule
	attempts attemptRule
	step     State // the step whose attempts are counted or cleared
}

// decider is who may be the actor of an event.
type decider int

const (
	caller     decider = iota // anyone but flow itself and the local model
	anyone                    // the local model too
	person                    // a human
	reviewer                  // a human, or an agent that flow started at a caller's request
	verifier                  // flow's gates
	bookkeeper                // flow itself
)

// blockRule says whether a block stops an event. What a block stops, parking stops too.
type blockRule int

const (
	unlessBlocked blockRule = iota
	evenIfBlocked
	onlyIfBlocked
)

type attemptRule int

const (
	keepAttempts attemptRule = iota
	countAttempt
	clearStep
	halt        // blocks the task, whatever the count
	startAfresh // clears every count, and the block
)

var (
	unborn  = []State{""}
	open    = between(Ingested, Committed)
	frozen  = between(Contracted, Committed)
	working = between(Developing, Committed)
	judged  = between(Verifying, Committed)
)

var table = []rule{
	{event: TaskIngested, from: unborn, to: Ingested},
	{event: TaskTriaged, from: []State{Ingested}, to: Triaged, stays: between(Triaged, Committed)},
	{event: SpecAccepted, from: []State{Triaged}, to: Specified, attempts: clearStep, step: Specified},
	{event: ContractFrozen, from: []State{Specified}, to: Contracted, provided: mayFreeze, attempts: clearStep, step: Contracted},
	{event: DevelopmentStarted, from: []State{Contracted}, to: Developing},
	{event: VerifyPassed, from: []State{Developing}, to: Verifying, stays: judged, decider: verifier, attempts: clearStep, step: Verifying},
	{event: ReviewPassed, from: []State{Verifying}, to: Reviewed, decider: reviewer, provided: mayReview, attempts: clearStep, step: Reviewed},
	{event: ReviewKept, from: []State{Verifying}, to: Reviewed, decider: bookkeeper, provided: mayKeepReview},
	{event: WorkCommitted, from: []State{Reviewed}, to: Committed},
	{event: TaskClosed, from: []State{Committed}, to: Closed, provided: mayClose, attempts: startAfresh},

	{event: SpecRejected, stays: []State{Triaged}, decider: verifier, attempts: countAttempt, step: Specified},
	{event: ContractRejected, stays: []State{Specified}, decider: verifier, attempts: countAttempt, step: Contracted},
	{event: VerifyFailed, from: working, to: Developing, decider: verifier, attempts: countAttempt, step: Verifying},
	{event: VerifyFlaky, from: working, to: Developing, decider: verifier, attempts: halt},
	{event: ReviewFailed, from: judged, to: Developing, decider: reviewer, provided: mayReview, attempts: countAttempt, step: Reviewed},
	{event: CloseFailed, from: []State{Committed}, to: Developing, decider: verifier, attempts: countAttempt, step: Closed},
	{event: LandFailed, from: []State{Committed}, to: Developing, decider: verifier, attempts: countAttempt, step: Closed},
	{event: VerdictStale, from: judged, to: Developing, decider: bookkeeper},
	{event: UpdateConflicted, from: working, to: Developing, decider: bookkeeper},
	{event: SpecReturned, from: []State{Specified}, to: Triaged, decider: person, attempts: clearStep, step: Contracted},
	{event: SpecChanged, from: frozen, to: Specified, decider: bookkeeper},
	{event: ContractChanged, from: frozen, to: Specified, decider: bookkeeper},

	{event: TaskResumed, stays: open, decider: person, block: onlyIfBlocked, attempts: startAfresh},
	{event: TaskParked, stays: working, decider: person, block: evenIfBlocked},
	{event: TaskUnparked, stays: working, decider: person, block: evenIfBlocked},
	{event: TaskAbandoned, from: open, to: Closed, decider: person, block: evenIfBlocked, attempts: startAfresh},
	{event: TaskReopened, from: []State{Closed}, to: Specified, decider: person, attempts: startAfresh},
	{event: RequirementAttested, stays: working, decider: person, block: evenIfBlocked},
	{event: Approved, stays: open, decider: person, block: evenIfBlocked},
	{event: WorkLanded, stays: []State{Committed}, decider: person},
	{event: ReviewDeferred, stays: []State{Verifying}, decider: reviewer},
	{event: ReviewMissed, stays: between(Specified, Closed), block: evenIfBlocked},
	{event: CommentSending, stays: States(), decider: person, block: evenIfBlocked},
	{event: PullRequestOpened, stays: []State{Committed}, decider: person},
	{event: CommentSent, stays: States(), decider: person, block: evenIfBlocked},
	{event: FindingWaived, stays: working, decider: person, block: evenIfBlocked},
	{event: Answered, stays: open, decider: person, block: evenIfBlocked},
	{event: Vouched, stays: States(), decider: person, block: evenIfBlocked},

	{event: Asked, stays: open, block: evenIfBlocked},
	{event: Noted, stays: States(), decider: anyone, block: evenIfBlocked},
	{event: SpecImported, stays: between(Ingested, Specified)},
	{event: ContractDrafted, stays: between(Ingested, Specified)},
	{event: WorkspaceAssigned, stays: between(Specified, Committed), decider: bookkeeper, block: evenIfBlocked},
	{event: Updated, stays: working, decider: bookkeeper, block: evenIfBlocked},
	{event: AgentStarted, stays: open, decider: bookkeeper},
	{event: AgentFinished, stays: States(), block: evenIfBlocked},
	{event: AgentErrored, stays: States(), decider: bookkeeper, block: evenIfBlocked},
	{event: CheckpointConfirmed, stays: working, decider: verifier, attempts: clearStep, step: Verifying},
	{event: Denied, stays: States(), decider: bookkeeper, block: evenIfBlocked},
	{event: StopRefused, stays: working, decider: bookkeeper},
	{event: ObligationOpened, stays: States(), decider: bookkeeper, block: evenIfBlocked},
	{event: ObligationMet, stays: States(), decider: verifier, block: evenIfBlocked},
	{event: ObligationUnmet, stays: States(), decider: verifier, block: evenIfBlocked},
	{event: TicketChanged, stays: States(), block: evenIfBlocked},
	{event: Ordered, stays: open, block: evenIfBlocked},
	{event: TriageSuggested, stays: open, decider: anyone, block: evenIfBlocked},
	{event: Summarized, stays: States(), decider: anyone, block: evenIfBlocked},
	{event: Advised, stays: open, decider: anyone, block: evenIfBlocked},
	{event: SideEffectStarted, stays: working, decider: verifier},
	{event: VerifyErrored, stays: working, decider: verifier},
	{event: VerifyVoided, stays: working, decider: verifier},
	{event: VerifyWaiting, stays: working, decider: verifier},
	{event: CloseVerified, stays: []State{Committed}, decider: verifier, attempts: clearStep, step: Closed},
	{event: LandVerified, stays: []State{Committed}, decider: verifier, attempts: clearStep, step: Closed},
	{event: TaskBlocked, stays: open, decider: bookkeeper, block: evenIfBlocked, attempts: halt},
}

// heldByQuestion lists what must wait while a question is open: the steps towards a landing, and the gates' verdicts.
var heldByQuestion = []Event{
	SpecAccepted, ContractFrozen, DevelopmentStarted, AgentStarted, VerifyPassed, ReviewPassed, ReviewKept,
	WorkCommitted, PullRequestOpened, WorkLanded, SpecRejected, ContractRejected, VerifyFailed,
}

// Events returns every event name.
func Events() []Event {
	events := make([]Event, len(table))
	for i, rule := range table {
		events[i] = rule.event
	}
	return events
}

// ruleOf returns nil for an unknown event.
func ruleOf(event Event) *rule {
	for i := range table {
		if table[i].event == event {
			return &table[i]
		}
	}
	return nil
}

// CountsAgainst returns the key in Status.Attempts under which the event counts an attempt, if it counts one.
func (e Event) CountsAgainst() (step State, counts bool) {
	if rule := ruleOf(e); rule != nil && rule.attempts == countAttempt {
		return rule.step, true
	}
	return "", false
}

func (d decider) admits(actor Actor) bool {
	switch d {
	case person:
		return actor.IsPerson()
	case verifier:
		return actor == Verifier
	case bookkeeper:
		return actor == Bookkeeper
	case anyone:
		return !actor.IsReserved()
	default:
		return !actor.IsReserved() && MayMove(actor) == nil
	}
}
