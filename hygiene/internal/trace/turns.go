package trace

import (
	"flow/hygiene/internal/claims"
	"flow/hygiene/internal/model"
)

// Turns returns what a top-level test does for each row of its tables. It returns none if the test is too large to follow.
func Turns(test *model.Test) []claims.Turn {
	var turns []claims.Turn
	for _, way := range runsOf(test) {
		var turn claims.Turn
		for _, step := range way.steps {
			turn.Steps = append(append(turn.Steps, step.code), step.under...)
			if step.role == claim || step.code.Is(model.Invocation) && claims.MayCheck(step.code) {
				turn.Claims = append(turn.Claims, step.code)
			}
		}
		turns = append(turns, turn)
	}
	return turns
}
