package land

import (
	"context"

	"flow/internal/task"
	"flow/internal/workspace"
)

// ClearUp deals with what a killed landing, close or abandon has left behind.
// It reports whether that command had closed this task, and is now finished.
func ClearUp(ctx context.Context, t *task.Session) (finished bool, err error) {
	if err := workspace.UndoInterruptedLanding(ctx, t.Locks, t.Project); err != nil {
		return false, err
	}
	if !workspace.AwaitsRemoval(t.Project, t.Task()) {
		return false, nil
	}
	return true, workspace.FinishRemoval(ctx, t)
}
