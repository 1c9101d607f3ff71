package verify

import (
	"context"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/text"
	"flow/ledger"
)

// gatesStep runs the project's gates, and skips those whose paths the change does not touch.
var gatesStep = step{
	atCheckpoint: true,
	plan: func(_ context.Context, r *run) []gate.Step {
		return gateChecks(r.session.Project.Config, r.change.concerns)
	},
}

// gateChecks returns a check for each configured gate. One that does not apply is on the record as skipped.
func gateChecks(settings *config.Config, applies func(config.Gate) bool) []gate.Step {
	var checks []gate.Step
	for _, configured := range settings.Gates {
		check := gateCheck(configured)
		if !applies(configured) {
			check.Skip = "nothing changed in " + text.List(configured.Paths)
		}
		checks = append(checks, check)
	}
	return checks
}

// buildChecks returns the gates that must run in a scratch checkout before any test does.
func buildChecks(settings *config.Config) []gate.Step {
	var checks []gate.Step
	for _, configured := range settings.Gates {
		if configured.Role == config.RoleBuild {
			checks = append(checks, gateCheck(configured))
		}
	}
	return checks
}

// gatesBefore returns the gates with no role that run before a check in the worktree. One of them may make what it needs.
func gatesBefore(settings *config.Config, planned gate.Step) []gate.Step {
	var checks []gate.Step
	for _, configured := range settings.Gates {
		if planned.Kind == ledger.GateCheck && configured.Name == planned.Name {
			break
		}
		if configured.Role == "" {
			check := gateCheck(configured)
			check.Retries, check.Seeds = 0, min(check.Seeds, 1)
			checks = append(checks, check)
		}
	}
	return checks
}

func gateCheck(configured config.Gate) gate.Step {
	return gate.Step{
		Name: configured.Name, Kind: ledger.GateCheck, Command: configured.Run, Dir: configured.Dir,
		Timeout: configured.Timeout, Retries: configured.Retries, Seeds: configured.Seeds, Reports: configured.Results,
		RunsTests: configured.Role == config.RoleTests, NeedsStack: !configured.NoStack,
	}
}
