package task

import (
	"context"
)

// DespiteDoubts returns a store whose use cases may move a task with decisions that no signer stands behind.
// It is for those that settle the doubt, and rely on none of them.
func (s *Store) DespiteDoubts() *Store {
	lenient := *s
	lenient.admitsDoubts = true
	return &lenient
}

// RequireKey refuses a person whose decision could not be signed. It is for a command that changes something
// before it records its decision. It signs a trial message, once for each command, which may take a touch of the key.
func (s *Store) RequireKey(ctx context.Context) error {
	caller, err := s.Project.Caller(ctx)
	if err != nil {
		return err
	}
	if !caller.IsPerson() || s.keyWorks.Load() {
		return nil
	}
	list, err := s.Project.Signers(ctx)
	if err != nil {
		return err
	}
	if list != nil {
		_, err = list.Try(ctx)
	}
	s.keyWorks.Store(err == nil)
	return err
}

// RequireKey is that of the session's Store.
func (t *Session) RequireKey(ctx context.Context) error { return t.store.RequireKey(ctx) }
