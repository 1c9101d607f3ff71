package stack

import (
	"errors"
	"testing"

	"flow/internal/problem"
)

func TestOnlyTheProjectsOwnFaultIsAVerdict(t *testing.T) {
	for output, wantVerdict := range map[string]bool{
		"services.web.ports must be a list":                       true,
		"failed to solve: process did not complete: exit code: 1": true,
		"Bind for 0.0.0.0:80 failed: port is already allocated":   false,
		"Cannot connect to the Docker daemon\nIs it\nrunning?":    false,
	} {
		err := composeFailure("up", output)
		_, isVerdict := errors.AsType[*ProjectError](err)
		if isVerdict != wantVerdict || errors.Is(err, errNoService) {
			t.Errorf("%q: got %#v", output, err)
		}
		if shown := problem.Explain(err); !isVerdict && (shown.Kind != problem.CannotRun || shown.Hint == "") {
			t.Errorf("%q is shown as %#v", output, shown)
		}
	}
}

func TestNoServiceIsRecognizedOnlyWhenStarting(t *testing.T) {
	for command, want := range map[string]bool{"up": true, "build": false} {
		if got := errors.Is(composeFailure(command, "no service selected\n"), errNoService); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
