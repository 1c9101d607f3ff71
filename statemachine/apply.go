package statemachine

import (
	"maps"
	"slices"
)

// Status is all that the rules know of a task. The zero Status is a task that
// is yet to be ingested.
type Status struct {
	State    State         `json:"state"`
	Blocked  bool          `json:"blocked"`
	Parked   bool          `json:"parked,omitempty"`
	Attempts map[State]int `json:"attempts"` // failures, by the state that the failed step leads to
}

// Move is an event as the rules see it. A circumstance that is left out stands in
// nobody's way, so a caller can ask early, and again when it knows more.
type Move struct {
	Event       Event
	Actor       Actor // who decided
	By          Actor // who asked, where that is someone else
	MaxAttempts int   // the limit in force, for an event that counts an attempt

	Unanswered bool   // a question waits for a person's answer
	Terms      Terms  // for ContractFrozen
	Review     Review // for ReviewPassed and ReviewFailed
	Unreviewed bool   // for ReviewKept: no passing review holds for the tree and contract
	Unmerged   bool   // for TaskClosed: the base lacks the work
}

// HoldsSlot reports whether the task takes one of the limited slots.
func (s Status) HoldsSlot() bool { return s.State.Active() && !s.Parked }

// IsHalted reports whether no step can be taken until a person resumes the task.
func (s Status) IsHalted() bool { return s.Blocked || s.Parked }

// May returns the *Refusal that Apply would, or nil.
func (s Status) May(move Move) error {
	_, err := s.ruleFor(move)
	return err
}

// ruleFor returns the rule that allows a move, or a *Refusal.
func (s Status) ruleFor(move Move) (*rule, error) {
	rule := ruleOf(move.Event)
	if rule == nil {
		return nil, &Refusal{Reason: UnknownEvent, Move: move, State: s.State}
	}
	if reason, refused := rule.refuses(s, move); refused {
		return nil, &Refusal{Reason: reason, Move: move, State: s.State}
	}
	if rule.provided != nil {
		if reason, ground := rule.provided(move); reason != "" {
			return nil, &Refusal{Reason: reason, Ground: ground, Move: move, State: s.State}
		}
	}
	return rule, nil
}

// Apply returns the status after the move, or a *Refusal.
func (s Status) Apply(move Move) (Status, error) {
	rule, err := s.ruleFor(move)
	if err != nil {
		return s, err
	}

	next := Status{State: s.State, Blocked: s.Blocked, Attempts: map[State]int{}}
	maps.Copy(next.Attempts, s.Attempts)
	if slices.Contains(rule.from, s.State) {
		next.State = rule.to
	}
	next.Parked = rule.event == TaskParked || s.Parked && rule.event != TaskUnparked && next.State != Closed
	switch rule.attempts {
	case countAttempt:
		next.Attempts[rule.step]++
		next.Blocked = next.Attempts[rule.step] >= move.MaxAttempts
	case clearStep:
		delete(next.Attempts, rule.step)
	case halt:
		next.Blocked = true
	case startAfresh:
		clear(next.Attempts)
		next.Blocked = false
	}
	return next, nil
}

func (r *rule) refuses(s Status, move Move) (Reason, bool) {
	switch {
	case s.Blocked && r.block == unlessBlocked:
		return IsBlocked, true
	case s.Parked && (r.block == unlessBlocked || r.event == TaskParked):
		return IsParked, true
	case !move.Actor.IsPerson() && (r.decider == person || r.decider == reviewer && move.By == ""):
		return NeedsPerson, true
	case !r.decider.admits(move.Actor), move.By != "" && !caller.admits(move.By):
		return WrongActor, true
	case !slices.Contains(r.from, s.State) && !slices.Contains(r.stays, s.State):
		return WrongState, true
	case !s.Blocked && r.block == onlyIfBlocked:
		return NotBlocked, true
	case !s.Parked && r.event == TaskUnparked:
		return NotParked, true
	case move.Unanswered && slices.Contains(heldByQuestion, move.Event):
		return AwaitsAnswer, true
	}
	return "", false
}
