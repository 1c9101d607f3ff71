// Package tracker reads tickets from GitHub, Jira and files. All that it ever
// writes is a comment on a ticket, or a pull request.
package tracker

import (
	"slices"
	"strings"

	"flow/internal/problem"
)

// maxTaskID is the length to which the keys of a ticket are cut.
const maxTaskID = 64

// Source identifies a ticket for good, however it was read: github:owner/repo#7
// in lower case, jira:UP-412, or file: and a row's key or a digest of its title.
type Source string

// IsFromFile reports whether the source is a file's own key, and no tracker's.
func (s Source) IsFromFile() bool { return strings.HasPrefix(string(s), "file:") }

// IsRowNumber reports whether the source is a bare number from a file, which another file may use too.
func (s Source) IsRowNumber() bool {
	key, inFile := strings.CutPrefix(string(s), "file:")
	return inFile && allDigits(strings.TrimPrefix(key, "GH-"))
}

// Ticket is a request for work. All of it is somebody else's text.
type Ticket struct {
	Source   Source
	Formerly Source   // what it was asked for as, if it has moved since
	Keys     []string // ids for its task, the best first; none for a random one
	Title    string
	Body     string // Markdown
	URL      string
	Labels   []string
	Priority string // the tracker's own word, or ""
	Where    string // such as "row 12", for messages

	Closed     bool   // its file says that it is done, or will not be done
	After      []Link // what it waits for
	TellsOrder bool   // its file has dependencies, so a link that After lacks is gone
}

// MaxText is the most that a ticket's text may hold, in bytes. It is far above real use.
const MaxText = 4 << 20

// HasLabels reports whether labels has every one of those wanted, in any letter case.
func HasLabels(labels []string, wanted ...string) bool {
	return !slices.ContainsFunc(wanted, func(one string) bool {
		return !slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(label, one) })
	})
}

// Reject is something that could not be taken as a ticket.
type Reject struct {
	Where string `json:"where"`
	Why   string `json:"why"`
}

// Batch is what one source gave.
type Batch struct {
	Tickets    []Ticket
	Rejects    []Reject
	PassedOver []string // the files of a folder that lack the front matter which its tickets have
}

// badRequest returns the error for a fault in what the user gave, and not in the tracker or the network.
func badRequest(message, hint string) error {
	return &problem.Error{Kind: problem.BadInput, Message: message, Hint: hint}
}
