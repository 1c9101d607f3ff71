// Package ui draws what people look at. Every string that came from a
// user, an agent or a gate passes through package text on its way out.
package ui

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Screen is a stream that people read.
type Screen struct {
	Out           io.Writer
	Color         bool
	Width, Height int // of the terminal; zero in a pipe
	Now           func() time.Time
}

type tone int

const (
	plain tone = iota
	strong
	faint
	good
	bad
	caution
	command
)

// pipeWidth is what a line is cut or wrapped to where there is no terminal.
const pipeWidth = 80

func (s Screen) paint(t tone, line string) string {
	if !s.Color || t == plain || line == "" {
		return line
	}
	style := lipgloss.NewStyle()
	return map[tone]lipgloss.Style{
		strong:  style.Bold(true),
		faint:   style.Faint(true),
		good:    style.Foreground(lipgloss.Green),
		bad:     style.Foreground(lipgloss.Red),
		caution: style.Foreground(lipgloss.Yellow),
		command: style.Foreground(lipgloss.Cyan),
	}[t].Render(line)
}

func (s Screen) line(format string, args ...any) {
	fmt.Fprintln(s.Out, strings.TrimRight(fmt.Sprintf(format, args...), " "))
}

// fit cuts a line to the terminal's width.
func (s Screen) fit(line string) string {
	width := cmp.Or(s.Width, pipeWidth)
	if ansi.StringWidth(line) <= width {
		return line
	}
	// A part of a number, such as #12 of #1234, would refer to something else.
	kept := strings.TrimRight(ansi.Strip(ansi.Truncate(line, width-1, "")), "0123456789")
	return ansi.Truncate(line, ansi.StringWidth(kept)+1, "…")
}

func pad(cell string, width int) string {
	return cell + strings.Repeat(" ", max(0, width-lipgloss.Width(cell)))
}

func age(since, now time.Time) string {
	switch d := now.Sub(since); {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	default:
		return fmt.Sprintf("%dd", int(d.Hours()/24))
	}
}

// elapsed returns the time since a moment, in whole seconds.
func elapsed(since, now time.Time) string {
	return max(0, now.Sub(since)).Truncate(time.Second).String()
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1fs", d.Seconds()) }

func (s Screen) clock(moment time.Time) string {
	return moment.In(s.Now().Location()).Format(time.DateTime)
}

// wrapped is for words that must not be cut off.
func (s Screen) wrapped(indent, words string) {
	for line := range strings.SplitSeq(ansi.Wrap(words, cmp.Or(s.Width, pipeWidth)-len(indent), ""), "\n") {
		s.line("%s%s", indent, line)
	}
}
