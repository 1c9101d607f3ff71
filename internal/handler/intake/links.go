package intake

import (
	"slices"
	"strings"

	"flow/internal/text"
	"flow/internal/tracker"
	"flow/ledger"
)

// inLinkOrder returns tickets so that each comes after those that it waits for, and otherwise as they stood.
// cycles has, for each ticket that is part of a cycle, that cycle in words.
func inLinkOrder(tickets []tracker.Ticket) (ordered []tracker.Ticket, cycles map[tracker.Source]string) {
	index := map[tracker.Source]int{}
	for i, ticket := range slices.Backward(tickets) {
		index[ticket.Source] = i
	}
	cycles = map[tracker.Source]string{}
	isPlaced, onPath := make([]bool, len(tickets)), make([]bool, len(tickets))
	var path []int
	var place func(i int)
	place = func(i int) {
		if onPath[i] && cycles[tickets[i].Source] == "" {
			noteCycle(cycles, tickets, path[slices.Index(path, i):])
		}
		if onPath[i] || isPlaced[i] {
			return
		}
		path, onPath[i] = append(path, i), true
		for _, link := range tickets[i].After {
			if other, found := index[link.Source]; found {
				place(other)
			}
		}
		path, onPath[i], isPlaced[i] = path[:len(path)-1], false, true
		ordered = append(ordered, tickets[i])
	}
	for i := range tickets {
		place(i)
	}
	return ordered, cycles
}

func noteCycle(cycles map[tracker.Source]string, tickets []tracker.Ticket, members []int) {
	var names []string
	for _, i := range members {
		names = append(names, nameOf(tickets[i]))
	}
	words := text.Shorten(strings.Join(append(names, names[0]), " after "), 300)
	for _, i := range members {
		cycles[tickets[i].Source] = words
	}
}

func nameOf(ticket tracker.Ticket) string {
	if len(ticket.Keys) > 0 {
		return ticket.Keys[0]
	}
	return placeOf(ticket)
}

func cycleOf(links string) error {
	return rejectf("its dependencies make a cycle: %s; drop one of those links", links)
}

// awaitedBy returns the tasks that a ticket waits for. A closed ticket is not waited for, unless work on its task has begun.
func (im *importer) awaitedBy(ticket tracker.Ticket) ([]ledger.TaskID, error) {
	if links := im.cycles[ticket.Source]; links != "" {
		return nil, cycleOf(links)
	}
	var awaited []ledger.TaskID
	for _, link := range ticket.After {
		other := im.known.linkedBy(link)
		_, wasTried := im.seen[link.Source]
		switch {
		case im.closed[link.Source] && !wasTried && (other == nil || !other.Developed || other.Resolution == ledger.Abandoned):
		case other != nil:
			awaited = append(awaited, other.ID)
		case wasTried:
			return nil, rejectf("it waits for %s, which was not taken", text.Shorten(link.Key, 60))
		default:
			im.report.Unlinked = append(im.report.Unlinked, Unlinked{Ticket: nameOf(ticket), After: link.Key})
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(awaited))), nil
}

// linkedBy returns the task that a link names, or nil.
func (k knownTasks) linkedBy(link tracker.Link) *ledger.Task {
	if link.Source != "" {
		return k.bySource[link.Source]
	}
	key := strings.TrimPrefix(link.Key, "#")
	if existing := k.bySource[tracker.Source("file:"+key)]; existing != nil {
		return existing
	}
	return k.byID[strings.ToLower(key)]
}

// awaited returns the tasks that a task waits for. One that is not known waits for nothing.
func (k knownTasks) awaited(id ledger.TaskID) ([]ledger.TaskID, error) {
	if existing := k.byID[strings.ToLower(string(id))]; existing != nil {
		return existing.After, nil
	}
	return nil, nil
}

// reordered returns a task's order with the changes that its ticket has had since it was last read.
// What the ticket did not change stays as a person may have set it.
func (im *importer) reordered(existing *ledger.Task, was, now ledger.Order) (ledger.Order, error) {
	order := existing.Order
	if !samePriority(was.Priority, now.Priority) {
		order.Priority = now.Priority
	}
	order.After = slices.DeleteFunc(slices.Clone(order.After), func(id ledger.TaskID) bool {
		return slices.Contains(was.After, id) && !slices.Contains(now.After, id)
	})
	for _, id := range now.After {
		if slices.Contains(was.After, id) || slices.Contains(order.After, id) {
			continue
		}
		chain, err := waitingChain(im.known.awaited, id, existing.ID, map[ledger.TaskID]bool{})
		if err != nil {
			return order, err
		}
		if chain != nil {
			return order, cycleOf(string(existing.ID) + " after " + strings.Join(chain, " after "))
		}
		order.After = append(order.After, id)
	}
	return order, nil
}

func samePriority(a, b *ledger.Priority) bool { return a == b || a != nil && b != nil && *a == *b }

// lastOrder returns what a task's ticket said of its order when it was last read.
// Where an earlier release did not record that, the priority is the one that the task was created with.
func (im *importer) lastOrder(existing *ledger.Task, ticket tracker.Ticket) (ledger.Order, error) {
	if existing.Origin.Order != nil {
		return *existing.Origin.Order, nil
	}
	priority := parsePriority(ticket.Priority)
	if priority == nil || existing.Priority == nil {
		return ledger.Order{}, nil
	}
	if existing.Origin.Source == "" { // a person typed the task in, with a priority of their own
		return ledger.Order{Priority: priority}, nil
	}
	record, err := im.project.Load(existing.ID)
	if err != nil {
		return ledger.Order{}, err
	}
	if ingested, ok := record.Events[0].Detail.(ledger.Ingested); ok && ingested.Order != nil {
		return ledger.Order{Priority: ingested.Order.Priority}, nil
	}
	return ledger.Order{}, nil
}
