package problem

import (
	"context"
	"errors"
)

// Cause is an error from a lower layer that knows its kind and the way out.
// Unlike an Error, it is shown with the operations that callers wrap around it.
type Cause interface {
	error
	Advice() (kind Kind, hint string)
}

// Sentinel returns a Cause for a package to export, and for its callers to find with errors.Is.
func Sentinel(kind Kind, message, hint string) Cause {
	return &sentinel{kind: kind, message: message, hint: hint}
}

type sentinel struct {
	kind          Kind
	message, hint string
}

func (s *sentinel) Error() string { return s.message }

func (s *sentinel) Advice() (Kind, string) { return s.kind, s.hint }

// Explain returns any error in the form that the user sees.
// An error of no known kind is CannotRun, so that an accident never reads as a verdict.
func Explain(err error) *Error {
	if finished, ok := errors.AsType[*Error](err); ok {
		return finished
	}
	if cause, ok := errors.AsType[Cause](err); ok {
		kind, hint := cause.Advice()
		return kind.Errorf("%w", err).WithHint("%s", hint)
	}
	if errors.Is(err, context.Canceled) {
		return &Error{Kind: CannotRun, Message: "interrupted", Hint: "Run the command again to go on.", cause: err}
	}
	return CannotRun.Errorf("%w", err)
}
