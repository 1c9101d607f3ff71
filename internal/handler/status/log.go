package status

import (
	"context"
	"slices"
	"time"

	"flow/internal/project"
	"flow/internal/redact"
	"flow/ledger"
)

// Log returns the matching events of one task or, with an empty id, of all, oldest first.
func Log(ctx context.Context, p *project.Project, id ledger.TaskID, filter LogFilter) ([]ledger.Event, error) {
	selection, err := filter.parse(p)
	if err != nil {
		return nil, err
	}
	events, err := eventsOf(ctx, p, id)
	if err != nil {
		return nil, err
	}
	return eventsWithoutSecrets(p, selection.from(events)), nil
}

// eventsWithoutSecrets is withoutSecrets for events, each with the secrets of its own task's worktree.
func eventsWithoutSecrets(p *project.Project, events []ledger.Event) []ledger.Event {
	ofProject := p.Redactor("")
	redactors := map[ledger.TaskID]*redact.Redactor{}
	shown := slices.Clone(events)
	for i, event := range events {
		if redactors[event.Task] == nil {
			redactors[event.Task] = ofProject
			if owner, err := p.Ledger.Task(event.Task); err == nil && owner.Worktree != "" {
				redactors[event.Task] = p.Redactor(owner.Worktree)
			}
		}
		shown[i] = ledger.Redacted(event, redactors[event.Task].Document)
	}
	return shown
}

func eventsOf(ctx context.Context, p *project.Project, id ledger.TaskID) ([]ledger.Event, error) {
	if id == "" {
		return allEvents(ctx, p)
	}
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	if err := p.Ledger.MatchTrace(ctx, id); err != nil {
		p.Warnf("this log cannot be trusted: %v", err)
	}
	return record.Events, nil
}

// allEvents returns every task's events as far as they are sound, and warns of each log that is not.
func allEvents(ctx context.Context, p *project.Project) ([]ledger.Event, error) {
	// The index knows a log that disagrees with its trace, and a replay finds damage that the index hides.
	_, damaged, err := p.Rows(ctx)
	if err != nil {
		return nil, err
	}
	records, troubles, err := p.LoadAll()
	if err != nil {
		return nil, err
	}
	for _, damage := range damaged {
		troubles = append(troubles, &damage)
	}
	warned := map[string]bool{}
	for _, trouble := range troubles {
		if cause := trouble.Error(); !warned[cause] {
			warned[cause] = true
			p.Warnf("the rest of this log is left out, or cannot be trusted: %s", cause)
		}
	}
	return interleave(records), nil
}

// interleave merges logs by time, but keeps each in its own order even where a clock stepped back.
func interleave(records []*ledger.Record) []ledger.Event {
	type timed struct {
		at    time.Time
		event *ledger.Event
	}
	var all []timed
	for _, record := range records {
		var latest time.Time
		for i, event := range record.Events {
			if event.Time.After(latest) {
				latest = event.Time
			}
			all = append(all, timed{at: latest, event: &record.Events[i]})
		}
	}
	slices.SortStableFunc(all, func(a, b timed) int { return a.at.Compare(b.at) })
	events := make([]ledger.Event, len(all))
	for i, entry := range all {
		events[i] = *entry.event
	}
	return events
}
