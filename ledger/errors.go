package ledger

import (
	"errors"
	"fmt"

	"flow/internal/lock"
	"flow/internal/problem"
)

// RepairHint is the way out of most damage.
const RepairHint = "Restore it from the git trace, keeping a copy of whatever is replaced:\nflow doctor --repair"

// ErrNoTask means that the ledger has no task of that id.
var ErrNoTask = errors.New("no such task")

// ErrBusy means that another process held a lock for as long as this one would wait.
var ErrBusy error = lock.ErrBusy

// ExistsError means that an id is taken, perhaps in another letter case.
type ExistsError struct {
	ID        TaskID
	TraceOnly bool // its folder has gone, but its git trace is there
}

func (e *ExistsError) Error() string { return fmt.Sprintf("task %s exists already", e.ID) }

// DamageError is a log that does not replay. Nothing more is written to it.
type DamageError struct {
	Task  TaskID `json:"task"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	Cause string `json:"cause"`
}

func (e *DamageError) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause) }

// Unwrap returns the error as the user sees it.
func (e *DamageError) Unwrap() error {
	return problem.CannotRun.Errorf("the log of %s is damaged: %s", e.Task, e.Error()).
		WithHint("Other tasks are not affected. %s", RepairHint)
}

// VersionError is a file in a format that a later flow wrote. It is left untouched.
type VersionError struct {
	File    string
	Version int
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("%s has format version %d, and this flow knows %d", e.File, e.Version, formatVersion)
}

// Unwrap returns the error as the user sees it.
func (e *VersionError) Unwrap() error {
	return problem.CannotRun.Errorf("%s", e.Error()).WithHint("Upgrade flow; the file was left as it is.")
}
