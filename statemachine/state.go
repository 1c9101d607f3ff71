// Package statemachine holds the rules of a task's life: its states, the events
// that move it, who may cause each, and how attempts are counted. It does no
// I/O and reads no clock.
package statemachine

import "slices"

// State is a place on the fixed path.
type State string

// The nine states, in the order of the path.
const (
	Ingested   State = "ingested"
	Triaged    State = "triaged"
	Specified  State = "specified"
	Contracted State = "contracted"
	Developing State = "developing"
	Verifying  State = "verifying"
	Reviewed   State = "reviewed"
	Committed  State = "committed"
	Closed     State = "closed"
)

// States returns the path from first to last.
func States() []State {
	return []State{Ingested, Triaged, Specified, Contracted, Developing, Verifying, Reviewed, Committed, Closed}
}

// Before reports whether s comes earlier on the path than other.
func (s State) Before(other State) bool {
	return slices.Index(States(), s) < slices.Index(States(), other)
}

// Active reports whether a task in this state needs one of the limited slots.
func (s State) Active() bool {
	return s == Developing || s == Verifying || s == Reviewed
}

// between returns the stretch of the path from first to last, both included.
func between(first, last State) []State {
	path := States()
	return path[slices.Index(path, first) : slices.Index(path, last)+1]
}
