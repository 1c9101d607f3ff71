package intake

import (
	"strings"

	"flow/internal/tracker"
	"flow/ledger"
)

// knownTasks finds the task that a ticket belongs to.
type knownTasks struct {
	bySource map[tracker.Source]*ledger.Task
	byID     map[string]*ledger.Task // in lower case; nil for a damaged task
}

func newKnownTasks(listing ledger.Listing) knownTasks {
	known := knownTasks{bySource: map[tracker.Source]*ledger.Task{}, byID: map[string]*ledger.Task{}}
	for i := range listing.Tasks {
		known.add(&listing.Tasks[i])
	}
	for _, damage := range listing.Damaged {
		known.byID[strings.ToLower(string(damage.Task))] = nil
	}
	return known
}

func (k knownTasks) add(existing *ledger.Task) {
	k.byID[strings.ToLower(string(existing.ID))] = existing
	k.bySource[tracker.Source(existing.Origin.Source)] = existing
}

// match returns a ticket's task, or else the id for a new one, which is empty if it is to be random.
// A task that was typed in under the ticket's own key is taken for its task. Any error is a rejection.
func (k knownTasks) match(ticket tracker.Ticket, request Request) (*ledger.Task, ledger.TaskID, error) {
	if existing := k.bySource[ticket.Source]; existing != nil {
		return existing, existing.ID, nil
	}
	if existing := k.bySource[ticket.Formerly]; existing != nil && ticket.Formerly != "" {
		return existing, existing.ID, nil
	}
	keys := ticket.Keys
	if request.ID != "" {
		keys = []string{request.ID}
	}
	var obstacle error
	for _, key := range keys {
		id, err := ledger.ParseTaskID(key)
		existing, used := k.byID[strings.ToLower(key)]
		switch {
		case err != nil:
			obstacle = rejectf("%v", err)
		case !used:
			return nil, id, nil
		case existing == nil:
			return nil, "", rejectf("the log of the task %s is damaged", key)
		case existing.Origin.Source == "" || existing.Origin.Source == "file:"+key:
			return existing, existing.ID, nil
		case request.ID != "" && tracker.IsRemote(request.From) && !tracker.IsRemote(existing.Origin.Source): // the user ties them
			return existing, existing.ID, nil
		case ticket.Source == tracker.Source("file:"+key) && strings.HasSuffix(existing.Origin.Source, ":"+key):
			return nil, "", rejectf("%s is read from its tracker, and a file does not replace that", existing.Origin.Source)
		default:
			obstacle = rejectf("the id %s belongs to another ticket, %s", existing.ID, existing.Origin.Source)
		}
	}
	return nil, "", obstacle
}
