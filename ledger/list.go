package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"flow/statemachine"
)

// Listing is every task, with those whose logs are damaged or gone set apart.
type Listing struct {
	Tasks   []Task        `json:"tasks"`
	Damaged []DamageError `json:"damaged,omitempty"`
}

// Row is a task of which only enough is decoded to sort it.
type Row struct {
	ID       TaskID
	State    statemachine.State
	Blocked  bool
	Priority Priority
	Created  time.Time

	members []byte // of its JSON, without the closing brace
}

// AppendJSON appends the task as in task.json, on one line.
func (r Row) AppendJSON(document []byte) []byte { return append(append(document, r.members...), '}') }

// Task decodes the rest.
func (r Row) Task() (task Task, err error) {
	err = json.Unmarshal(r.AppendJSON(nil), &task)
	return task, err
}

// Rows returns every task in the order of their ids, replaying only the logs
// that index.json lags behind. It is for display: a decision rests on Load.
func (l *Ledger) Rows(ctx context.Context) ([]Row, []DamageError, error) {
	var traced []string
	var tracedErr error
	var reading sync.WaitGroup
	reading.Go(func() { traced, tracedErr = l.repo.NamesUnder(ctx, traceRef("")) })
	lines, damaged, err := l.survey(ctx)
	reading.Wait()
	listed := make(map[TaskID]bool, len(lines))
	rows := make([]Row, len(lines))
	for i, line := range lines {
		row := Row{ID: line.id(), State: statemachine.State(line.member("state")), Blocked: string(line.member("blocked")) == "true", Priority: defaultPriority}
		if priority, err := strconv.Atoi(string(line.member("priority"))); err == nil {
			row.Priority = Priority(priority)
		}
		_ = row.Created.UnmarshalText(line[max(0, bytes.LastIndex(line, []byte(`,"created":`))):].member("created"))
		row.members = line[:max(0, bytes.LastIndex(line, []byte(stampKey)))]
		rows[i], listed[row.ID] = row, true
	}
	for _, id := range l.lostAmong(slices.DeleteFunc(traced, func(name string) bool { return listed[TaskID(name)] })) {
		damaged = append(damaged, DamageError{Task: id, File: l.path(id, eventsFile), Line: 1, Cause: "the task's folder is gone, but git has its trace"})
	}
	return rows, damaged, errors.Join(err, tracedErr)
}

// List is Rows, decoded.
func (l *Ledger) List(ctx context.Context) (Listing, error) {
	rows, damaged, err := l.Rows(ctx)
	listing := Listing{Tasks: make([]Task, len(rows)), Damaged: damaged}
	for i := 0; i < len(rows) && err == nil; i++ {
		listing.Tasks[i], err = rows[i].Task()
	}
	return listing, err
}

func (l *Ledger) survey(ctx context.Context) (lines []indexLine, damaged []DamageError, err error) {
	if err := l.refuseNewer(l.indexPath()); err != nil {
		return nil, nil, err
	}
	var cached []indexLine
	var reading sync.WaitGroup
	reading.Go(func() { cached = l.knownLines() })
	ids, err := l.IDs()
	stamps := make([]string, len(ids)) // taken first: a log that grows meanwhile must not look current
	workers := min(runtime.GOMAXPROCS(0), 4)
	for worker := range workers {
		reading.Go(func() {
			for i := worker; i < len(ids); i += workers {
				stamps[i] = l.stampOf(ids[i])
			}
		})
	}
	reading.Wait()

	for i, id := range ids {
		for len(cached) > 0 && cached[0].id() < id {
			cached = cached[1:]
		}
		if len(cached) > 0 && cached[0].id() == id && bytes.HasSuffix(cached[0], []byte(stampKey+stamps[i]+`"}`)) {
			lines = append(lines, cached[0])
			cached = cached[1:]
			continue
		}
		record, loadErr := l.Load(id)
		if loadErr == nil && l.looksAltered(record) {
			if damage, ok := errors.AsType[*DamageError](l.MatchTrace(ctx, id)); ok {
				loadErr = damage
			}
		}
		if damage, ok := errors.AsType[*DamageError](loadErr); ok {
			damaged = append(damaged, *damage)
		} else if newer, ok := errors.AsType[*VersionError](loadErr); ok {
			cause := fmt.Sprintf("format version %d needs a newer flow", newer.Version)
			damaged = append(damaged, DamageError{Task: id, File: newer.File, Line: len(record.Events) + 1, Cause: cause})
		} else if loadErr == nil {
			line, encodeErr := lineOf(&record.Task, stamps[i])
			lines = append(lines, line)
			err = errors.Join(err, encodeErr)
		}
	}
	return slices.Clip(lines), damaged, err
}
