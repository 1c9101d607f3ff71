package verify

import (
	"context"

	"flow/internal/gate"
	"flow/internal/workspace"
	"flow/ledger"
)

// stackStep brings the task's Compose stack up to date with the work, if it has one.
var stackStep = step{
	name: workspace.StackCheck, kind: ledger.PreparationCheck, atCheckpoint: true,
	plan: func(ctx context.Context, r *run) []gate.Step {
		return workspace.StackSteps(ctx, r.session, r.change.Tree)
	},
}
