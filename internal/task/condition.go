package task

import (
	"context"

	"flow/ledger"
)

// Condition is what a decision rests on, such as that the task is still as a person saw it.
type Condition interface {
	// Holds is asked once the task's lock is taken, before a use case begins.
	Holds(ctx context.Context, t *Session) error
	// Covers is asked before each event is recorded, since files can change under the lock too.
	Covers(detail ledger.Detail) error
}

// Provided returns a store whose use cases are refused unless a condition holds.
func (s *Store) Provided(condition Condition) *Store {
	conditional := *s
	conditional.condition = condition
	return &conditional
}

// unconditional is the Condition of an ordinary command.
type unconditional struct{}

func (unconditional) Holds(context.Context, *Session) error { return nil }
func (unconditional) Covers(ledger.Detail) error            { return nil }
