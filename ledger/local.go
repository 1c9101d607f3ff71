package ledger

import "flow/internal/clone"

// CloneID tells the clones of a repository apart. It is random, and says nothing of the machine.
type CloneID string

func (l *Ledger) home() clone.Home { return clone.In(l.repo.CommonDir, l.disk) }

// ConsentOf returns this clone's consent to a task's commands. It is for flow's own packages.
func (l *Ledger) ConsentOf(id TaskID) clone.Consent {
	return l.home().Consent(string(id), func(known clone.Register) bool {
		return l.hasStrangeContract(id, l.headOnDisk(id), register(known))
	})
}

// withClone names this clone in a detail that holds only here. The caller holds the write lock.
func (l *Ledger) withClone(detail Detail) (Detail, error) {
	if _, local := cloneOf(detail); !local {
		return detail, nil
	}
	id, err := l.home().EnsureID(l.options.Entropy)
	switch local := detail.(type) {
	case WorkspaceAssigned:
		local.Clone = CloneID(id)
		detail = local
	case Approved:
		local.Clone = CloneID(id)
		detail = local
	}
	return detail, err
}

// cloneOf reports whether an event counts only in the clone that wrote it, and which one it names.
func cloneOf(detail Detail) (id CloneID, local bool) {
	switch detail := detail.(type) {
	case WorkspaceAssigned:
		return detail.Clone, true
	case Approved:
		return detail.Clone, true
	}
	return "", false
}

// localize marks an event of another clone, and hides that clone's paths and ports.
// Anyone can copy a clone's id from its events, so one that arrived in a trace is foreign whatever it says.
func localize(event *Event, home clone.Home) {
	named, local := cloneOf(event.Detail)
	if !local {
		return
	}
	event.foreign = home.HasArrived(string(event.Task), event.ID) || named != "" && string(named) != home.ID()
	if assigned, ok := event.Detail.(WorkspaceAssigned); ok && event.foreign {
		assigned.Workspace = Workspace{Branch: assigned.Workspace.Branch, Ports: map[string]int{}}
		event.Summary, event.Detail = "on another machine", assigned
	}
}

// noteArrival records that events came from another clone.
func (l *Ledger) noteArrival(id TaskID, events []Event) error {
	var ids []string
	for _, event := range events {
		if _, local := cloneOf(event.Detail); local {
			ids = append(ids, event.ID)
		}
	}
	return l.home().NoteArrivals(string(id), ids)
}
