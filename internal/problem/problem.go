// Package problem defines the error that flow shows to its user: what kind of
// thing went wrong, a message, and a hint at the way out.
package problem

import (
	"errors"
	"fmt"
	"strings"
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

// Error is a finished message for the user. It is shown as it is, without the
// operations that callers wrap around it.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`

	cause error
}

// Errorf returns an error of this kind. As in fmt.Errorf, %w marks its cause.
func (k Kind) Errorf(format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	return &Error{Kind: k, Message: formatted.Error(), cause: errors.Unwrap(formatted)}
}

// InFile returns an error of this kind that has the file's name before each line of err.
func (k Kind) InFile(path string, err error) *Error {
	prefix := path + ": "
	return &Error{Kind: k, Message: prefix + strings.ReplaceAll(err.Error(), "\n", "\n"+prefix), cause: err}
}

// WithHint returns a copy of the error that has the given hint.
func (e *Error) WithHint(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause, if there is one.
func (e *Error) Unwrap() error { return e.cause }
