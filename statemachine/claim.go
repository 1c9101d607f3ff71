package statemachine

import "slices"

// Shell is what the environment of a command tells of who gives it.
type Shell struct {
	Agents   []Prefix // those whose markers are set
	Declared []Prefix // the prefixes that the config adds
	Inside   bool     // flow started it, as a gate or an agent
}

// ActorOf returns the name of an agent that is known only by its marker.
// One whose prefix is not declared goes under script.
func (s Shell) ActorOf(agent Prefix) Actor {
	if slices.Contains(Prefixes(s.Declared), agent) {
		return Actor(agent + ":agent")
	}
	return Actor(Script + ":" + agent)
}

// MayClaim returns a *Refusal unless a command in this shell may name itself so.
func (s Shell) MayClaim(actor Actor) error {
	agrees := func(agent Prefix) bool { return actor.Prefix() == agent || actor == s.ActorOf(agent) }
	var reason Reason
	switch {
	case actor.IsReserved():
		reason = ReservedName
	case len(s.Agents) > 0 && !slices.ContainsFunc(s.Agents, agrees):
		reason = AgentsShell
	case s.Inside && actor.IsPerson():
		reason = InsideFlow
	default:
		return nil
	}
	return &Refusal{Reason: reason, Move: Move{Actor: actor}}
}
