// Package agentrun starts the models that a project has configured, gives each its
// actor and environment, and records what a run took or why it gave no answer.
package agentrun

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/agent"
	"flow/internal/config"
	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/testrun"
	"flow/internal/text"
	sm "flow/statemachine"
)

// Role is what an agent is configured for. It is the agent's key under `agents`.
type Role string

// The roles.
const (
	Developer Role = "developer"
	Reviewer  Role = "reviewer"
	Adviser   Role = "adviser"
)

// Roles lists every role.
func Roles() []Role { return []Role{Developer, Reviewer, Adviser} }

// In returns the config's agent for the role, or nil.
func (r Role) In(settings *config.Config) *config.Agent {
	switch r {
	case Developer:
		return settings.Agents.Developer
	case Reviewer:
		return settings.Agents.Reviewer
	default:
		return settings.Agents.Adviser
	}
}

// Agent is a configured agent in one role.
type Agent struct {
	Actor sm.Actor
	CLI   agent.Agent

	project    *project.Project
	role       Role
	unconfined bool
}

// For returns the project's agent for a role. It starts nothing.
func For(p *project.Project, role Role) (Agent, error) {
	configured := role.In(p.Config)
	if configured == nil {
		return Agent{}, problem.BadInput.Errorf("no %s is configured", role).
			WithHint("Add one to %s, such as: agents: {%s: {preset: claude}}", project.ConfigFile, role)
	}
	actor, err := actorOf(configured, role, p.DeclaredPrefixes())
	if err != nil {
		return Agent{}, problem.BadInput.Errorf("%s: agents.%s.actor: %w", project.ConfigFile, role, err).
			WithHint("Choose another, or declare its prefix under `actors`.")
	}
	return Agent{Actor: actor, project: p, role: role, unconfined: configured.Unconfined, CLI: agent.Agent{
		Preset: agent.Preset(configured.Preset), Command: anchorScripts(configured.Command, p.Main.Dir),
		Args: configured.Args, Model: configured.Model, Timeout: configured.Timeout,
	}}, nil
}

// actorOf returns the actor that the config gives an agent, or else one made of its preset and its role.
func actorOf(configured *config.Agent, role Role, declared []sm.Prefix) (sm.Actor, error) {
	name := "script:" + string(role)
	if slices.Contains(sm.Prefixes(declared), sm.Prefix(configured.Preset)) {
		name = configured.Preset + ":" + string(role)
	} else if configured.Preset != "" {
		name = "script:" + configured.Preset + "-" + string(role)
	}
	actor, err := sm.ParseActor(cmp.Or(configured.Actor, name), declared)
	if err != nil {
		return "", err
	}
	if actor.IsReserved() {
		return "", fmt.Errorf("%s is flow's own name", actor)
	}
	return actor, nil
}

// anchorScripts makes the scripts that a command calls those of the main checkout,
// wherever the agent starts, so that a task cannot rewrite its own reviewer.
func anchorScripts(command, mainDir string) string {
	return testrun.Anchor(command, func(script string) string {
		full := filepath.Join(mainDir, filepath.FromSlash(script))
		if _, err := os.Stat(full); err != nil {
			return ""
		}
		return text.ShellWord(full)
	})
}

// Environment makes env fit for a fresh agent, which can then pose neither as a person nor as whoever started flow.
func (a Agent) Environment(env proc.Env) proc.Env {
	return env.
		Without(func(name string) bool { return name == project.ActorVariable || host.IsMarker(name) }).
		With(map[string]string{project.InsideVariable: "agent", project.AgentVariable: string(a.Actor)})
}
