package runner

import (
	"context"

	"flow/internal/problem"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// awaitTask waits until no other command is at work on a task, such as the one that has ended its agent.
// If the wait fails, the next turn says why.
func (r *Runner) awaitTask(ctx context.Context, id ledger.TaskID) {
	if release, err := r.Store.Locks.Await(ctx, task.LockFor("task", id), func() {}); err == nil {
		release()
	}
}

// finishEnded records the end of an agent whose task was closed or parked while it worked, and returns the error that stops the run.
func (a *assignment) finishEnded(ctx context.Context, t *task.Session, run ledger.AgentRun) error {
	ended := ledger.AgentErrored{Agent: run, Reason: ledger.Interrupted}
	if t.Record.Parked {
		if _, err := importCopies(t, a.request.Dir, a.step); err != nil {
			return err
		}
		if err := t.Append(ctx, t.DecisionOf(sm.Bookkeeper, string(a.agent.Actor)+": its task was parked", ended)); err != nil {
			return err
		}
		return task.ExplainBlock(t.Task())
	}
	if err := t.Append(ctx, t.DecisionOf(sm.Bookkeeper, string(a.agent.Actor)+": its task was closed", ended)); err != nil {
		return err
	}
	return problem.Refused.Errorf("%s was closed as %s, so its agent was ended", t.ID, t.Record.Resolution).
		WithHint("To take it up again: flow reopen %s", t.ID)
}
