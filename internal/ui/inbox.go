package ui

import (
	"flow/internal/handler/status"
	"flow/internal/text"
)

// nothingWaits is all that an empty inbox says.
const nothingWaits = "Nothing waits for a person."

// Inbox lists what waits for a person, each with its commands.
func (s Screen) Inbox(inbox *status.Inbox) {
	s.damaged(inbox.Damaged)
	if len(inbox.Items) == 0 {
		s.line(nothingWaits)
	}
	for i, item := range inbox.Items {
		if i > 0 {
			s.line("")
		}
		s.line("%s", s.fit(s.paint(strong, string(item.Task))+"  "+s.paint(caution, string(item.Kind))+"  "+text.Line(item.Title)))
		s.wrapped(detail, text.Line(item.Summary))
		for _, line := range item.Commands {
			s.line("%s%s", detail, s.paint(command, text.Line(line))) // in one piece, to be pasted
		}
	}
}
