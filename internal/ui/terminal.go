package ui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"flow/internal/proc"
)

// Terminal is a keyboard and a screen that a command may take over.
type Terminal struct {
	Screen  Screen
	In, Out *os.File
	Env     proc.Env
}

// show gives the terminal to a model, until that quits or the command is ended.
func (t Terminal) show(ctx context.Context, model tea.Model) error {
	colours := colorprofile.ASCII
	if t.Screen.Color {
		colours = colorprofile.ANSI
	}
	program := tea.NewProgram(model, tea.WithContext(ctx), tea.WithInput(t.In), tea.WithOutput(t.Out),
		tea.WithEnvironment(t.Env), tea.WithColorProfile(colours), tea.WithoutSignalHandler(),
		tea.WithWindowSize(t.Screen.Width, cmp.Or(t.Screen.Height, usualHeight)))
	if _, err := program.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("use the terminal: %w", err)
	}
	return nil
}

// usualHeight is that of a terminal that does not tell its size.
const usualHeight = 24

// resized returns the screen at a window's new size.
func (s Screen) resized(size tea.WindowSizeMsg) Screen {
	if size.Width > 0 && size.Height > 0 {
		s.Width, s.Height = size.Width, size.Height
	}
	if s.Height == 0 {
		s.Height = usualHeight
	}
	return s
}

// after returns the command that sends a message after a delay.
func after(delay time.Duration, message tea.Msg) tea.Cmd {
	return tea.Tick(delay, func(time.Time) tea.Msg { return message })
}

// fullView shows lines on the whole screen, which is given back as it was.
func (s Screen) fullView(lines []string) tea.View {
	for i, line := range lines {
		lines[i] = s.fit(line)
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}

// linesOf returns what draw would print, as lines that are no wider than the screen.
func (s Screen) linesOf(draw func(Screen)) []string {
	var picture strings.Builder
	s.Out = &picture
	draw(s)
	if picture.Len() == 0 {
		return nil
	}
	return cutInto(strings.ReplaceAll(strings.TrimSuffix(picture.String(), "\n"), "\t", tab), s.Width)
}

// tab is what stands for a tab where columns are counted.
const tab = "    "

// cutInto breaks text into lines of at most a width. Each starts and ends its own colours.
func cutInto(drawn string, width int) []string {
	var pieces strings.Builder
	recolouring := lipgloss.NewWrapWriter(&pieces)
	_, _ = recolouring.Write([]byte(ansi.Hardwrap(drawn, max(width, 2), true))) // a Builder takes all
	_ = recolouring.Close()
	return strings.Split(pieces.String(), "\n")
}

// key is one that the last line of the screen offers.
type key struct{ name, does string }

// keyLines lists keys on as few lines as they fit on.
func (s Screen) keyLines(keys ...key) []string {
	const gap = "  "
	var lines []string
	for _, k := range keys {
		entry := s.paint(command, k.name) + " " + k.does
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+gap+entry) <= s.Width {
			lines[last] += gap + entry
		} else {
			lines = append(lines, entry)
		}
	}
	return lines
}
