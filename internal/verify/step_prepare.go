package verify

import (
	"context"

	"flow/internal/gate"
	"flow/internal/workspace"
	"flow/ledger"
)

// prepareStep runs stack.prepare, if the config has it.
var prepareStep = step{
	name: workspace.PrepareCheck, kind: ledger.PreparationCheck, atCheckpoint: true,
	plan: func(_ context.Context, r *run) []gate.Step {
		return workspace.PrepareSteps(r.session.Project.Config)
	},
}
