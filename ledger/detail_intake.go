package ledger

import sm "flow/statemachine"

// Ingested is a task's first event.
type Ingested struct {
	Title    string
	Origin   Origin
	Order    *Order
	Evidence []Evidence // the ticket's text; Create fills it in
}

// Event implements Detail.
func (Ingested) Event() sm.Event { return sm.TaskIngested }

func (d Ingested) evidence() []Evidence { return d.Evidence }

// TicketChanged is a ticket that was read again, and differs.
type TicketChanged struct {
	Title    string
	Origin   Origin
	Evidence []Evidence // the new text, if that changed
}

// Event implements Detail.
func (TicketChanged) Event() sm.Event { return sm.TicketChanged }

func (d TicketChanged) evidence() []Evidence { return d.Evidence }

// TriageSuggested is what the local model makes of a ticket. It moves nothing.
type TriageSuggested struct {
	Type       TaskType
	Complexity Complexity
	Missing    []string // what the ticket does not say
	Agent      AgentRun
}

// Event implements Detail.
func (TriageSuggested) Event() sm.Event { return sm.TriageSuggested }

func (d TriageSuggested) agent() AgentRun { return d.Agent }

// Triaged sets or corrects a task's type and complexity.
type Triaged struct {
	Type       TaskType
	Complexity Complexity
	Suggestion string `stored:"Refers"` // the id of the TriageSuggested that it accepts, if any
}

// Event implements Detail.
func (Triaged) Event() sm.Event { return sm.TaskTriaged }

// Ordered sets a task's place in the queue.
type Ordered struct {
	Order *Order
}

// Event implements Detail.
func (Ordered) Event() sm.Event { return sm.Ordered }
