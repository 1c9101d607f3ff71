package intake

import (
	"context"
	"fmt"
	"slices"

	"flow/internal/tracker"
	"flow/ledger"
)

// New tasks are stored in groups, which bound both the memory and the time for which other writers wait.
const (
	groupTasks = 250
	groupBytes = 8 << 20
)

// pending is the new tasks that are in the report and not yet in the ledger.
type pending struct {
	drafts []*ledger.Draft
	places []string // where each one's ticket stood
	bytes  int
}

func (p *pending) add(draft *ledger.Draft, ticket tracker.Ticket) {
	p.drafts = append(p.drafts, draft)
	p.places = append(p.places, placeOf(ticket))
	p.bytes += len(ticket.Body)
}

func (p *pending) isFull() bool { return len(p.drafts) >= groupTasks || p.bytes >= groupBytes }

// storePending puts the pending tasks in the ledger, and takes those that did not get there out of the report.
func (im *importer) storePending(ctx context.Context) error {
	group := im.pending
	if len(group.drafts) == 0 {
		return nil
	}
	im.pending = pending{}
	err := im.ledger.CreateAll(ctx, group.drafts)
	for i, draft := range group.drafts {
		if !draft.Stored {
			im.report.Tasks = slices.DeleteFunc(im.report.Tasks, func(one Imported) bool { return one.ID == draft.Record.ID })
		}
		if draft.Taken != nil {
			im.report.Rejects = append(im.report.Rejects, tracker.Reject{Where: group.places[i], Why: usedBefore(draft.Record.ID).Error()})
		}
	}
	if err != nil {
		return fmt.Errorf("create the tasks from %s on: %w", group.drafts[0].Record.ID, err)
	}
	return nil
}
