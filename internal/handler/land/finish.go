package land

import (
	"context"
	"errors"
	"fmt"

	"flow/internal/handler/review"
	"flow/internal/lock"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// Review says where the review comes from, for a task that lacks one. The zero Review leaves it to the configured reviewer.
type Review struct {
	Pass   bool   // the person who lands the task passes it
	Reason string // for that pass; overruling a failed review takes one

	// Ask, if set, shows verified work to a person and reports whether they pass it. It is used where no reviewer can judge.
	Ask func(id ledger.TaskID) (pass bool, err error)
}

// Finish takes the steps that a task has left, which may be to verify, review and commit it, and then lands it.
func Finish(ctx context.Context, s *task.Store, id ledger.TaskID, given Review) (task.Outcome, error) {
	var caller sm.Actor
	outcome, err := s.WithLock(ctx, id, func(t *task.Session) error {
		caller = t.Caller
		done := t.Project.Announce(ctx, project.Activity{Task: id, Step: project.Landing, Actor: caller, Started: t.Project.World.Now()})
		defer done()
		if finished, err := ClearUp(ctx, t); finished || err != nil {
			return err
		}
		if err := takeStepsLeft(ctx, t, given); err != nil {
			return err
		}
		return landCommitted(ctx, t)
	})
	if caller.IsPerson() && outcome.Task.State != sm.Closed {
		outcome.Checks = verify.Reveal(s.Project, outcome.Task, outcome.Checks)
	}
	return outcome, err
}

// takeStepsLeft brings a task whose work has begun to committed.
func takeStepsLeft(ctx context.Context, t *task.Session, given Review) error {
	if given.Reason != "" {
		if err := task.RequireWords(given.Reason, "--reason"); err != nil {
			return err
		}
	}
	if err := t.RequireKey(ctx); err != nil {
		return err
	}
	// Whoever lands a committed task means that commit. If the files have changed since, only a new pass takes them in.
	if t.Record.State == sm.Committed && !given.Pass {
		return nil
	}
	if err := mayFinish(t); err != nil {
		return err
	}
	if err := verify.UnlessPassed(ctx, t); err != nil {
		return err
	}
	if t.Record.State == sm.Verifying {
		if err := obtainReview(ctx, t, given); err != nil {
			return err
		}
	}
	if t.Record.State == sm.Reviewed {
		return Commit(ctx, t)
	}
	return nil
}

// mayFinish refuses, before anything runs, a landing that could not come about.
func mayFinish(t *task.Session) error {
	onceCommitted := sm.Status{State: sm.Committed}
	if err := onceCommitted.May(sm.Move{Event: sm.WorkLanded, Actor: t.Caller}); err != nil {
		return t.Explain(err)
	}
	if err := task.RequireUnheld(t.Task()); err != nil {
		return err
	}
	state := t.Record.State
	if state.Before(sm.Developing) || state == sm.Closed {
		return t.Refusef("%s is %s, so there is no work to land", t.ID, state)
	}
	if state != sm.Developing {
		return nil
	}
	release, err := t.Locks.TryAcquire(task.LockFor("run", t.ID))
	if errors.Is(err, lock.ErrBusy) {
		return problem.Refused.Errorf("flow run is still at work on %s", t.ID).WithHint("Wait for it to end, or stop it.")
	}
	if err != nil {
		return err
	}
	release()
	return nil
}

// obtainReview takes verified work to reviewed, or returns why it cannot.
func obtainReview(ctx context.Context, t *task.Session, given Review) error {
	history, verdict := t.Record.History, *t.Record.Verdict
	switch {
	case history.StandingReview(verdict) != nil:
		return review.BlindInSession(ctx, t) // which keeps that review, and asks nobody
	case given.Pass:
		return review.ByHandInSession(ctx, t, true, given.Reason)
	case history.LastReview(verdict) != nil:
		return problem.Blocked.Errorf("%s: these very files have failed their review: %s", t.ID, history.LastReview(verdict).Summary).
			WithHint("Change them, or overrule that with: flow land %s --pass --reason REASON", t.ID)
	case t.Project.Config.Agents.Reviewer != nil:
		return review.BlindInSession(ctx, t)
	case given.Ask == nil:
		return awaitsReview(t.ID)
	}
	pass, err := given.Ask(t.ID)
	if err != nil {
		return fmt.Errorf("ask for the review: %w", err)
	}
	if !pass {
		return awaitsReview(t.ID)
	}
	return review.ByHandInSession(ctx, t, true, "")
}

func awaitsReview(id ledger.TaskID) error {
	return problem.Blocked.Errorf("%s has passed its checks, and waits for a person's review", id).
		WithHint("Read `flow report %s`, then land it or send it back:\n  flow land %[1]s --pass\n  %s",
			id, next.ReviewCommand(id, "--fail --reason REASON"))
}
