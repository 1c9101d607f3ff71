package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/text"
	sm "flow/statemachine"
)

// ActForHost makes all later commands those of a host's agent, whatever the environment says.
func (p *Project) ActForHost(name host.Name) {
	p.hookActor = sm.Shell{Declared: p.DeclaredPrefixes()}.ActorOf(sm.Prefix(name))
}

// DeclaredPrefixes returns the actor prefixes that the config adds to the built-in ones.
func (p *Project) DeclaredPrefixes() []sm.Prefix {
	prefixes := make([]sm.Prefix, len(p.Config.Actors))
	for i, prefix := range p.Config.Actors {
		prefixes[i] = sm.Prefix(prefix)
	}
	return prefixes
}

// IsInsideFlow reports whether flow started this command's shell, as a gate or an agent.
func (p *Project) IsInsideFlow() bool { return p.World.Env.Get(InsideVariable) != "" }

// Caller returns who is giving the command. A person is only assumed at a terminal that is no agent's.
func (p *Project) Caller(ctx context.Context) (sm.Actor, error) {
	if p.hookActor != "" {
		return p.hookActor, nil
	}
	env := p.World.Env
	markers := host.MarkersIn(env, p.World.Terminal)
	claim := cmp.Or(p.World.Actor, env.Get(ActorVariable))
	switch {
	case claim != "":
		return p.checkClaim(claim, markers)
	case len(markers) > 0:
		return p.shellWith(markers).ActorOf(sm.Prefix(markers[0].Host)), nil
	case p.IsInsideFlow() && env.Get(AgentVariable) != "":
		return p.checkClaim(env.Get(AgentVariable), nil)
	case p.IsInsideFlow(), !p.World.Terminal:
		return "script:shell", nil
	}
	name, err := p.Main.UserName(ctx)
	if err != nil {
		return "", fmt.Errorf("find the user's name: %w", err)
	}
	name = text.Shorten(text.Line(cmp.Or(name, env.Get("USER"))), 30)
	return sm.Actor("human:" + cmp.Or(name, "unknown")), nil
}

func (p *Project) shellWith(markers []host.Marker) sm.Shell {
	caller := sm.Shell{Declared: p.DeclaredPrefixes(), Inside: p.IsInsideFlow()}
	for _, marker := range markers {
		if marker == host.SharedMarker { // it rules out a person, and no agent's own name
			caller.Inside = true
			continue
		}
		caller.Agents = append(caller.Agents, sm.Prefix(marker.Host))
	}
	return caller
}

// checkClaim returns the actor that a caller names itself, if the rules let its shell do so.
func (p *Project) checkClaim(claim string, markers []host.Marker) (sm.Actor, error) {
	caller := p.shellWith(markers)
	actor, err := sm.ParseActor(claim, caller.Declared)
	if err != nil {
		return "", problem.BadInput.Errorf("%w", err).WithHint(
			"Give --actor or %s as prefix:name. The prefixes are %s; declare others under `actors` in %s.",
			ActorVariable, text.List(sm.Prefixes(caller.Declared)), ConfigFile)
	}
	refusal, refused := errors.AsType[*sm.Refusal](caller.MayClaim(actor))
	if !refused {
		return actor, nil
	}
	const ownTerminal = "A person's steps are taken from a person's own terminal."
	switch {
	case refusal.Reason == sm.ReservedName:
		return "", problem.Refused.Errorf("%s is flow's own name and cannot be claimed", actor).
			WithHint("Choose another name after the colon.")
	case len(markers) > 0:
		return "", problem.Refused.
			Errorf("this is an agent's shell (%s is set), so the actor cannot be %s", markers[0].Variable, actor).
			WithHint("Leave the actor out to act as %s. %s", caller.ActorOf(sm.Prefix(markers[0].Host)), ownTerminal)
	default:
		started := strings.ToLower(text.Line(p.World.Env.Get(InsideVariable)))
		return "", problem.Refused.Errorf("flow started this %s, so the actor cannot be %s", started, actor).
			WithHint(ownTerminal)
	}
}
