package ledger

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"flow/internal/disk"
)

// Create starts a task with its first event and, if there is one, the text of
// its ticket. The task appears whole or not at all.
func (l *Ledger) Create(ctx context.Context, id TaskID, first Entry, ticket []byte) (*Record, error) {
	if _, err := ParseTaskID(string(id)); err != nil {
		return nil, err
	}
	unlock, err := l.lockWrites(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()

	if err := l.refuseTaken(ctx, id); err != nil {
		return nil, err
	}
	if err := l.refuseNewer(l.indexPath()); err != nil {
		return nil, err
	}
	ticket = []byte(l.redactor.Text(string(ticket)))
	if ingested, ok := first.Detail.(Ingested); ok && len(ticket) > 0 {
		ingested.Evidence = []Evidence{{Path: TicketFile, SHA256: DigestOf(ticket)}}
		first.Detail = ingested
	}
	record := l.blank(id)
	line, err := l.extend(record, []Entry{first})
	if err != nil {
		return nil, err
	}
	if err := l.build(record, line, ticket); err != nil {
		return nil, fmt.Errorf("create task %s: %w", id, err)
	}
	l.catchUp(ctx, record)
	return record, nil
}

// refuseTaken also consults the trace, so that an id is never used twice.
func (l *Ledger) refuseTaken(ctx context.Context, id TaskID) error {
	if l.taken != nil {
		return l.refuseTakenInBatch(id)
	}
	ids, err := l.IDs()
	if err != nil {
		return err
	}
	for _, taken := range ids {
		if strings.EqualFold(string(taken), string(id)) {
			return &ExistsError{ID: taken}
		}
	}
	traced, err := l.repo.NamesUnder(ctx, traceRef(""))
	for _, taken := range traced {
		if strings.EqualFold(taken, string(id)) {
			return &ExistsError{ID: TaskID(taken), TraceOnly: true}
		}
	}
	return err
}

// build fills a folder under another name and renames it into place.
func (l *Ledger) build(record *Record, line, ticket []byte) error {
	if err := l.enrollLines(record.ID, line); err != nil {
		return err
	}
	draft := filepath.Join(l.tasksDir(), disk.TemporaryPrefix+"task")
	if err := os.RemoveAll(draft); err != nil { // left by a crash
		return err
	}
	for _, folder := range []string{path.Dir(SpecFile), artifactsDir} {
		if err := l.disk.MakeDir(filepath.Join(draft, folder)); err != nil {
			return err
		}
	}
	if len(ticket) > 0 {
		if err := l.disk.Replace(filepath.Join(draft, filepath.FromSlash(TicketFile)), ticket); err != nil {
			return err
		}
	}
	if err := l.disk.Replace(filepath.Join(draft, eventsFile), line); err != nil {
		return err
	}
	return l.disk.Rename(draft, record.Dir)
}
