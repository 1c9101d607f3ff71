package ledger

// History is what a task's whole log tells beyond task.json. It is derived in the
// same pass as the Task, is stored nowhere, and is not to be changed by its readers.
type History struct {
	// What people have approved, attested and waived, and what anyone has noted.

	approvals    []*EventOf[Approved] // since the task was last reopened, or its spec sent back
	attestations []*EventOf[RequirementAttested]
	waivers      []*EventOf[FindingWaived]
	notes        []*Event

	// TermsAreApproved is true from a person's approval of the spec and the contract until flow knows them to be frozen or rewritten.
	TermsAreApproved bool

	// Replies are what people have answered the task's author, oldest first.
	Replies []Reply

	replyIsUnheard     bool // no agent has started since the latest
	contractIsReturned bool // it went back with its spec, and no agent has started on it since

	toldOf  []Finding // what the latest agent was started to repair
	stoodBy []Finding // what agents were told of, and have had their turn at

	// Where the task's work has been, and which commits it has had.

	// LastCommit is the commit of the latest WorkCommitted since the task was last reopened, or "".
	// Unlike Task.Commit, it outlasts a return to developing.
	LastCommit string
	// BaseOfLastCommit is the base that LastCommit passed the gates against.
	BaseOfLastCommit string
	// LastSeenHead is the head of the task's branch when the gates last gave a verdict
	// or waited for a person, or when the work was committed. A reopening clears it.
	LastSeenHead string
	// FirstBase is the first commit of the base that the work was set against since the task was last reopened, or "".
	FirstBase string
	// LastPullRequest is the latest that was opened since the task was last reopened, or nil.
	// Unlike Task.PullRequest, it outlasts a return to developing, as the pull request does.
	LastPullRequest *PullRequestOpened

	// Conflicted lists the files that an update has ever left in conflict.
	Conflicted []string

	// LastWorkspace is the one that this clone last assigned. Unlike Task.Workspace, it outlasts the close.
	// For a task that was only ever elsewhere, it has the branch alone.
	LastWorkspace Workspace
	// Assignments counts how often this clone has assigned or changed the workspace.
	Assignments int
	// WasElsewhere is true if another clone has ever taken the task up.
	WasElsewhere bool

	// CheckFiles are those of the latest freeze.
	CheckFiles []Evidence

	frozenCopies []Evidence

	// What the gates have found.

	// LastPass is the gates' latest pass, whether or not it still stands, or nil.
	LastPass *EventOf[VerifyPassed]
	// FruitlessRuns counts the events that are IsFruitless, since the last verdict or a person's last word.
	FruitlessRuns int

	runs          []*EventOf[GateResult]   // all of them
	sinceFreeze   []*EventOf[GateResult]   // those under today's contract
	failures      []*EventOf[VerifyFailed] // since the task was last resumed
	landingPasses []*EventOf[LandVerified] // since it was last reopened
	findings      [][]Check                // of each event that has checks
	sideEffects   []SideEffect             // each start of a check that has them
	fault         *Setback                 // what was last found wrong with the work itself

	// The verdicts of people and of the blind reviewer.

	// LastReviewPass is the latest passing review of any tree, or nil.
	LastReviewPass *EventOf[ReviewPassed]
	// BlindPasses are those that the blind reviewer gave, oldest first.
	BlindPasses []*EventOf[ReviewPassed]

	reviews       []*EventOf[ReviewResult]
	deferrals     []*EventOf[ReviewDeferred] // since the last passing review
	misses        []ReviewMissed
	lapsedReviews int // how many of reviews came before the last reopening or objection

	// What flow run needs to know of its earlier turns.

	// CostUSD is what agents have reported since a person last resumed or reopened the task.
	CostUSD float64
	// AgentWroteTerms is true if an agent was ever started for the spec or the contract.
	AgentWroteTerms bool
	// HadDeveloper is true if an agent was ever started for any step that writes.
	HadDeveloper bool
	// RunningStep is that of an agent that was started and has no end on record, or "".
	// Between two turns, that agent was killed.
	RunningStep AgentStep
	// UnfinishedStep is that of an agent that was killed or errored, or "" once a person has approved or resumed.
	UnfinishedStep AgentStep
	// ContractStandsRejected is true from a rejection until an agent has written again, or a person has had a word.
	ContractStandsRejected bool
	// AwaitsVerdict is true if the work should be judged before any agent is started:
	// one has ended unjudged, or what held up the last run was not the work.
	AwaitsVerdict bool
	// ConfirmedPlan is the plan as the gates last confirmed it, or else as the first agent found it.
	ConfirmedPlan Checkpoints

	isResolving   bool                   // an update has left a conflict
	planIsKnown   bool                   // so ConfirmedPlan is not taken from the next agent's start
	passedByAgent bool                   // the latest pass may have been asked for by the agent at work
	judged        []*EventOf[GateResult] // since a person's last word, or the freeze
	judgedEarlier []*EventOf[GateResult] // those of them that came before the last agent started

	// What the hooks need to know of their earlier answers.

	// StopsRefused counts how often an agent was kept from ending its turn, since it last got anywhere.
	StopsRefused int

	openings []*EventOf[ObligationOpened]
	met      []string // the ids of the openings that were answered

	// What the local model has said of the task, and what was posted to its ticket.

	// Suggestion is the latest triage that was suggested for the ticket as it now stands, or nil.
	Suggestion *EventOf[TriageSuggested]
	// LastSummary is the latest account of the task's diff, of whichever tree, or nil.
	LastSummary *EventOf[Summarized]

	tries []*EventOf[CommentSending]
	sent  []*EventOf[CommentSent]
}

// fold only appends to lists or replaces them, so a copy of a History stays true while the original goes on.
func (h *History) fold(event *Event) {
	h.foldDecisions(event)
	h.foldTermsApproval(event)
	h.foldWork(event)
	h.foldRuns(event)
	h.foldReviews(event)
	h.foldAgents(event)
	h.foldUnheard(event)
	h.foldStance(event)
	h.foldGuards(event)
	h.foldTicket(event)
}
