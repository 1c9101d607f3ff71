package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"flow/internal/handler/status"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// walk takes one task as far as it goes, and tells a person if it then needs one.
func (r *Runner) walk(ctx context.Context, result *Result) {
	p := r.Store.Project
	wasBlocked := result.Blocked
	done := p.Announce(ctx, project.Activity{Task: result.ID, Started: p.World.Now()})
	err := r.takeTurns(ctx, result)
	done()
	result.waitsForSlot = errors.Is(err, workspace.ErrNoSlot)
	result.Stopped = nil
	if err == nil {
		return
	}
	stopped := *problem.Explain(err)
	result.Stopped = &stopped
	if wasBlocked || result.waitsForSlot || ctx.Err() != nil {
		return
	}
	if result.Blocked {
		stopped.Kind = problem.Blocked
	}
	if stopped.Kind == problem.Blocked && status.ItemFor(ctx, p, result.Task) != nil {
		stopped.Hint = strings.TrimSpace(stopped.Hint + "\nOr decide it with one key in: flow inbox")
	}
	if err := notify(ctx, p, result.Task, result.Stopped, r.Output); err != nil {
		p.Warnf("the notify command did not succeed: %v", err)
	}
	if result.Blocked && p.Config.Agents.Adviser != nil {
		outcome, err := r.inTurn(ctx, result.ID, func(t *task.Session) error { return advise(ctx, t) })
		r.reportTurn(result, outcome)
		if err != nil {
			p.World.Warn(problem.Explain(err).Message)
		}
	}
}

// takeTurns moves a task on until it is committed, cannot go on, or reaches the time limit.
// It takes at least one turn, which for a committed task sees that the verdict still holds.
func (r *Runner) takeTurns(ctx context.Context, result *Result) error {
	timed, cancel := context.WithTimeout(ctx, r.Limits.Time)
	defer cancel()
	for ctx.Err() == nil {
		if timed.Err() != nil {
			outcome, err := r.inTurn(ctx, result.ID, func(t *task.Session) error {
				return halt(ctx, t, fmt.Sprintf("the time limit of %s has passed", r.Limits.Time))
			})
			r.reportTurn(result, outcome)
			return err
		}
		before := result.State
		outcome, err := r.turn(timed, result.ID)
		r.reportTurn(result, outcome)
		if err != nil && timed.Err() == nil && !canGoOn(result.Task, before, err) {
			return err
		}
		if ctx.Err() == nil && !result.State.Before(sm.Committed) {
			return nil
		}
	}
	return ctx.Err()
}

// canGoOn reports whether a run takes another turn after an error. It does after a failure,
// which has cost an attempt, and after a refusal that sent the task back, such as for a stale verdict.
func canGoOn(now *ledger.Task, before sm.State, err error) bool {
	if now.Blocked {
		return false
	}
	kind := problem.Explain(err).Kind
	return kind == problem.Failed || kind == problem.Refused && now.State.Before(before)
}

// reportTurn reports what a turn did, and keeps the task as it left it.
func (r *Runner) reportTurn(result *Result, outcome task.Outcome) {
	if outcome.Task != nil {
		result.Task, result.Next = outcome.Task, outcome.Next
		r.Report(outcome)
	}
}
