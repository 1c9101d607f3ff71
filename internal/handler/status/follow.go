package status

import (
	"context"
	"time"

	"flow/internal/project"
	"flow/ledger"
)

// PollInterval is how often a command that watches looks again.
const PollInterval = 500 * time.Millisecond

// Watch calls look now and then again and again, until it fails or the user ends the command.
func Watch(ctx context.Context, look func() error) error {
	for {
		if err := look(); err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(PollInterval):
		}
	}
}

// Follow passes on to tell what Log returns, and then each further event that matches.
func Follow(ctx context.Context, p *project.Project, id ledger.TaskID, filter LogFilter, tell func([]ledger.Event) error) error {
	selection, err := filter.parse(p)
	if err != nil {
		return err
	}
	seenCount, lastSeen := map[ledger.TaskID]int{}, map[ledger.TaskID]string{}
	passOn := func(events []ledger.Event) error {
		for _, event := range events {
			seenCount[event.Task]++
			lastSeen[event.Task] = event.ID
		}
		return tell(eventsWithoutSecrets(p, selection.from(events)))
	}
	past, err := eventsOf(ctx, p, id)
	if err != nil {
		return err
	}
	if err := passOn(past); err != nil {
		return err
	}
	return Watch(ctx, func() error {
		listing, err := p.Ledger.List(ctx)
		if err != nil {
			return err
		}
		for _, task := range listing.Tasks {
			if id != "" && task.ID != id || task.LastEvent == lastSeen[task.ID] {
				continue
			}
			record, err := p.Ledger.Load(task.ID)
			if err != nil { // a damaged log has nothing more that can be trusted
				continue
			}
			if err := passOn(record.Events[min(seenCount[task.ID], len(record.Events)):]); err != nil {
				return err
			}
		}
		return nil
	})
}
