package intake

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"flow/internal/tracker"
	"flow/ledger"
)

// sheet tells a new export of a file from another file that uses the same keys, as all that number their rows do.
// It goes by the rows whose keys have tasks: in a new export, most of those still have their title or their text.
type sheet struct {
	texts      map[string]int // how many rows have each
	known      int            // rows whose key has a task
	recognised int            // those of them that are plainly that task's ticket
}

func newSheet(tickets []tracker.Ticket, known knownTasks, request Request) sheet {
	s := sheet{texts: map[string]int{}}
	for _, ticket := range tickets {
		s.texts[ticket.Body]++
	}
	for _, ticket := range tickets {
		existing, _, _ := known.match(ticket, request) // a rejection is reported when the ticket's turn comes
		if existing == nil {
			continue
		}
		s.known++
		if s.recognises(existing, ticket) {
			s.recognised++
		}
	}
	return s
}

// recognises reports whether a row has a task's title, that title with words added or dropped, or its text.
// A text counts only if no other row has it.
func (s sheet) recognises(existing *ledger.Task, ticket tracker.Ticket) bool {
	shared, fewest := sharedWords(existing.Title, ticket.Title)
	hasOwnText := ticket.Body != "" && s.texts[ticket.Body] == 1
	return slices.Equal(wordsOf(existing.Title), wordsOf(ticket.Title)) ||
		shared == fewest && shared >= 2 ||
		hasOwnText && existing.Origin.Text == originOf(ticket).Text
}

// isAnotherTicket reports whether a row seems to share no more than its key with a task.
func (s sheet) isAnotherTicket(existing *ledger.Task, ticket tracker.Ticket) bool {
	if !ticket.Source.IsRowNumber() {
		return ticket.Source.IsFromFile() && s.known > 1 && s.recognised == 0
	}
	if existing.Title == ticket.Title && existing.Origin.Text == originOf(ticket).Text {
		return false
	}
	if isAnotherSheet := 2*s.recognised < s.known; isAnotherSheet {
		return true
	}
	shared, fewest := sharedWords(existing.Title, ticket.Title)
	return !s.recognises(existing, ticket) && 2*shared < fewest
}

// sharedWords returns how many words two titles have in common, and how many the shorter one has.
func sharedWords(one, other string) (shared, fewest int) {
	words, others := wordsOf(one), wordsOf(other)
	for _, word := range words {
		if slices.Contains(others, word) {
			shared++
		}
	}
	return shared, min(len(words), len(others))
}

func wordsOf(title string) []string {
	return slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(norm.NFC.String(title)))))
}
