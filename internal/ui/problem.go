package ui

import (
	"strings"

	"flow/internal/problem"
	"flow/internal/text"
)

// Problem tells what is wrong, and the way out.
func (s Screen) Problem(trouble *problem.Error) {
	s.line("%s %s", s.paint(bad, "flow:"), strings.TrimPrefix(text.Indent(trouble.Message, "      "), "      "))
	if trouble.Hint != "" {
		s.line("%s", text.Indent(strings.TrimSpace(trouble.Hint), "  "))
	}
}

// Warning tells of something that did not stop the command.
func (s Screen) Warning(message string) {
	s.line("%s %s", s.paint(caution, "warning:"), text.Line(message))
}
