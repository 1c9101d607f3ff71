package workspace

import (
	"context"

	"flow/internal/task"
	"flow/ledger"
)

// StopStacks removes the containers of a task that is parked. Its volumes and ports are kept.
func StopStacks(ctx context.Context, t *task.Session) {
	RemoveScratchStack(ctx, t)
	own := stackOf(t.Project, t.ID, t.Record.Workspace)
	if !own.Exists() {
		return
	}
	if err := own.Down(context.WithoutCancel(ctx)); err != nil {
		t.Project.Warnf("the stack %s may still be running: %v; stop it with: flow stack down %s", own.Project, err, t.ID)
	}
}

// Unpark appends the entries that bring a parked task back, if a slot is free for it, and starts its stack.
// A stack that does not come up is only a warning, since mending it may be the work.
func Unpark(ctx context.Context, t *task.Session, entries ...ledger.Entry) error {
	err := t.Holding(ctx, slotsLock, func() error {
		if t.Record.State.Active() && !t.Record.Elsewhere {
			if _, err := requireFreeSlot(ctx, t); err != nil {
				return err
			}
		}
		return t.Append(ctx, entries...)
	})
	if err != nil || t.Record.Elsewhere {
		return err
	}
	if err := startStack(ctx, t); err != nil {
		t.Project.Warnf("%v; start it with: flow stack up %s", err, t.ID)
	}
	return nil
}
