package agentrun

import (
	"context"
	"errors"
	"fmt"
	"time"

	"flow/internal/lock"
	"flow/internal/task"
	"flow/internal/workspace"
	sm "flow/statemachine"
)

// An agent works without its task's lock, so two other locks let one flow process end the agent of another.
const (
	workingLock = "agent"     // held for as long as the agent runs
	endingLock  = "end-agent" // held by whoever wants it to end
	endPoll     = 200 * time.Millisecond
)

// ErrEnded is the cause of a context that WhileWanted has ended.
var ErrEnded = errors.New("the agent's task no longer wants it")

// WhileWanted returns the context for an agent that is about to work on a task. It ends when any process calls End,
// or the task closes in another way. The caller holds the task's lock now, and calls done once the agent has gone.
func WhileWanted(ctx context.Context, t *task.Session) (_ context.Context, done func(), err error) {
	release, err := t.Locks.Acquire(ctx, task.LockFor(workingLock, t.ID))
	if err != nil {
		return nil, nil, fmt.Errorf("reserve the task for its agent: %w", err)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(endPoll):
			}
			if isUnwanted(t) {
				cancel(ErrEnded)
			}
		}
	}()
	return ctx, func() {
		cancel(nil)
		release()
	}, nil
}

func isUnwanted(t *task.Session) bool {
	release, err := t.Locks.TryAcquire(task.LockFor(endingLock, t.ID))
	if err != nil {
		return errors.Is(err, lock.ErrBusy)
	}
	release()
	now, err := t.Project.LoadTask(t.ID)
	return err == nil && now.State == sm.Closed
}

// End ends the agent that a flow run has at work on the task, if any, and waits until it has gone.
// Nothing then writes to the worktree while its files are saved.
func End(ctx context.Context, t *task.Session) error {
	defer workspace.RecoverViews(ctx, t)
	if t.Record.History.RunningStep == "" {
		return nil
	}
	err := t.Holding(ctx, task.LockFor(endingLock, t.ID), func() error {
		return t.Holding(ctx, task.LockFor(workingLock, t.ID), func() error { return nil })
	})
	if err != nil {
		return fmt.Errorf("end the agent of %s: %w", t.ID, err)
	}
	return nil
}
