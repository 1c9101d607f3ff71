package verify

import (
	"context"

	"flow/internal/gate"
)

// callersStep runs what the caller adds after the gates, such as flow run's look at an agent's progress.
var callersStep = step{
	atCheckpoint: true,
	plan:         func(_ context.Context, r *run) []gate.Step { return r.afterGates },
}
