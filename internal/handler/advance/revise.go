package advance

import (
	"context"

	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
	sm "flow/statemachine"
)

// Revise takes a task whose spec or contract was edited back to work: it drafts the contract anew, freezes it and starts.
// The rules on who may freeze apply as ever.
func Revise(ctx context.Context, s *task.Store, id ledger.TaskID, amendment terms.Amendment) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := t.RequireKey(ctx); err != nil {
			return err
		}
		if err := terms.Redraft(ctx, t, amendment); err != nil {
			return err
		}
		for t.Record.State.Before(sm.Developing) {
			if err := Step(ctx, t); err != nil {
				return err
			}
		}
		return nil
	})
}
