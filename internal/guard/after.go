package guard

import (
	"context"
	"regexp"
	"sync"

	"flow/internal/host"
)

// cutOff matches the notes that hosts put where they have shortened a tool's output.
var cutOff = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\d+ (lines|characters|chars|bytes|tokens) (truncated|omitted)|[\[(<](output )?truncated|output (was |has been )?(truncated|too large)|truncated output|"truncated\\?":\s*true`)
})

func (s *scene) afterTool(ctx context.Context) host.Answer {
	notes := s.remember()
	if s.settings.On("cut-off") && cutOff().MatchString(s.Output) {
		notes = append(notes, "flow: that output was cut off. Draw no conclusion from what you did not see: narrow the command, or read its output from a file.")
	}
	notes = append(notes, s.obligeAfterCommand(ctx)...)
	if s.Failed {
		return host.Answer{Context: notes}
	}
	for _, path := range s.Writes {
		path = host.Within(s.Dir, path)
		if place := s.project.LocationOf(path); place.Task != nil || place.IsMain() {
			notes = append(append(notes, s.format(ctx, place, path)...), s.counterparts(place)...)
		}
	}
	return host.Answer{Context: notes}
}
