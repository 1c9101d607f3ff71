package advance

import (
	"cmp"
	"context"

	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
)

// Resume lifts a block and gives the task its attempts again, or brings a parked task back. Only that needs no reason.
func Resume(ctx context.Context, s *task.Store, id ledger.TaskID, reason string) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if isOnlyParked := t.Record.Parked && !t.Record.Blocked; !isOnlyParked || reason != "" {
			if err := task.RequireWords(reason, "--reason"); err != nil {
				return err
			}
		}
		if t.Record.Parked {
			return unpark(ctx, t, reason)
		}
		return t.Append(ctx, t.Decision(reason, ledger.Resumed{Reason: reason}))
	})
}

// Reopen starts a closed task again at specified, on the same log. The reason may be empty.
func Reopen(ctx context.Context, s *task.Store, id ledger.TaskID, reason string) (task.Outcome, error) {
	summary := cmp.Or(reason, "starts again at specified")
	if err := task.RequireWords(summary, "--reason"); err != nil {
		return task.Outcome{}, err
	}
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := t.Append(ctx, t.Decision(summary, ledger.Reopened{Reason: reason})); err != nil {
			return err
		}
		workspace.RemarkOnSavedWork(ctx, t)
		return nil
	})
}
