package verify

import (
	"context"

	"flow/internal/gate"
)

var specialCaseStep = step{plan: func(context.Context, *run) []gate.Step { return nil }}
