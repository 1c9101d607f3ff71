// Package lock provides named OS locks that every worktree of a repository shares.
// A lock is free again the moment that its holder dies.
package lock

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"flow/internal/problem"
	"flow/internal/seam"
)

// ErrBusy means that another process held a lock for as long as this one would wait.
var ErrBusy = problem.Sentinel(problem.CannotRun,
	"another flow process holds the lock", "Try again; the lock is free as soon as that process ends.")

// Name is the name of a lock, and of its file.
type Name string

const (
	defaultWait = 30 * time.Second
	shortPoll   = 3 * time.Millisecond
	longPoll    = 100 * time.Millisecond
)

// Set is the locks of one repository.
type Set struct {
	dir  string
	wait time.Duration
}

// In returns the locks of the repository with this common git directory, where no clean-up
// of a checkout deletes a lock's file from under its holder. Acquire waits for 30 s if wait is 0.
func In(commonDir string, wait time.Duration) Set {
	return Set{dir: filepath.Join(commonDir, "flow", "locks"), wait: cmp.Or(wait, defaultWait)}
}

// At returns locks whose files are in any folder.
func At(dir string) Set { return Set{dir: dir, wait: defaultWait} }

// Acquire waits a bounded time for a lock, and returns the function that releases it.
func (s Set) Acquire(ctx context.Context, name Name) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, s.wait)
	defer cancel()
	return s.hold(name, func(file *flock.Flock) (bool, error) { return file.TryLockContext(ctx, shortPoll) })
}

// TryAcquire is Acquire without the wait.
func (s Set) TryAcquire(name Name) (release func(), err error) {
	return s.hold(name, (*flock.Flock).TryLock)
}

// Await is Acquire without the bound, for a lock that is held while gates run. It calls waiting if it must wait.
func (s Set) Await(ctx context.Context, name Name, waiting func()) (release func(), err error) {
	release, err = s.TryAcquire(name)
	if !errors.Is(err, ErrBusy) {
		return release, err
	}
	waiting()
	return s.hold(name, func(file *flock.Flock) (bool, error) { return file.TryLockContext(ctx, longPoll) })
}

// IsHeld reports whether a lock is held at this moment. Looking takes an instant of the lock,
// so it suits only one that is taken with Acquire.
func (s Set) IsHeld(name Name) bool {
	file := flock.New(filepath.Join(s.dir, string(name)), flock.SetFlag(os.O_RDONLY))
	isFree, err := file.TryRLock()
	_ = file.Unlock()
	return err == nil && !isFree
}

func (s Set) hold(name Name, try func(*flock.Flock) (bool, error)) (func(), error) {
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return nil, err
	}
	path := filepath.Join(s.dir, string(name))
	file := flock.New(path, flock.SetPermissions(0o666))
	seam.Pause() // what the caller has read may go out of date here
	held, err := try(file)
	if !held && (err == nil || errors.Is(err, context.DeadlineExceeded)) {
		err = ErrBusy
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = file.Unlock() }, nil
}
