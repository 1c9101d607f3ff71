package ui

import (
	"fmt"
	"strings"

	"flow/internal/text"
	"flow/internal/workspace"
)

// Stack draws a task's services.
func (s Screen) Stack(status *workspace.StackStatus) {
	switch {
	case status.Up:
		s.line("The stack %s is %s.", status.Project, s.paint(good, "up"))
	case len(status.Containers) > 0:
		s.line("The stack %s is %s. Start it with: flow stack up %s", status.Project, s.paint(bad, "not ready"), status.Task)
	default:
		s.line("%s has no stack running.", status.Task)
	}
	for _, container := range status.Containers {
		var addresses []string
		for _, port := range container.Ports {
			addresses = append(addresses, fmt.Sprintf("127.0.0.1:%d", port))
		}
		s.line("  %s %s %s", pad(text.Line(container.Service), nameWidth), pad(container.Standing(), nameWidth), strings.Join(addresses, " "))
	}
}
