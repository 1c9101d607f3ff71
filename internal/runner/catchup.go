package runner

import (
	"context"

	"flow/internal/diff"
	"flow/internal/handler/advance"
	"flow/internal/task"
	"flow/internal/workspace"
	sm "flow/statemachine"
)

// catchUp brings the base into a task that cannot land without it, so that the agent finds the conflict
// or the clash in its worktree. An agent may not be able to write to git, and need not.
func catchUp(ctx context.Context, t *task.Session) error {
	setback := t.Record.Setback
	hasClashed := t.Record.State == sm.Developing && setback != nil && (setback.Event == sm.LandFailed || setback.IsConflict())
	mayConflict := t.Record.State == sm.Committed && t.Project.Config.Agents.Developer != nil
	if !diff.HasPosition(t.Task()) || !hasClashed && !mayConflict {
		return nil
	}
	if unresolved, err := workspace.FinishUpdate(ctx, t); err != nil || len(unresolved) > 0 {
		return err
	}
	base, err := t.Project.Base(ctx)
	if err != nil {
		return err
	}
	position, err := diff.PositionOf(ctx, t.Project, base, t.Task())
	if err != nil {
		return err
	}
	if position.WillConflict || hasClashed && position.Behind > 0 {
		return advance.UpdateInSession(ctx, t)
	}
	return nil
}
