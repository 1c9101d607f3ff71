package setup

import (
	"context"

	"flow/internal/agentrun"
	"flow/internal/problem"
)

// checkConfinement says of each agent whether it will be confined, and what is missing if not. That is no fault, since flow goes on.
func (d *doctor) checkConfinement(ctx context.Context, results area) error {
	for _, role := range agentrun.Roles() {
		configured, err := agentrun.For(d.project, role)
		if err != nil { // there is none, or checkAgents has reported it
			continue
		}
		if err := configured.CheckConfinement(ctx); err != nil {
			why := problem.Explain(err)
			results.notef(why.Hint, "the %s is not confined: %s", role, why.Message)
		} else {
			results.okf("the %s is confined by bubblewrap", role)
		}
	}
	return nil
}
