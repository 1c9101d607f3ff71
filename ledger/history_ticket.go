package ledger

import "slices"

// foldTicket follows what the local model has said of the task, and what was posted to its ticket.
func (h *History) foldTicket(event *Event) {
	switch event.Detail.(type) {
	case TriageSuggested:
		h.Suggestion = As[TriageSuggested](event)
	case TicketChanged:
		h.Suggestion = nil
	case Summarized:
		h.LastSummary = As[Summarized](event)
	case CommentSending:
		h.tries = append(h.tries, As[CommentSending](event))
	case CommentSent:
		h.sent = append(h.sent, As[CommentSent](event))
	}
}

// CommentTry returns the latest try to post this very text, or nil.
func (h *History) CommentTry(comment string) *EventOf[CommentSending] {
	return latest(h.tries, func(try CommentSending) bool { return vouchesFor(try.Evidence, comment) })
}

// SentComment returns the record that this very text was posted, or nil.
func (h *History) SentComment(comment string) *EventOf[CommentSent] {
	return latest(h.sent, func(sent CommentSent) bool { return vouchesFor(sent.Evidence, comment) })
}

func vouchesFor(evidence []Evidence, content string) bool {
	sum := DigestOf([]byte(content))
	return slices.ContainsFunc(evidence, func(file Evidence) bool { return file.SHA256 == sum })
}
