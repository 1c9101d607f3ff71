package intake

import (
	"flow/internal/tracker"
	"flow/ledger"
)

// Match is knownTasks.match for a listing.
func Match(listing ledger.Listing, ticket tracker.Ticket, request Request) (*ledger.Task, ledger.TaskID, error) {
	return newKnownTasks(listing).match(ticket, request)
}

// OtherTickets returns the first key of each ticket that is not taken for the task which has that key.
func OtherTickets(listing ledger.Listing, tickets []tracker.Ticket) (keys []string) {
	known := newKnownTasks(listing)
	file := newSheet(tickets, known, Request{})
	for _, ticket := range tickets {
		if existing, _, _ := known.match(ticket, Request{}); existing != nil && file.isAnotherTicket(existing, ticket) {
			keys = append(keys, ticket.Keys[0])
		}
	}
	return keys
}

var ItemsOfFile = itemsOfFile
