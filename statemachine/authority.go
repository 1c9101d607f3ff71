package statemachine

// Terms is what bears on who may freeze a spec and its contract. The zero Terms are anyone's to freeze.
type Terms struct {
	Approved         bool     // a person has approved this very spec and contract
	Developed        bool     // the task has been in developing, so this is not its first freeze
	WrittenByAgent   bool     // an agent of flow run wrote them, and the config asks for approval of that
	ExcusesTests     bool     // the spec allows changes to tests
	UnapprovedManual []string // the manual requirements that no person has approved
	NoNewCheck       bool     // no check is meant to fail on the base
	NoProvableCheck  bool     // no new check can be tried on the base
}

// Ground is why a decision that is usually any caller's takes a person.
type Ground string

// The grounds for a freeze, the weightiest first, and the one for a close.
const (
	AlreadyDeveloped  Ground = "development has already begun"
	AgentWroteTerms   Ground = "an agent of flow run wrote it or its spec"
	TestsExcused      Ground = "the spec excuses test changes"
	ManualRequirement Ground = "a requirement is manual"
	NothingNew        Ground = "no check is new"
	NothingProvable   Ground = "every new check has side effects, so none can be tried on the base"
	NotMerged         Ground = "the work is not merged"
)

// NeedsPerson returns why only a person may freeze these terms, or "" if any caller may.
// An author cannot write its own excuses.
func (t Terms) NeedsPerson() Ground {
	switch {
	case t.Approved:
		return ""
	case t.Developed:
		return AlreadyDeveloped
	case t.WrittenByAgent:
		return AgentWroteTerms
	case t.ExcusesTests:
		return TestsExcused
	case len(t.UnapprovedManual) > 0:
		return ManualRequirement
	case t.NoNewCheck:
		return NothingNew
	case t.NoProvableCheck:
		return NothingProvable
	}
	return ""
}

// Review is what bears on who may give a verdict on a tree. The zero Review is a first one.
type Review struct {
	Earlier         Event // the latest verdict on the same tree and contract, if there is one
	EarlierBy       Actor // who gave it
	HasReason       bool  // the new verdict says why
	FromInside      bool  // a gate or an agent that flow started asks for it
	LeavesObjection bool  // it is a pass that does not confirm each of a person's open objections
}

// A condition is a part of a rule that depends on the move's circumstances. It returns no Reason if it is met.
type condition func(Move) (Reason, Ground)

func mayFreeze(move Move) (Reason, Ground) {
	if ground := move.Terms.NeedsPerson(); ground != "" && !move.Actor.IsPerson() {
		return NeedsPerson, ground
	}
	return "", ""
}

func mayClose(move Move) (Reason, Ground) {
	if move.Unmerged && !move.Actor.IsPerson() {
		return NeedsPerson, NotMerged
	}
	return "", ""
}

// mayReview lets a model judge a tree once, or asking again would buy another answer.
// A person may overrule anyone, with a reason.
func mayReview(move Move) (Reason, Ground) {
	review := move.Review
	switch {
	case review.FromInside:
		return InsideFlow, ""
	case review.LeavesObjection && !move.Actor.IsPerson():
		return ObjectionOpen, ""
	case review.Earlier == "":
		return "", ""
	case !move.Actor.IsPerson():
		return AlreadyReviewed, ""
	case review.Earlier != move.Event && review.EarlierBy != move.Actor && !review.HasReason:
		return NeedsReason, ""
	}
	return "", ""
}

// mayKeepReview lets a passing review hold for its tree and contract, however often the gates' pass is lost and regained.
func mayKeepReview(move Move) (Reason, Ground) {
	if move.Unreviewed {
		return NotReviewed, ""
	}
	return "", ""
}

// IsDecision reports whether a move counts for more because its actor is a person: the rules would refuse it to any other caller.
// A person's freeze is always one, since a log does not show every ground on which a freeze takes a person.
func (m Move) IsDecision() bool {
	rule := ruleOf(m.Event)
	switch {
	case rule == nil || !m.Actor.IsPerson():
		return false
	case rule.decider == person, rule.decider == reviewer, m.Event == ContractFrozen:
		return true
	case rule.provided == nil:
		return false
	}
	m.Actor = Runner
	reason, _ := rule.provided(m)
	return reason != ""
}

// MayReinstatePass reports whether an actor who passes a review may first bring back
// the gates' pass that a failed review took away.
func (s Status) MayReinstatePass(actor Actor) bool {
	return actor.IsPerson() && s.State == Developing && !s.IsHalted()
}

// MayMove returns a *Refusal for an actor who can move no task at all: a local model only suggests.
func MayMove(actor Actor) error {
	if actor.Prefix() == Ollama {
		return &Refusal{Reason: WrongActor, Move: Move{Actor: actor}}
	}
	return nil
}

// MayChooseLine returns a *Refusal unless the actor may settle which of two diverged logs goes on.
func MayChooseLine(actor Actor) error {
	if !actor.IsPerson() {
		return &Refusal{Reason: NeedsPerson, Move: Move{Actor: actor}}
	}
	return nil
}

// MayVerifyAgentsWork reports whether a pass that this actor asks for counts while an agent is at work.
// Anyone else may be that agent, with an environment of its own making.
func MayVerifyAgentsWork(asker Actor) bool { return asker == Runner || asker.IsPerson() }
