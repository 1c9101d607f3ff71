package runner

import (
	"context"
	"errors"
	"fmt"

	"flow/internal/agentrun"
	"flow/internal/handler/advance"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// inTurn runs a use case under the task's lock, as flow run's own actor.
func (r *Runner) inTurn(ctx context.Context, id ledger.TaskID, use func(*task.Session) error) (task.Outcome, error) {
	return r.Store.WithLock(ctx, id, func(t *task.Session) error {
		t.Caller = sm.Runner
		return use(t)
	})
}

// turn takes a task one step along the path, and starts an agent where that step is to write something.
// The error is of the kind Blocked whenever the task needs a person.
func (r *Runner) turn(ctx context.Context, id ledger.TaskID) (task.Outcome, error) {
	var due *assignment
	var wanted context.Context
	var agentHasGone func()
	opening, err := r.inTurn(ctx, id, func(t *task.Session) (err error) {
		due, err = r.openTurn(ctx, t)
		if err == nil && due != nil {
			wanted, agentHasGone, err = agentrun.WhileWanted(ctx, t)
		}
		return err
	})
	if err != nil {
		return opening, err
	}
	if due == nil {
		return opening, nil
	}

	// The task's lock is free while the agent works, for its own flow commands.
	answer, agentErr := due.carryOut(wanted, r.Store.Project, opening.Task)
	agentHasGone()
	if errors.Is(context.Cause(wanted), agentrun.ErrEnded) {
		r.awaitTask(ctx, id)
	}

	closing, err := r.inTurn(context.WithoutCancel(ctx), id, func(t *task.Session) error {
		if t.Record.State == sm.Closed || t.Record.Parked {
			return due.finishEnded(ctx, t, answer.Run)
		}
		return due.finish(ctx, t, answer.Run, agentErr)
	})
	closing.Events = append(opening.Events, closing.Events...)
	closing.Remarks = append(opening.Remarks, closing.Remarks...)
	return closing, err
}

// openTurn takes a step that needs no agent, or else returns the assignment that is due.
func (r *Runner) openTurn(ctx context.Context, t *task.Session) (*assignment, error) {
	if t.Record.IsHalted() {
		return nil, task.RequireUnheld(t.Task())
	}
	workspace.RecoverViews(ctx, t)
	if killed := t.Record.History.RunningStep; killed != "" {
		if err := importQuestion(ctx, t, agentDir(t, killed), t.Caller); err != nil {
			return nil, err
		}
		if _, err := importCopies(t, agentDir(t, killed), killed); err != nil {
			return nil, err
		}
	}
	if t.Record.IsAsking() {
		return nil, task.ExplainQuestion(t.Task())
	}
	if t.Record.AgentVerifiedItself() {
		if err := verify.Withdraw(ctx, t, "the agent asked for that verdict, in its own environment"); err != nil {
			return nil, err
		}
	}
	if err := catchUp(ctx, t); err != nil {
		return nil, err
	}
	step := stepForAgent(t.Project, t.Record)
	reviewerIsDue := t.Record.State == sm.Verifying && !t.Next().Person
	spent, limit := t.Record.History.CostUSD, r.Limits.Cost
	if (step != "" || reviewerIsDue) && limit > 0 && spent >= limit {
		return nil, halt(ctx, t, fmt.Sprintf("its agents have cost $%.2f, and the cost limit is $%.2f", spent, limit))
	}
	if step != "" {
		return assign(ctx, t, step, r.Render)
	}
	return nil, stepWithoutAgent(ctx, t)
}

// stepForAgent returns what an agent must write before a task can move on, or "".
func stepForAgent(p *project.Project, record *ledger.Record) ledger.AgentStep {
	step := next.ForAuthor(&record.Task)
	// What an agent left unfinished may parse, and yet be half of the whole.
	if record.State.Before(sm.Contracted) && record.History.UnfinishedStep == step {
		return step
	}
	if isWritten(p, record) && !record.History.OwesTurn(step) {
		return ""
	}
	return step
}

// isWritten reports whether what a task's state asks of its author is there to be judged, or is a person's to write.
func isWritten(p *project.Project, record *ledger.Record) bool {
	switch record.State {
	case sm.Triaged:
		_, _, err := terms.ReadSpec(p, &record.Task, terms.Quiet)
		return err == nil
	case sm.Specified:
		spec, _, err := terms.ReadSpec(p, &record.Task, terms.Quiet)
		needsPerson := err != nil || len(spec.Unsettled) > 0 || record.Developed
		if needsPerson {
			return true
		}
		_, err = terms.ReadProposed(p, &record.Task, terms.Quiet)
		return err == nil && !record.History.ContractStandsRejected
	case sm.Developing:
		return record.History.AwaitsVerdict
	}
	return false
}

func stepWithoutAgent(ctx context.Context, t *task.Session) error {
	switch state := t.Record.State; {
	case state == sm.Ingested, state == sm.Verifying && t.Next().Person:
		return waitForPerson(t.ID, "is "+string(state), t.Next().String())
	case !state.Before(sm.Committed):
		return advance.ConfirmState(ctx, t)
	case state == sm.Specified:
		return freezeOrPause(ctx, t)
	case state == sm.Developing:
		return judgeWork(ctx, t)
	}
	return advance.Step(ctx, t)
}

// waitForPerson returns the error that stops a run of a task. why completes a sentence that begins with the id.
func waitForPerson(id ledger.TaskID, why, how string) *problem.Error {
	return problem.Blocked.Errorf("%s %s, and waits for a person", id, why).WithHint("%s\nThen go on with: flow run %s", how, id)
}
