package ui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Frames shows a picture again whenever it differs from the last.
type Frames struct {
	Screen Screen
	last   string
}

// Show draws a frame. One that is redrawn replaces the last on a terminal, and follows it in a pipe.
func (f *Frames) Show(redrawn bool, draw func(Screen)) {
	var picture strings.Builder
	offscreen := f.Screen
	offscreen.Out = &picture
	draw(offscreen)
	frame := picture.String()
	if redrawn && f.Screen.Width > 0 {
		lines := strings.SplitAfter(frame, "\n")
		if room := f.Screen.Height - 2; room > 0 && len(lines) > room+2 { // what needs a person is at the top
			lines = append(lines[:room], "…\n")
		}
		frame = ansi.CursorHomePosition + ansi.EraseScreenBelow + strings.Join(lines, "")
	} else if redrawn {
		frame += "\n"
	}
	if frame != f.last {
		fmt.Fprint(f.Screen.Out, frame)
	}
	f.last = frame
}
