package ledger

import sm "flow/statemachine"

// Asked puts a question to a person. The task goes no further until it is answered.
type Asked struct {
	Text string
}

// Event implements Detail.
func (Asked) Event() sm.Event { return sm.Asked }

// Answered is a person's reply to the open questions or, if there are none, to a run of the gates that waits for one.
type Answered struct {
	Text string
}

// Event implements Detail.
func (Answered) Event() sm.Event { return sm.Answered }

// SpecReturned sends a spec and its contract back to be rewritten.
type SpecReturned struct {
	Reason string
}

// Event implements Detail.
func (SpecReturned) Event() sm.Event { return sm.SpecReturned }

func (d SpecReturned) reason() string { return d.Reason }
