package ledger

import (
	"context"
	"errors"
	"slices"
)

// Lost lists the tasks that have a trace and no folder.
func (l *Ledger) Lost(ctx context.Context) ([]TaskID, error) {
	names, err := l.repo.NamesUnder(ctx, traceRef(""))
	return l.lostAmong(names), err
}

func (l *Ledger) lostAmong(traced []string) (lost []TaskID) {
	for _, name := range traced {
		if errors.Is(l.refuseMissing(TaskID(name)), ErrNoTask) {
			lost = append(lost, TaskID(name))
		}
	}
	slices.Sort(lost)
	return slices.Compact(lost)
}

// LoadLost replays the lost tasks from their traces, and leaves out those that cannot be read.
func (l *Ledger) LoadLost(ctx context.Context) (records []*Record, err error) {
	lost, err := l.Lost(ctx)
	if err != nil {
		return nil, err
	}
	if len(lost) == 0 {
		return nil, nil
	}
	tips, err := l.traceTips(ctx)
	if err != nil {
		return nil, err
	}
	objects, err := l.repo.OpenObjects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	for _, id := range lost {
		if line, err := l.readLine(objects, id, tips[id]); err == nil {
			records = append(records, line.record)
		}
	}
	return records, nil
}
