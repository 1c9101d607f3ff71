package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"flow/internal/handler/status"
)

// WatchBoard keeps the board on the terminal and up to date, until q is pressed.
func (t Terminal) WatchBoard(ctx context.Context, read func() (*status.Board, error), all bool) error {
	watch := &boardWatch{screen: t.Screen, read: read, all: all}
	if err := t.show(ctx, watch); err != nil || ctx.Err() != nil {
		return err
	}
	return watch.err
}

// boardWatch is the model of the live board.
type boardWatch struct {
	screen Screen
	read   func() (*status.Board, error)
	all    bool

	board *status.Board
	pager pager
	err   error // that ended it
}

type (
	// lookAgain says that it is time to read the ledger again.
	lookAgain struct{}

	boardRead struct {
		board *status.Board
		err   error
	}
)

// Init implements tea.Model.
func (w *boardWatch) Init() tea.Cmd { return w.look }

func (w *boardWatch) look() tea.Msg {
	board, err := w.read()
	return boardRead{board, err}
}

// Update implements tea.Model.
func (w *boardWatch) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		w.screen = w.screen.resized(message)
	case lookAgain:
		return w, w.look
	case boardRead:
		w.board, w.err = message.board, message.err
		if w.err != nil {
			return w, tea.Quit
		}
		return w, after(status.PollInterval, lookAgain{})
	case tea.KeyPressMsg:
		if slices.Contains([]string{"q", "esc", "ctrl+c"}, message.String()) {
			return w, tea.Quit
		}
		w.pager.scroll(message.String())
	}
	return w, nil
}

// View implements tea.Model.
func (w *boardWatch) View() tea.View {
	s := w.screen
	if w.board != nil {
		w.pager.lines = s.linesOf(func(s Screen) { s.Board(w.board, w.all) })
	}
	keys := s.keyLines(key{"↑↓", "scroll"}, key{"q", "quit"})
	shown := w.pager.window(s.Height - len(keys) - 1)
	return s.fullView(slices.Concat(shown, []string{s.rule(w.pager.position())}, keys))
}

// BoardChanges returns a function that prints a board unless only time has passed since the last.
// It is the watch where there is no terminal.
func (s Screen) BoardChanges(all bool) func(*status.Board) {
	last := ""
	return func(board *status.Board) {
		var picture strings.Builder
		Screen{Out: &picture, Now: func() time.Time { return time.Time{} }}.Board(board, all)
		if picture.String() != last {
			s.Board(board, all)
			fmt.Fprintln(s.Out)
		}
		last = picture.String()
	}
}
