package verify

import (
	"context"

	"flow/internal/gate"
	"flow/internal/workspace"
	"flow/ledger"
)

// servicesStep fails work whose stack has a job that failed while the checks ran, such as a slow migration.
var servicesStep = step{
	name: workspace.ServicesCheck, kind: ledger.PreparationCheck,
	plan: func(ctx context.Context, r *run) []gate.Step { return workspace.ServicesSteps(ctx, r.session) },
}
