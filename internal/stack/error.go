package stack

import "flow/internal/problem"

// ProjectError is a stack that does not load, build or start as it is written. Of this package's errors, it alone
// is a verdict on the project.
type ProjectError struct{ message string }

func (e *ProjectError) Error() string { return e.message }

// machineFault returns the error for a fault of the machine, which is none of the project's.
func machineFault(message, hint string) error {
	return problem.CannotRun.Errorf("%s", message).
		WithHint("%s To work without a stack, set `stack: {enabled: false}` in .flow/config.yaml.", hint)
}
