package task

import (
	"errors"

	"flow/internal/problem"
	sm "flow/statemachine"
)

// May returns an error unless the rules let the caller decide an event now.
// It is asked before any work is done towards the event.
func (t *Session) May(event sm.Event) error {
	return t.Explain(t.Record.May(sm.Move{Event: event, Actor: t.Caller}))
}

// MayMove returns an error for a caller who can move no task at all.
func (t *Session) MayMove() error { return t.Explain(sm.MayMove(t.Caller)) }

// Explain puts a refusal of the state machine into words for the user. Any other error, and nil, stay as they are.
func (t *Session) Explain(err error) error {
	refusal, ok := errors.AsType[*sm.Refusal](err)
	if !ok {
		return err
	}
	switch refusal.Reason {
	case sm.IsBlocked, sm.IsParked:
		return ExplainBlock(t.Task())
	case sm.AwaitsAnswer:
		return ExplainQuestion(t.Task())
	case sm.NotBlocked:
		return t.Refusef("%s is not blocked", t.ID)
	case sm.NeedsPerson:
		return t.NeedsPerson("this step")
	case sm.WrongActor:
		return mayNotMove(t.Caller)
	case sm.WrongState:
		return t.Refusef("%s is %s, where this step does not apply", t.ID, t.Record.State)
	}
	return problem.Refused.Errorf("%s: %w", t.ID, refusal)
}

// Refusef returns a refusal whose hint is the task's next step.
func (t *Session) Refusef(format string, args ...any) *problem.Error {
	return problem.Refused.Errorf(format, args...).WithHint("%s", t.Next())
}

// NeedsPerson returns the refusal of something that only a person may take, such as "this step".
func (t *Session) NeedsPerson(what string) *problem.Error {
	return problem.Refused.Errorf("%s: only a person may take %s, and %s is not one", t.ID, what, t.Caller).
		WithHint("Ask the task's owner to run this command in their own terminal.")
}

func mayNotMove(caller sm.Actor) *problem.Error {
	return problem.Refused.Errorf("%s may not move a task", caller).
		WithHint("A local model only suggests; give the command as a person, an agent or a script.")
}

// ReasonOf returns why the state machine refused, or "" if err is no refusal of its.
func ReasonOf(err error) sm.Reason {
	if refusal, ok := errors.AsType[*sm.Refusal](err); ok {
		return refusal.Reason
	}
	return ""
}
