package host

import (
	"encoding/json"
	"strings"

	"flow/internal/text"
)

// maxContext is the most characters of context in one reply. It is below what any host cuts short.
const maxContext = 8000

// Answer is a hook's output, in no host's dialect. The zero answer has no objection.
type Answer struct {
	Deny     string // why a tool call is refused, and what to do instead
	Ask      string // why the user should be asked first
	HoldBack string // why the turn may not end
	Context  []string
	ForUser  []string
}

func (a Answer) context() string { return text.Shorten(strings.Join(a.Context, "\n\n"), maxContext) }

func (a Answer) forUser() string { return strings.Join(a.ForUser, "\n") }

// Reply returns what a hook prints to give an answer to the event's host. It may be nothing.
func (e Event) Reply(answer Answer) []byte {
	protocol := e.Host.Hooks().protocol
	if answer.Ask != "" && !protocol.canAsk(e) { // the host would go ahead, so the agent is told to ask
		answer.Deny = answer.Ask +
			" This client cannot ask for you: ask the user to make this change, or to take the path out of hooks.ask."
		answer.Ask = ""
	}
	reply := protocol.reply(e, answer)
	if reply == nil {
		return nil
	}
	encoded, _ := json.Marshal(reply) // strings always encode
	return append(encoded, '\n')
}

// TakesContext reports whether the host shows the agent what a hook adds at this event.
func (e Event) TakesContext() bool { return e.Host.Hooks().protocol.takesContext(e) }
