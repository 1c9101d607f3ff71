package verify

import (
	"context"

	"flow/internal/gate"
)

var mutationStep = step{plan: func(context.Context, *run) []gate.Step { return nil }}
