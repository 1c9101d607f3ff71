package ledger

import sm "flow/statemachine"

// SendOutcome is what is known of a try to post a comment. It is empty while the tracker may still be at work on it.
type SendOutcome string

// The outcomes of a try that did not succeed.
const (
	Declined SendOutcome = "declined" // the comment was turned down, or never reached the tracker
	Faulted  SendOutcome = "faulted"  // the tracker answered with a fault of its own, perhaps after storing the comment
)

// CommentSending comes before a comment is posted to the task's ticket, and again if that fails with a known outcome.
type CommentSending struct {
	Outcome  SendOutcome `stored:"Text"`
	Evidence []Evidence  // the comment's text
}

// Event implements Detail.
func (CommentSending) Event() sm.Event { return sm.CommentSending }

func (d CommentSending) evidence() []Evidence { return d.Evidence }

// CommentSent records that the comment is on the ticket.
type CommentSent struct {
	URL      string     `stored:"Text"`
	Evidence []Evidence // the comment's text
}

// Event implements Detail.
func (CommentSent) Event() sm.Event { return sm.CommentSent }

func (d CommentSent) evidence() []Evidence { return d.Evidence }
