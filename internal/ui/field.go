package ui

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"flow/internal/text"
)

// field is a line of text that is being typed.
type field struct {
	typed  []rune
	cursor int
}

func (f *field) String() string { return strings.TrimSpace(string(f.typed)) }

// insert puts text at the cursor. What is pasted becomes one line.
func (f *field) insert(words string) {
	added := []rune(strings.NewReplacer("\n", " ", "\t", " ").Replace(text.Block(strings.ReplaceAll(words, "\r", "\n"))))
	f.typed = slices.Insert(f.typed, f.cursor, added...)
	f.cursor += len(added)
}

// press takes a key as a shell's prompt would.
func (f *field) press(pressed tea.KeyPressMsg) {
	switch pressed.String() {
	case "left", "ctrl+b":
		f.cursor = max(0, f.cursor-1)
	case "right", "ctrl+f":
		f.cursor = min(len(f.typed), f.cursor+1)
	case "home", "ctrl+a":
		f.cursor = 0
	case "end", "ctrl+e":
		f.cursor = len(f.typed)
	case "backspace", "ctrl+h":
		f.remove(max(0, f.cursor-1), f.cursor)
	case "delete":
		f.remove(f.cursor, min(len(f.typed), f.cursor+1))
	case "ctrl+u":
		f.remove(0, f.cursor)
	case "ctrl+w":
		words := strings.TrimRightFunc(string(f.typed[:f.cursor]), unicode.IsSpace)
		f.remove(len([]rune(words[:strings.LastIndex(words, " ")+1])), f.cursor)
	default:
		f.insert(pressed.Text)
	}
}

func (f *field) remove(from, to int) {
	f.typed = slices.Delete(f.typed, from, to)
	f.cursor = from
}

// view returns the part of the text around the cursor that fits a width, and the cursor's column in it.
func (f *field) view(width int) (line string, column int) {
	head, tail := string(f.typed[:f.cursor]), string(f.typed[f.cursor:])
	if over := ansi.StringWidth(head) - width + 1; over > 0 {
		head = ansi.TruncateLeft(head, over+2, "…")
	}
	return ansi.Truncate(head+tail, width, "…"), ansi.StringWidth(head)
}
