package host

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"flow/internal/text"
)

// Output is what a client printed, and what it had been asked for.
type Output struct {
	Stdout, Stderr []byte
	WantsJSON      bool
	GaveSchema     bool // flow wrote the command line, so a client that takes a schema has it
}

// Result is what a client's output shows, also if it was cut short.
type Result struct {
	Text                      string // the final answer
	InputTokens, OutputTokens int64
	CostUSD                   float64

	Tools   []string // that the model called or tried to call, each once
	Refused []string // the calls that the client refused, each once, as a tool and what it was to act on

	Error string // an error that the client itself reported
	Flaw  string // why the answer cannot be read
}

// unexplained stands for the message of an error that has none.
const unexplained = "an error with no message"

// withStatus adds an HTTP status to an error's message, if there is one.
func withStatus(message string, status int) string {
	const firstError = 400
	if status < firstError {
		return message
	}
	return fmt.Sprintf("%s (status %d)", message, status)
}

// call is a tool call in a client's output.
type call struct {
	tool  string
	input json.RawMessage
}

func (r *Result) addCall(c call) {
	if tool := cmp.Or(c.tool, "a tool"); !slices.Contains(r.Tools, tool) {
		r.Tools = append(r.Tools, tool)
	}
}

func (r *Result) addRefusal(c call) {
	r.addCall(c)
	var input toolInput
	_ = json.Unmarshal(c.input, &input) // a tool may take anything
	refused := cmp.Or(c.tool, "a tool")
	if subject := cmp.Or(string(input.Command), input.file()); subject != "" {
		refused += ": " + subject
	}
	if !slices.Contains(r.Refused, refused) {
		r.Refused = append(r.Refused, refused)
	}
}

// LastWords returns the last line of a process's output. Of a client that prints JSON events, it returns the latest words in them.
func LastWords(output string) string {
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		words := line
		if strings.HasPrefix(line, `{"`) {
			words = spokenIn(line)
		}
		if last := text.LastLine(words); last != "" {
			return last
		}
	}
	return ""
}

// spokenKeys are the members of a client's JSON events that say what the agent is doing.
var spokenKeys = []string{"text", "content", "command", "result"}

// spokenIn returns the last string that follows one of spokenKeys in a JSON event, which may be cut short.
// An event in the user's name has none: it repeats the prompt, or holds a tool's output.
func spokenIn(event string) (words string) {
	decoder := json.NewDecoder(strings.NewReader(event))
	previous := ""
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		current, _ := token.(string)
		switch {
		case (previous == "type" || previous == "role") && strings.HasPrefix(current, "user"):
			return ""
		case current != "" && slices.Contains(spokenKeys, previous) && !slices.Contains(spokenKeys, current):
			words = current
		}
		previous = current
	}
	return words
}
