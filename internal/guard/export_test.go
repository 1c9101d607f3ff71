package guard

import (
	"context"

	"flow/internal/task"
)

// RuleOnStop is ruleOnStop with the ruling's fields as results.
func RuleOnStop(ctx context.Context, t *task.Session, claimed bool) (owed, blocked string, err error) {
	ruling, err := ruleOnStop(ctx, t, claimed)
	return ruling.owed, ruling.blocked, err
}

var (
	DenialOf              = denialOf
	LogDenial             = logDenial
	LogDenialOutsideTasks = logDenialOutsideTasks
)
