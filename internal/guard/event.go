// Package guard answers the hooks of coding agents. Package host reads each client's dialect into
// one event and writes it from one answer, so that each guard is written once.
// The state machine is the enforcement; a guard brings its answer sooner.
package guard

import (
	"errors"
	"strings"

	"flow/internal/guard/shell"
	"flow/internal/host"
	"flow/internal/proc"
)

// ProbeSession marks the events of a probe, whose denials are not logged.
const ProbeSession = "flow-probe"

// readEvent reads a hook's input, and counts the files that a patch names among its writes.
// Even with an error, it returns as much of the event as says how to answer.
func readEvent(name host.Name, input []byte, dir string, env proc.Env) (host.Event, error) {
	event, err := host.ReadEvent(name, input, dir, env)
	if err != nil {
		return event, err
	}
	if event.Patch != "" {
		event.Writes = shell.PatchedFiles(event.Patch)
		if strings.Join(event.Writes, "") == "" {
			return event, errors.New("its tool call names no file")
		}
	}
	return event, nil
}
