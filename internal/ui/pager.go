package ui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// pager shows a part of some lines that may not all fit.
type pager struct {
	lines  []string
	top    int
	height int // as last shown
}

// scroll moves by a key that does so, and ignores any other.
func (p *pager) scroll(pressed string) {
	screenful := max(1, p.height-1)
	p.top += map[string]int{
		"down": 1, "j": 1, "up": -1, "k": -1,
		"space": screenful, "pgdown": screenful, "b": -screenful, "pgup": -screenful,
		"end": len(p.lines), "G": len(p.lines), "home": -len(p.lines), "g": -len(p.lines),
	}[pressed]
	p.stayWithin()
}

func (p *pager) stayWithin() { p.top = max(0, min(p.top, len(p.lines)-p.height)) }

// window returns exactly so many lines, from where the pager stands.
func (p *pager) window(height int) []string {
	p.height = max(0, height)
	p.stayWithin()
	window := make([]string, p.height)
	copy(window, p.lines[p.top:])
	return window
}

// position says which lines were last shown, unless that was all of them.
func (p *pager) position() string {
	if len(p.lines) <= p.height {
		return ""
	}
	last := p.top + p.height
	position := fmt.Sprintf("lines %d-%d of %d", p.top+1, last, len(p.lines))
	if last < len(p.lines) {
		return position + ", space for more"
	}
	return position + ", b to go back"
}

// rule returns a line across the screen, with a label near its end.
func (s Screen) rule(label string) string {
	if label == "" {
		return s.paint(faint, strings.Repeat("─", s.Width))
	}
	return s.paint(faint, strings.Repeat("─", max(0, s.Width-ansi.StringWidth(label)-4))) + " " + s.paint(caution, label) + s.paint(faint, " ──")
}
