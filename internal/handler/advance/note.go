package advance

import (
	"context"
	"errors"

	"flow/internal/next"
	"flow/internal/task"
	"flow/ledger"
)

// Note leaves words for whoever works on the task next.
// A note suits every state, so it takes no session and spares a long log its replay.
func Note(ctx context.Context, s *task.Store, id ledger.TaskID, words string) (task.Outcome, error) {
	if err := task.RequireWords(words, "the note's text"); err != nil {
		return task.Outcome{}, err
	}
	p := s.Project
	caller, err := p.Caller(ctx)
	if err != nil {
		return task.Outcome{}, err
	}
	noted, event, err := s.Ledger.Note(context.WithoutCancel(ctx), id, caller, words)
	if errors.Is(err, ledger.ErrNoTask) {
		return task.Outcome{}, p.ExplainUnknown(id)
	}
	if err != nil {
		return task.Outcome{}, err
	}
	return task.Outcome{Task: noted, Events: []ledger.Event{event}, Next: next.For(p, noted)}, nil
}
