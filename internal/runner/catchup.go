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
	if t.Record.Setback.IsConflict() && !t.Record.Elsewhere { // somebody may have resolved it
		if _, err := workspace.FinishUpdate(ctx, t); err != nil {
			return err
		}
	}
	needed, err := needsBase(ctx, t)
	if err != nil || !needed {
		return err
	}
	return advance.UpdateInSession(ctx, t)
}

func needsBase(ctx context.Context, t *task.Session) (bool, error) {
	record := t.Record
	failedToLand := record.State == sm.Developing && record.Setback != nil && record.Setback.Event == sm.LandFailed
	isResolvable := record.State == sm.Committed && t.Project.Config.Agents.Developer != nil
	if !diff.HasPosition(t.Task()) || !failedToLand && !isResolvable {
		return false, nil
	}
	base, err := t.Project.Base(ctx)
	if err != nil {
		return false, err
	}
	position, err := diff.PositionOf(ctx, t.Project, base, t.Task())
	return position.WillConflict || failedToLand && position.Behind > 0, err
}
