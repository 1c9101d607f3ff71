package ledger

import sm "flow/statemachine"

// Denied is an action that a hook refused.
type Denied struct {
	Guard  string `stored:"Rule"`
	Action string `stored:"Text"`
}

// Event implements Detail.
func (Denied) Event() sm.Event { return sm.Denied }

// StopRefused records that a hook kept an agent from ending its turn.
type StopRefused struct {
	Reason string
}

// Event implements Detail.
func (StopRefused) Event() sm.Event { return sm.StopRefused }

func (d StopRefused) reason() string { return d.Reason }

// ObligationOpened records that a command has made steps due.
type ObligationOpened struct {
	Obligation string `stored:"Rule"`
}

// Event implements Detail.
func (ObligationOpened) Event() sm.Event { return sm.ObligationOpened }

// ObligationRun is a run of an obligation's steps.
type ObligationRun struct {
	Obligation string `stored:"Rule"`
	Opening    string `stored:"Refers"` // the id of the ObligationOpened that it answers
	Checks     []Check
}

func (d ObligationRun) checks() []Check { return d.Checks }

// ObligationMet records that an obligation's steps passed.
type ObligationMet struct{ ObligationRun }

// Event implements Detail.
func (ObligationMet) Event() sm.Event { return sm.ObligationMet }

// ObligationUnmet records that an obligation's steps did not pass.
type ObligationUnmet struct{ ObligationRun }

// Event implements Detail.
func (ObligationUnmet) Event() sm.Event { return sm.ObligationUnmet }
