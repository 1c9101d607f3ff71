package verify

import (
	"context"

	"flow/internal/gate"
)

var baseStep = step{plan: func(context.Context, *run) []gate.Step { return nil }}
