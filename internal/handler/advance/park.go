package advance

import (
	"cmp"
	"context"
	"errors"

	"flow/internal/agentrun"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// Park sets a task aside: it ends its agent, stops its stack and frees its slot. The worktree stays. The reason may be empty.
func Park(ctx context.Context, s *task.Store, id ledger.TaskID, reason string) (task.Outcome, error) {
	summary := cmp.Or(reason, "set aside, with its work")
	if err := task.RequireWords(summary, "--reason"); err != nil {
		return task.Outcome{}, err
	}
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := t.May(sm.TaskParked); err != nil {
			return err
		}
		if err := t.RequireKey(ctx); err != nil {
			return err
		}
		if err := agentrun.End(ctx, t); err != nil {
			return err
		}
		workspace.StopStacks(ctx, t)
		return t.Append(ctx, t.Decision(summary, ledger.Parked{Reason: reason}))
	})
}

// unpark brings a parked task back with the attempts that it had. One that is blocked too takes a reason, as any block does.
func unpark(ctx context.Context, t *task.Session, reason string) error {
	if err := t.May(sm.TaskUnparked); err != nil {
		return err
	}
	entries := []ledger.Entry{t.Decision(cmp.Or(reason, "back at "+string(t.Record.State)), ledger.Unparked{Reason: reason})}
	if t.Record.Blocked {
		entries = append(entries, t.Decision(reason, ledger.Resumed{Reason: reason}))
	}
	return workspace.Unpark(ctx, t, entries...)
}

// ResumeWhenFree is Resume that waits for as long as a parked task finds no slot.
func ResumeWhenFree(ctx context.Context, s *task.Store, id ledger.TaskID, reason string) (task.Outcome, error) {
	for told := false; ; told = true {
		outcome, err := Resume(ctx, s, id, reason)
		if !errors.Is(err, workspace.ErrNoSlot) {
			return outcome, err
		}
		if !told {
			s.Project.Warnf("%v; waiting for one, and Ctrl-C leaves the task parked", err)
		}
		if !workspace.AwaitSlot(ctx) {
			return outcome, err
		}
	}
}
