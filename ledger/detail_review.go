package ledger

import sm "flow/statemachine"

// ReviewVerdict is a person's or the blind reviewer's word on a tree.
type ReviewVerdict struct {
	Binding   Binding
	Reason    string
	Overrules string     `stored:"Refers"` // the id of an earlier verdict that says the opposite
	Review    *Review    // the blind reviewer's answer; nil for a person's verdict
	Agent     AgentRun   // its run
	Evidence  []Evidence // its prompt, bundle and answer
}

func (d ReviewVerdict) binding() Binding     { return d.Binding }
func (d ReviewVerdict) reason() string       { return d.Reason }
func (d ReviewVerdict) agent() AgentRun      { return d.Agent }
func (d ReviewVerdict) evidence() []Evidence { return d.Evidence }

// Verdict implements ReviewResult.
func (d ReviewVerdict) Verdict() ReviewVerdict { return d }

// ReviewPassed accepts the tree that passed the gates.
type ReviewPassed struct{ ReviewVerdict }

// Event implements Detail.
func (ReviewPassed) Event() sm.Event { return sm.ReviewPassed }

// ReviewFailed sends a tree back to developing.
type ReviewFailed struct {
	ReviewVerdict
	Objection   string // the id under which a person's reason stays open
	MaxAttempts int
}

// Event implements Detail.
func (ReviewFailed) Event() sm.Event { return sm.ReviewFailed }

// Limit implements Failure.
func (d ReviewFailed) Limit() int { return d.MaxAttempts }

// WithLimit implements Failure.
func (d ReviewFailed) WithLimit(maxAttempts int) Failure {
	d.MaxAttempts = maxAttempts
	return d
}

// ReviewKept takes a tree that has passed the gates again to reviewed, on the strength of its earlier review.
type ReviewKept struct{ Binding Binding }

// Event implements Detail.
func (ReviewKept) Event() sm.Event { return sm.ReviewKept }

func (d ReviewKept) binding() Binding { return d.Binding }

// ReviewDeferred leaves a tree's review to a person: the blind reviewer found no fault, but said nothing of an objection.
type ReviewDeferred struct {
	Binding  Binding
	Review   *Review
	Agent    AgentRun
	Evidence []Evidence
}

// Event implements Detail.
func (ReviewDeferred) Event() sm.Event { return sm.ReviewDeferred }

func (d ReviewDeferred) binding() Binding     { return d.Binding }
func (d ReviewDeferred) agent() AgentRun      { return d.Agent }
func (d ReviewDeferred) evidence() []Evidence { return d.Evidence }

// ReviewMissed is a bug that was found after the blind reviewer had passed the work.
type ReviewMissed struct {
	Bug  string `stored:"Text"`
	Pass string `stored:"Refers"` // the id of that ReviewPassed
}

// Event implements Detail.
func (ReviewMissed) Event() sm.Event { return sm.ReviewMissed }
