// Package task changes a task's record: it takes the task's lock, appends
// events, counts attempts and blocks the task. Whatever writes to the ledger
// needs a Store or a Session from here, so code that has only a project cannot.
package task

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"flow/internal/lock"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/ledger"
	sm "flow/statemachine"
)

// Store is the write access to a project's tasks.
type Store struct {
	Project *project.Project
	Ledger  *ledger.Ledger
	Locks   lock.Set

	condition    Condition
	admitsDoubts bool
	keyWorks     *atomic.Bool // RequireKey has found so
}

// NewStore opens a project's ledger for writing.
func NewStore(p *project.Project) *Store {
	return &Store{
		Project: p, Ledger: ledger.In(p.Main, p.LedgerOptions()), Locks: lock.In(p.Main.CommonDir, 0),
		condition: unconditional{}, keyWorks: new(atomic.Bool),
	}
}

// Outcome is what a command did. It may come with an error: a failed verdict
// is recorded as surely as a pass.
type Outcome struct {
	Task    *ledger.Task   // as it stands afterwards; nil if the command did not get that far
	Events  []ledger.Event // those that the command added
	Checks  []ledger.Check // of its last run of gates
	Reused  bool           // the checks are those of a recorded pass, and nothing ran
	Remarks []string       // what else the user should know
	Next    next.Step
}

// WithoutLock runs a use case that may overlap any other on the same task.
func (s *Store) WithoutLock(ctx context.Context, id ledger.TaskID, use func(*Session) error) (Outcome, error) {
	record, err := s.Project.Load(id)
	if err != nil {
		return Outcome{}, err
	}
	caller, err := s.Project.Caller(ctx)
	if err != nil {
		return Outcome{}, err
	}
	t := &Session{ID: id, Project: s.Project, Record: record, Caller: caller, Locks: s.Locks, store: s}
	err = use(t)
	t.outcome.Task = &t.Record.Task
	t.outcome.Next = t.Next()
	return t.outcome, err
}

// WithLock runs a use case under the task's lock, so that no other command moves
// the task meanwhile. That is not the ledger's lock: notes still get through.
func (s *Store) WithLock(ctx context.Context, id ledger.TaskID, use func(*Session) error) (Outcome, error) {
	return s.WithoutLock(ctx, id, func(t *Session) error {
		// This comes before any work, and before flow's own actors note anything.
		if err := t.MayMove(); err != nil {
			return err
		}
		release, err := s.TryLock(id)
		if errors.Is(err, lock.ErrBusy) {
			return problem.Refused.Errorf("another flow command is at work on %s", id).
				WithHint("Wait for it to end, or stop it.")
		}
		if err != nil {
			return err
		}
		defer release()

		// The task may have moved before the lock was ours.
		if err := t.Reload(); err != nil {
			return err
		}
		// An append would notice a forged log too, but a recorded pass can stand without one.
		if err := s.Ledger.MatchTrace(ctx, id); err != nil {
			return err
		}
		if !s.admitsDoubts {
			if err := s.Project.RequireSigned(ctx, t.Record); err != nil {
				return err
			}
		}
		if err := s.condition.Holds(ctx, t); err != nil {
			return err
		}
		return use(t)
	})
}

// WithoutTask runs work that belongs to no task, in a session that has a name but no record, and so cannot append.
// It returns lock.ErrBusy while other work has that name.
func (s *Store) WithoutTask(name ledger.TaskID, use func(*Session) error) error {
	release, err := s.TryLock(name)
	if err != nil {
		return err
	}
	defer release()
	return use(&Session{ID: name, Project: s.Project, Record: &ledger.Record{Task: ledger.Task{ID: name}}, Locks: s.Locks, store: s})
}

// TryLock takes a task's lock, or returns lock.ErrBusy.
func (s *Store) TryLock(id ledger.TaskID) (release func(), err error) {
	return s.Locks.TryAcquire(LockFor("task", id))
}

// LockFor names the lock that one task has for a purpose.
func LockFor(purpose string, id ledger.TaskID) lock.Name {
	return lock.Name(purpose + "-" + strings.ToLower(string(id)))
}

// Creator returns the caller, if the rules let it create tasks.
func (s *Store) Creator(ctx context.Context) (sm.Actor, error) {
	caller, err := s.Project.Caller(ctx)
	if err != nil {
		return "", err
	}
	if (sm.Status{}).May(sm.Move{Event: sm.TaskIngested, Actor: caller}) != nil {
		return "", mayNotMove(caller)
	}
	return caller, nil
}
