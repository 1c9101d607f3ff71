package statemachine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Actor is whoever decided or asked for something, written prefix:name.
type Actor string

// flow's own actors, which no caller can claim.
const (
	Verifier   Actor = "script:verify" // gives the gates' verdicts
	Bookkeeper Actor = "script:flow"   // notices stale evidence and spent attempts
)

// Runner takes the steps of flow run. Whoever started the run has not thereby approved of anything.
const Runner Actor = "script:run"

// Prefix is the kind of an actor.
type Prefix string

// The prefixes that need no declaration.
const (
	Human  Prefix = "human"
	Cursor Prefix = "cursor"
	Ollama Prefix = "ollama"
	Claude Prefix = "claude"
	Script Prefix = "script"
)

const maxActorLength = 128

// ErrUnknownPrefix is in the error for an actor whose prefix is neither built in nor declared.
var ErrUnknownPrefix = errors.New("unknown prefix")

// Prefixes returns the built-in prefixes followed by the declared ones.
func Prefixes(declared []Prefix) []Prefix {
	return append([]Prefix{Human, Cursor, Ollama, Claude, Script}, declared...)
}

// ParseActor checks the form of an actor, and that its prefix is built in or declared.
func ParseActor(s string, declared []Prefix) (Actor, error) {
	prefix, name, _ := strings.Cut(s, ":")
	switch {
	case name == "" || name != strings.TrimSpace(name):
		return "", fmt.Errorf("actor %q is not of the form prefix:name", s)
	case len(s) > maxActorLength || !utf8.ValidString(s) || strings.ContainsFunc(s, unicode.IsControl):
		return "", fmt.Errorf("actor %q must be one line of at most %d bytes", s, maxActorLength)
	case !slices.Contains(Prefixes(declared), Prefix(prefix)):
		return "", fmt.Errorf("actor %q has the %w %q", s, ErrUnknownPrefix, prefix)
	}
	return Actor(s), nil
}

// Prefix returns the part before the first colon.
func (a Actor) Prefix() Prefix {
	prefix, _, _ := strings.Cut(string(a), ":")
	return Prefix(prefix)
}

// IsPerson reports whether a is a human.
func (a Actor) IsPerson() bool { return a.Prefix() == Human }

// IsReserved reports whether a is, in any letter case, one of flow's own actors.
func (a Actor) IsReserved() bool {
	return strings.EqualFold(string(a), string(Verifier)) || strings.EqualFold(string(a), string(Bookkeeper))
}
