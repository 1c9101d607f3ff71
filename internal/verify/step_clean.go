package verify

import (
	"context"

	"flow/internal/gate"
)

var cleanStep = step{plan: func(context.Context, *run) []gate.Step { return nil }}
