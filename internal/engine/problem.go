package engine

import (
	"errors"
	"fmt"
	"strings"

	problems "flow/internal/problem"
	"flow/ledger"
)

// Kind is the way in which a command did not succeed.
type Kind string

// The kinds. Each has its own exit code.
const (
	Failed    Kind = "failed"     // a verdict of failure
	BadInput  Kind = "bad_input"  // bad usage, or a file that cannot be understood
	Refused   Kind = "refused"    // against a rule of the workflow
	Blocked   Kind = "blocked"    // the task waits for a person
	CannotRun Kind = "cannot_run" // neither a pass nor a failure
)

// Problem is an error for a user: what is wrong, and the way out.
type Problem struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func (p *Problem) Error() string { return p.Message }

func problem(kind Kind, format string, args ...any) *Problem {
	return &Problem{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func badInput(format string, args ...any) *Problem { return problem(BadInput, format, args...) }

func refused(format string, args ...any) *Problem { return problem(Refused, format, args...) }

func (p *Problem) hint(format string, args ...any) *Problem {
	p.Hint = fmt.Sprintf(format, args...)
	return p
}

// inFile puts a file's name before each line of a reader's error.
func inFile(kind Kind, path string, err error) *Problem {
	return problem(kind, "%s: %s", path, strings.ReplaceAll(err.Error(), "\n", "\n"+path+": "))
}

// Explain turns any error into a Problem. One that it does not know is
// CannotRun, so that no accident reads as a verdict.
func Explain(err error) *Problem {
	if known, ok := errors.AsType[*Problem](err); ok {
		return known
	}
	if damage, ok := errors.AsType[*ledger.DamageError](err); ok {
		return problem(CannotRun, "the log of %s is damaged: %v", damage.Task, damage).hint("Other tasks are not affected. " + repairHint)
	}
	if newer, ok := errors.AsType[*ledger.VersionError](err); ok {
		return problem(CannotRun, "%v", newer).hint("Upgrade flow; the file was left as it is.")
	}
	if errors.Is(err, ledger.ErrBusy) {
		return problem(CannotRun, "%v", err).hint("Try again; the lock is free as soon as that process ends.")
	}
	known := problems.Explain(err)
	return &Problem{Kind: Kind(known.Kind), Message: known.Message, Hint: known.Hint}
}
