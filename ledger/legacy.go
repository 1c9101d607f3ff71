package ledger

import (
	"bytes"
	"context"
	"fmt"

	"flow/internal/lock"
	"flow/internal/text"
	sm "flow/statemachine"
)

// This file goes when nothing calls it, and with it each line of this package that says "goes with legacy.go".

// Data is the union of all details. Use an event's own type.
type Data = storedData

// Lock is lock.Name.
type Lock = lock.Name

// Acquire is lock.Set.Acquire.
func (l *Ledger) Acquire(ctx context.Context, name Lock) (func(), error) {
	return l.locks.Acquire(ctx, name)
}

// TryAcquire is lock.Set.TryAcquire.
func (l *Ledger) TryAcquire(name Lock) (func(), error) { return l.locks.TryAcquire(name) }

// Await is lock.Set.Await.
func (l *Ledger) Await(ctx context.Context, name Lock, waiting func()) (func(), error) {
	return l.locks.Await(ctx, name, waiting)
}

// Named returns the events of one name, oldest first. Use All or History.
func (r *Record) Named(name sm.Event) []Event {
	var events []Event
	for _, event := range r.Events {
		if event.Name == name {
			events = append(events, event)
		}
	}
	return events
}

// Recent may return a record whose History is wrong. Use Task.
func (l *Ledger) Recent(id TaskID) (*Record, error) { return l.recent(id) }

// Clone returns the id of this clone, if it has one. Leave it out: Append fills it in.
func (l *Ledger) Clone(context.Context) (CloneID, error) {
	return CloneID(l.home().ID()), nil
}

// Consent is ConsentOf(id).Given.
func (l *Ledger) Consent(task *Record) (commands Digest, needed bool, err error) {
	given, needed, err := l.ConsentOf(task.ID).Given()
	return Digest(given), needed, err
}

// GiveConsent is ConsentOf(id).Give.
func (l *Ledger) GiveConsent(id TaskID, commands Digest) error {
	return l.ConsentOf(id).Give(string(commands))
}

// MayNeedConsent is ConsentOf(id).MayBeNeeded.
func (l *Ledger) MayNeedConsent(id TaskID) bool { return l.ConsentOf(id).MayBeNeeded() }

// fromLegacy gives a Detail to an entry that has a Name and Data, and refuses to lose any of that.
func (e Entry) fromLegacy() (Entry, error) {
	if e.Detail != nil {
		return e, nil
	}
	e.Detail = e.Data.detail(e.Name)
	kept, err := storedDataOf(e.Detail)
	if err != nil {
		return e, err
	}
	before, _ := text.JSON(e.Data, "")
	after, _ := text.JSON(kept, "")
	if !bytes.Equal(before, after) {
		return e, fmt.Errorf("%T cannot hold %s", e.Detail, before)
	}
	return e, nil
}

func (e *Event) fillLegacyData() { e.Data, _ = storedDataOf(e.Detail) }
