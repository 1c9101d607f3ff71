package setup

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/agent"
	"flow/internal/agentrun"
	"flow/internal/project"
	"flow/internal/shell"
	"flow/internal/text"
	"flow/internal/workspace"
)

const installRemedy = "Install it, or add its folder to PATH."

func (d *doctor) checkGates(_ context.Context, results area) error {
	settings := d.project.Config
	for _, configured := range settings.Gates {
		d.checkCommand(results, "the gate "+configured.Name, configured.Run)
	}
	d.checkCommand(results, "worktrees.setup", settings.Worktrees.Setup)
	for _, step := range workspace.PrepareSteps(settings) {
		d.checkCommand(results, "stack.prepare", step.Command)
	}
	if len(settings.Gates) == 0 {
		results.notef("Add the project's tests under `gates` in "+project.ConfigFile+".", "none is configured")
	}
	results.okIfSilent(text.Count(len(settings.Gates), "gate") + ", and no program is missing")
	return nil
}

// checkAgents looks for the agents' programs. It starts a preset's client only for its help, and contacts nothing.
func (d *doctor) checkAgents(ctx context.Context, results area) error {
	p := d.project
	for _, role := range agentrun.Roles() {
		if role.In(p.Config) == nil {
			continue
		}
		configured, err := agentrun.For(p, role)
		if err != nil {
			results.faultIf(err)
			continue
		}
		programs := configured.CLI.Preset.Programs()
		if configured.CLI.Command == "" && len(programs) > 0 && !slices.ContainsFunc(programs, p.World.Env.Has) {
			results.faultf(installRemedy, "the %s needs %s, which is not on the PATH", role, programs[0])
			continue
		}
		if configured.CLI.Command == "" && len(programs) > 0 {
			d.checkFlags(ctx, results, role, configured)
		} else if d.checkCommand(results, "the "+string(role), configured.CLI.Command) {
			results.okf("the %s is %s; it was not started", role, configured.Actor)
		}
	}
	if local := p.Config.Agents.Local; local != nil {
		results.okf("the local model is %s; it was not contacted", local.Model)
	}
	results.okIfSilent("none is configured")
	return nil
}

// checkFlags compares the flags of an agent's preset with what its client's help lists.
func (d *doctor) checkFlags(ctx context.Context, results area, role agentrun.Role, configured agentrun.Agent) {
	mode, client := agent.Judge, configured.CLI.Preset
	if role == agentrun.Developer {
		mode = agent.Work
	}
	switch check, err := configured.CLI.CheckFlags(ctx, mode, d.project.InheritedEnv()); {
	case err != nil:
		results.notef("See that the client starts, and prints its help.",
			"the %s is %s, but its flags were not checked against the --help of %s: %v", role, configured.Actor, client, err)
	case len(check.Rejected) > 0:
		results.faultf("Update the client, or give the agent a `command` that this version accepts.",
			"the %s needs %s, which the --help of %s does not list, and it rejects %s",
			role, text.List(check.Unlisted), client, text.List(check.Rejected))
	case len(check.Unlisted) > 0:
		results.notef("If a run says that the client rejected its command line, update it, or give the agent a `command`.",
			"the %s needs %s, which the --help of %s does not list", role, text.List(check.Unlisted), client)
	default:
		results.okf("the %s is %s, and the --help of %s lists all its flags", role, configured.Actor, client)
	}
}

// checkCommand adds a result for each program of a command that is missing, and reports whether all are there.
func (d *doctor) checkCommand(results area, owner, command string) (complete bool) {
	needs, err := shell.NeedsOf(command)
	if err != nil {
		results.notef("Correct it in "+project.ConfigFile+", unless this machine's sh can read it.",
			"%s is no valid shell command: %v", owner, err)
		return false
	}
	_, hasOwnPath := d.project.Config.Env["PATH"]
	missing := slices.DeleteFunc(needs.Programs, d.isInstalled)
	for _, program := range missing {
		if needs.Certain && !hasOwnPath {
			results.faultf(installRemedy, "%s needs %s, which is not on the PATH", owner, program)
		} else {
			results.notef("Install it, unless the command finds it elsewhere or does without.",
				"%s names %s, which is not on this shell's PATH", owner, program)
		}
	}
	return len(missing) == 0
}

func (d *doctor) isInstalled(program string) bool {
	if filepath.IsAbs(program) {
		_, err := os.Stat(program)
		return err == nil
	}
	return d.project.World.Env.Has(program)
}
