package workspace

import (
	"context"

	"flow/internal/stack"
	"flow/internal/task"
)

// Visit gives a task of a temporary project ports and a worktree that is set up, at whatever its branch holds there.
// Unlike TakeOver, it does not look for the work that the record names. The caller ends it with EndVisit.
func Visit(ctx context.Context, t *task.Session) error {
	if err := lockAndAssign(ctx, t); err != nil {
		return err
	}
	if err := ensureWorktree(ctx, t); err != nil {
		return err
	}
	_, err := setUpWorktree(ctx, t, false)
	return err
}

// EndVisit removes the stack of a Visit, with its data. The files go with the temporary project.
func EndVisit(ctx context.Context, t *task.Session) {
	endStack(ctx, t, t.Record.Workspace, (*stack.Stack).Remove)
}
