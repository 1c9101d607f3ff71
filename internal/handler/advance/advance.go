// Package advance moves a task along the fixed path, and takes the decisions
// that are no step of their own: to approve, resume or reopen a task, ask and answer, or leave a note.
package advance

import (
	"context"

	"flow/internal/handler/land"
	"flow/internal/handler/review"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// stepFrom holds the one step that leads on from each state.
var stepFrom = map[sm.State]func(context.Context, *task.Session) error{
	sm.Ingested:   askForTriage,
	sm.Triaged:    AcceptSpec,
	sm.Specified:  freeze,
	sm.Contracted: startWithCheckFiles,
	sm.Developing: verify.InSession,
	sm.Verifying:  review.BlindInSession,
	sm.Reviewed:   land.Commit,
	sm.Committed:  land.Close,
	sm.Closed:     askForReopening,
}

// Advance takes the task's next step or, if a target state is given, every step up to it.
func Advance(ctx context.Context, s *task.Store, id ledger.TaskID, to string) (task.Outcome, error) {
	if to == "" {
		return s.WithLock(ctx, id, func(t *task.Session) error {
			if finished, err := land.ClearUp(ctx, t); finished || err != nil {
				return err
			}
			return Step(ctx, t)
		})
	}
	target, err := problem.OneOf(to, "--to", sm.States())
	if err != nil {
		return task.Outcome{}, err
	}
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if _, err := land.ClearUp(ctx, t); err != nil {
			return err
		}
		if target.Before(t.Record.State) {
			return problem.Refused.Errorf("%s is %s, which is past %s", id, t.Record.State, target).
				WithHint("The path leads forward only. %s", t.Next())
		}
		if target == t.Record.State {
			return ConfirmState(ctx, t)
		}
		for t.Record.State.Before(target) {
			if err := Step(ctx, t); err != nil {
				return err
			}
		}
		return nil
	})
}

// Step takes the step that leads on from the task's state.
func Step(ctx context.Context, t *task.Session) error {
	if err := task.RequireUnheld(t.Task()); err != nil {
		return err
	}
	return stepFrom[t.Record.State](ctx, t)
}

// ConfirmState returns an error unless the evidence for the task's state still holds.
// Without it, "the task is there already" would vouch for a stale verdict.
func ConfirmState(ctx context.Context, t *task.Session) error {
	if err := task.RequireUnheld(t.Task()); err != nil {
		return err
	}
	switch state := t.Record.State; {
	case state == sm.Closed, state.Before(sm.Contracted):
		return nil
	case t.Record.Verdict == nil:
		_, err := terms.FrozenOrSendBack(ctx, t)
		return err
	}
	verified, err := verify.VerifiedWork(ctx, t)
	if err != nil {
		return err
	}
	return verify.RecheckHygiene(ctx, t, verified)
}

// AcceptSpec takes a task with a valid spec to specified.
func AcceptSpec(ctx context.Context, t *task.Session) error {
	spec, _, err := terms.ReadSpec(t.Project, t.Task(), t.Project.World.Warn)
	if err != nil {
		return err
	}
	return t.Append(ctx, t.Decision(text.Count(len(spec.Requirements), "requirement"), ledger.SpecAccepted{}))
}

func askForTriage(_ context.Context, t *task.Session) error {
	return t.Refusef("%s needs a type and a complexity", t.ID)
}

func askForReopening(_ context.Context, t *task.Session) error {
	return problem.Refused.Errorf("%s is closed", t.ID).WithHint("A person can start it again with: flow reopen %s", t.ID)
}
