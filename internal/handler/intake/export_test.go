package intake

import (
	"flow/internal/tracker"
	"flow/ledger"
)

// Match is knownTasks.match for a listing.
func Match(listing ledger.Listing, ticket tracker.Ticket, request Request) (*ledger.Task, ledger.TaskID, error) {
	return newKnownTasks(listing).match(ticket, request)
}

var (
	IsAnotherRow = isAnotherRow
	ItemsOfFile  = itemsOfFile
)
