package ledger

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/oklog/ulid/v2"

	"flow/internal/text"
	"flow/statemachine"
)

const maxSummaryLength = 200

// Append adds events to a task's log, less any secrets in their free text. If the rules refuse one of them, it returns the
// *statemachine.Refusal and writes nothing, as it does with a *DamageError for a log that does not extend its trace.
// Where there are signers, it signs a person's decision, or refuses it.
func (l *Ledger) Append(ctx context.Context, id TaskID, entries ...Entry) (*Record, error) {
	if l.options.Signers != nil && slices.ContainsFunc(entries, Entry.isDecision) {
		list, err := l.options.Signers(ctx)
		if err != nil {
			return nil, err
		}
		if list != nil {
			return l.appendSigned(ctx, id, list, entries)
		}
	}
	return l.appendTo(ctx, id, l.Load, unsigned(entries...))
}

// Note appends a note, and returns the task and the event.
// A note decides nothing, so unlike Append it can spare a long log its replay.
func (l *Ledger) Note(ctx context.Context, id TaskID, actor statemachine.Actor, words string) (*Task, Event, error) {
	record, err := l.appendTo(ctx, id, l.recent, unsigned(Entry{Actor: actor, Summary: words, Detail: Noted{Text: words}}))
	if err != nil {
		return nil, Event{}, err
	}
	return &record.Task, record.Events[len(record.Events)-1], nil
}

// An addition applies events to a record in memory and returns their lines.
type addition func(writer *Ledger, record *Record) ([]byte, error)

func unsigned(entries ...Entry) addition {
	return func(writer *Ledger, record *Record) ([]byte, error) { return writer.extend(record, entries) }
}

func (l *Ledger) appendTo(ctx context.Context, id TaskID, load func(TaskID) (*Record, error), add addition) (*Record, error) {
	unlock, err := l.lockWrites(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()

	record, err := load(id)
	if err != nil {
		return nil, err
	}
	if err := l.refuseNewer(l.path(id, taskFile), l.indexPath()); err != nil {
		return nil, err
	}
	notes, err := l.matchTrace(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := l.admitNotes(id, notes); err != nil {
		return nil, err
	}
	if err := l.takeIn(record); err != nil {
		return nil, err
	}
	l = l.knowing(record.Worktree)
	whole := record.size
	lines, err := add(l, record)
	if err != nil {
		return nil, err
	}
	if err := l.setAsideTorn(record, whole); err != nil {
		return nil, err
	}
	if err := l.enrollLines(id, lines); err != nil {
		return nil, err
	}
	if err := l.disk.Append(l.path(id, eventsFile), whole, lines); err != nil {
		return nil, fmt.Errorf("append to the log of %s: %w", id, err)
	}
	l.catchUp(ctx, record)
	return record, nil
}

// extend applies the entries to the record in memory and returns their lines.
func (l *Ledger) extend(record *Record, entries []Entry) ([]byte, error) {
	var lines []byte
	for _, entry := range entries {
		entry, err := entry.redacted(l.redactor)
		if err != nil {
			return nil, err
		}
		event, err := l.stamp(record, entry)
		if err != nil {
			return nil, err
		}
		if err := record.Allows(entry); err != nil { // unlike admit, it counts no other clone's approval
			return nil, err
		}
		status, err := record.admit(event)
		if err != nil {
			return nil, err
		}
		event.State = status.State
		event.Detail, err = l.withClone(event.Detail)
		if err != nil {
			return nil, err
		}
		line, err := event.line()
		if err != nil {
			return nil, err
		}
		record.include(event, status, line)
		lines = append(lines, line...)
	}
	return lines, nil
}

// stamp makes an entry the record's next event, which as yet lacks its state.
func (l *Ledger) stamp(record *Record, entry Entry) (*Event, error) {
	if err := checkActors(entry.Actor, entry.By, l.options.Prefixes); err != nil {
		return nil, err
	}
	now := l.options.Now().UTC().Truncate(time.Millisecond)
	id, err := ulid.New(ulid.Timestamp(now), l.options.Entropy)
	if err != nil {
		return nil, fmt.Errorf("draw an event id: %w", err)
	}
	return &Event{
		Version: formatVersion, ID: id.String(), Time: now, Task: record.ID, Actor: entry.Actor, By: entry.By,
		Name: entry.Detail.Event(), Summary: text.ShortenTitle(text.Line(entry.Summary), maxSummaryLength),
		Detail: entry.Detail, Prev: record.head,
	}, nil
}

// checkActors checks the form of who decided and, if that is someone else, of who asked.
func checkActors(actor, by statemachine.Actor, declared []statemachine.Prefix) error {
	if _, err := statemachine.ParseActor(string(actor), declared); err != nil {
		return err
	}
	if by == "" {
		return nil
	}
	_, err := statemachine.ParseActor(string(by), declared)
	return err
}

// setAsideTorn is the one exception to "append-only": a last line without its
// newline was never acknowledged, so it is copied out and cut off.
func (l *Ledger) setAsideTorn(record *Record, whole int64) error {
	if record.torn == nil {
		return nil
	}
	// The digest keeps a second tear at the same place from replacing the first.
	name := fmt.Sprintf("%s/torn-%s-%.8s.txt", artifactsDir, record.LastEvent, DigestOf(record.torn))
	if err := l.Keep(record.ID, name, record.torn); err != nil {
		return err
	}
	if err := l.disk.Truncate(l.path(record.ID, eventsFile), whole); err != nil {
		return fmt.Errorf("cut the torn line off the log of %s: %w", record.ID, err)
	}
	record.torn = nil
	l.options.Warn(fmt.Sprintf("%s: a torn last line of the log was set aside in %s", record.ID, record.Path(name)))
	return nil
}

// catchUp brings what is derived from a log up to date. The events are
// committed by now, so trouble is a warning and not an error.
func (l *Ledger) catchUp(ctx context.Context, record *Record) {
	ctx = context.WithoutCancel(ctx)
	for _, err := range []error{
		l.writeTask(record),
		l.disk.Replace(record.Path(ProgressFile), progress(record)),
		l.updateIndex(ctx, &record.Task),
		l.writeBookmark(record),
		l.keepSpareConfig(),
		l.trace(ctx, record),
	} {
		if err != nil {
			l.warnOfLag(record.ID, err)
		}
	}
}

func (l *Ledger) warnOfLag(id TaskID, cause error) {
	l.options.Warn(fmt.Sprintf("%s: the event is recorded, and the next write will catch up on this: %v", id, cause))
}

func (l *Ledger) writeTask(record *Record) error {
	content, err := text.JSON(record.Task, "  ")
	if err != nil {
		return err
	}
	return l.disk.Replace(record.Path(taskFile), content)
}
