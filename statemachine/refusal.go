package statemachine

import "fmt"

// Reason is the kind of a refusal.
type Reason string

// The reasons for a refusal.
const (
	UnknownEvent    Reason = "unknown event"
	IsBlocked       Reason = "the task is blocked"
	NotBlocked      Reason = "the task is not blocked"
	IsParked        Reason = "the task is parked"
	NotParked       Reason = "the task is not parked"
	AwaitsAnswer    Reason = "a question waits for an answer"
	ObjectionOpen   Reason = "a person's objection is still open"
	NeedsPerson     Reason = "only a person may decide it"
	WrongActor      Reason = "this actor may not cause it"
	WrongState      Reason = "not possible in this state"
	AlreadyReviewed Reason = "only a person may review a tree again"
	NotReviewed     Reason = "no passing review holds for this tree and contract"
	NeedsReason     Reason = "to overrule another's review takes a reason"
	InsideFlow      Reason = "what flow has started may not do it"
	ReservedName    Reason = "the name is flow's own"
	AgentsShell     Reason = "the shell is another agent's"
)

// Refusal is something that the rules do not allow.
type Refusal struct {
	Reason Reason
	Ground Ground // with NeedsPerson, where other callers may cause the event in other circumstances
	Move   Move   // only the Actor, where no event was asked about
	State  State
}

func (r *Refusal) Error() string {
	why := string(r.Reason)
	if r.Ground != "" {
		why += ", because " + string(r.Ground)
	}
	if r.Move.Event == "" && r.Reason != UnknownEvent {
		return fmt.Sprintf("actor %q: %s", r.Move.Actor, why)
	}
	return fmt.Sprintf("event %q by %q in state %q: %s", r.Move.Event, r.Move.Actor, r.State, why)
}
