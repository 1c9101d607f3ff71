package verify

import (
	"context"

	"flow/internal/gate"
)

var heldStep = step{plan: func(context.Context, *run) []gate.Step { return nil }}
