package ledger

import sm "flow/statemachine"

// SendOutcome is what is known of a try to post a comment. It is empty while the comment may have arrived.
type SendOutcome string

// Declined means that the tracker turned the comment down.
const Declined SendOutcome = "declined"

// CommentSending comes before a comment is posted to the task's ticket, and again if that is declined.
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
