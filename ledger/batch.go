package ledger

import (
	"context"
	"strings"
)

// Batch calls write with a ledger for many writes in a row, on one goroutine. It
// surveys the ids once and brings index.json up to date once, at the end, so
// that the cost of a write does not grow with the number of tasks.
func (l *Ledger) Batch(ctx context.Context, write func(*Ledger) error) error {
	batch := *l
	batch.taken, batch.written = map[string]ExistsError{}, &[]indexLine{}
	traced, err := l.repo.NamesUnder(ctx, traceRef(""))
	if err != nil {
		return err
	}
	for _, id := range traced {
		batch.taken[strings.ToLower(id)] = ExistsError{ID: TaskID(id), TraceOnly: true}
	}
	ids, err := l.IDs()
	if err != nil {
		return err
	}
	for _, id := range ids {
		batch.taken[strings.ToLower(string(id))] = ExistsError{ID: id}
	}
	defer batch.refreshIndex(ctx)
	return write(&batch)
}

func (l *Ledger) refuseTakenInBatch(id TaskID) error {
	key := strings.ToLower(string(id))
	if taken, found := l.taken[key]; found {
		return &taken
	}
	l.taken[key] = ExistsError{ID: id}
	return nil
}
