package ledger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"flow/internal/disk"
	"flow/internal/git"
	"flow/internal/text"
)

// Draft is a new task that is not stored yet.
type Draft struct {
	Record *Record
	Stored bool  // set by CreateAll
	Taken  error // the *ExistsError of an id that another process took first

	files git.Folder
}

// Create starts a task with its first event and, if there is one, the text of
// its ticket. The task appears whole or not at all.
func (l *Ledger) Create(ctx context.Context, id TaskID, first Entry, ticket []byte) (*Record, error) {
	unlock, err := l.lockWrites(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()

	draft, err := l.Draft(ctx, id, first, ticket)
	if err != nil {
		return nil, err
	}
	if err := l.store(ctx, []*Draft{draft}); err != nil {
		return nil, fmt.Errorf("create task %s: %w", id, err)
	}
	if draft.Taken != nil {
		return nil, draft.Taken
	}
	return draft.Record, nil
}

// Draft makes a task in memory, for CreateAll. In a Batch, that uses its id up.
func (l *Ledger) Draft(ctx context.Context, id TaskID, first Entry, ticket []byte) (*Draft, error) {
	if _, err := ParseTaskID(string(id)); err != nil {
		return nil, err
	}
	if err := l.refuseTaken(ctx, id); err != nil {
		return nil, err
	}
	files := git.Folder{}
	if len(ticket) > 0 {
		files[TicketFile] = []byte(l.redactor.Text(string(ticket)))
		if ingested, ok := first.Detail.(Ingested); ok {
			ingested.Evidence = []Evidence{{Path: TicketFile, SHA256: DigestOf(files[TicketFile])}}
			first.Detail = ingested
		}
	}
	record := l.blank(id)
	line, err := l.extend(record, []Entry{first})
	if err != nil {
		return nil, err
	}
	files[eventsFile], files[ProgressFile] = line, progress(record)
	files[taskFile], err = text.JSON(record.Task, "  ")
	return &Draft{Record: record, files: files}, err
}

// CreateAll stores drafts at a fraction of the cost of creating each, since they share their syncs and one git process.
// Each appears whole or not at all, and after an error tells which.
func (l *Ledger) CreateAll(ctx context.Context, drafts []*Draft) error {
	unlock, err := l.lockWrites(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return l.store(ctx, drafts)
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

// store fills a folder for each draft under another name, makes them all durable, and then renames them into place.
func (l *Ledger) store(ctx context.Context, drafts []*Draft) error {
	if err := l.refuseNewer(l.indexPath()); err != nil {
		return err
	}
	staging := filepath.Join(l.tasksDir(), disk.TemporaryPrefix+"task")
	if err := os.RemoveAll(staging); err != nil { // left by a crash
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }() // or the next task removes it
	var free []*Draft
	for _, draft := range drafts {
		if _, err := os.Lstat(draft.Record.Dir); err == nil {
			draft.Taken = &ExistsError{ID: draft.Record.ID}
		} else {
			free = append(free, draft)
		}
	}
	staged := func(draft *Draft) string { return filepath.Join(staging, string(draft.Record.ID)) }
	err := l.forEach(free, func(writer *Ledger, draft *Draft) error { return writer.fill(staged(draft), draft) })
	if err != nil {
		return err
	}
	var stored []*Draft
	err = l.forEach(free, func(writer *Ledger, draft *Draft) error {
		if err := writer.disk.Rename(staged(draft), draft.Record.Dir); err != nil {
			return err
		}
		draft.Stored, stored = true, append(stored, draft)
		return nil
	})
	l.announce(context.WithoutCancel(ctx), stored)
	return err
}

// forEach takes a step for each draft, and syncs once, after the last.
func (l *Ledger) forEach(drafts []*Draft, step func(writer *Ledger, draft *Draft) error) error {
	return l.disk.Together(func(unsynced disk.Disk) error {
		writer := *l
		writer.disk = unsynced
		for _, draft := range drafts {
			if err := step(&writer, draft); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *Ledger) fill(dir string, draft *Draft) error {
	if err := l.enrollLines(draft.Record.ID, draft.files[eventsFile]); err != nil {
		return err
	}
	for _, folder := range []string{path.Dir(SpecFile), artifactsDir} {
		if err := l.disk.MakeDir(filepath.Join(dir, folder)); err != nil {
			return err
		}
	}
	for _, name := range []string{TicketFile, eventsFile, taskFile, ProgressFile} {
		if content := draft.files[name]; content != nil {
			if err := l.disk.Create(filepath.Join(dir, filepath.FromSlash(name)), content); err != nil {
				return err
			}
		}
	}
	return nil
}

// announce is catchUp for new tasks, whose own files are complete.
func (l *Ledger) announce(ctx context.Context, drafts []*Draft) {
	if len(drafts) == 0 {
		return
	}
	var traces []git.FolderCommit
	var failures []error
	for _, draft := range drafts {
		traces = append(traces, traceOf(draft.Record, draft.files))
		failures = append(failures, l.updateIndex(ctx, &draft.Record.Task))
	}
	if err := errors.Join(append(failures, l.keepSpareConfig(), l.repo.CommitFolders(ctx, traces...))...); err != nil {
		l.warnOfLag(drafts[0].Record.ID, err)
	}
}
