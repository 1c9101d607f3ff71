package ledger

// Origin is the ticket that a task was made from, as it was last read.
type Origin struct {
	Source string   `json:"source,omitempty"` // such as github:OWNER/REPO#7 or jira:UP-412; empty for one that was typed
	URL    string   `json:"url,omitempty"`
	Labels []string `json:"labels,omitempty"`
	Text   Digest   `json:"text_sha,omitempty"`
	File   string   `json:"file,omitempty"`  // that holds the text, from the task's folder
	Order  *Order   `json:"order,omitempty"` // what the ticket says of it; a person may have changed the task's since
}

// Order is a task's place in the queue.
type Order struct {
	Priority *Priority `json:"priority,omitempty"`
	After    []TaskID  `json:"after,omitempty"` // must be merged before this one starts
}

// Priority is lower for what comes sooner.
type Priority int

// defaultPriority is that of a task which was given none.
const defaultPriority Priority = 2

// Rank is the priority that counts.
func (o Order) Rank() Priority {
	if o.Priority == nil {
		return defaultPriority
	}
	return *o.Priority
}
