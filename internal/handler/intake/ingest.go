// Package intake deals with tickets: it makes tasks of them, triages and orders
// those, and reports back to the tracker in a comment.
package intake

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

// maxTitle is the most that a title may hold, in bytes. It is far above real use.
const maxTitle = 4 << 10

// Ticket is a request that a user typed in.
type Ticket struct {
	ID     string // a random one when empty
	Title  string // the first line of Text when empty
	Text   []byte
	Labels []string
	Order  OrderChange
}

// Ingest creates a task.
func Ingest(ctx context.Context, s *task.Store, ticket Ticket) (task.Outcome, error) {
	id, err := idOrRandom(s, ticket.ID)
	if err != nil {
		return task.Outcome{}, err
	}
	title, err := ticket.CheckedTitle()
	if err != nil {
		return task.Outcome{}, err
	}
	creator, err := s.Creator(ctx)
	if err != nil {
		return task.Outcome{}, err
	}
	order, err := ticket.Order.applyTo(s.Project, id, ledger.Order{})
	if err != nil {
		return task.Outcome{}, err
	}
	if err := project.IgnoreLedger(s.Project.Main); err != nil {
		return task.Outcome{}, err
	}
	ingested := ledger.Ingested{Title: title, Order: order}
	if len(ticket.Labels) > 0 {
		ingested.Origin.Labels = ticket.Labels
	}
	record, err := s.Ledger.Create(ctx, id, ledger.Entry{Actor: creator, Summary: title, Detail: ingested}, ticket.Text)
	if taken, ok := errors.AsType[*ledger.ExistsError](err); ok {
		return task.Outcome{}, explainTakenID(id, taken)
	}
	if err != nil {
		return task.Outcome{}, fmt.Errorf("create the task %s: %w", id, err)
	}
	return task.Outcome{Task: &record.Task, Events: record.Events, Next: next.For(s.Project, &record.Task)}, nil
}

func idOrRandom(s *task.Store, given string) (ledger.TaskID, error) {
	if given == "" {
		return s.Ledger.NewID()
	}
	return s.Project.TaskID(given)
}

// CheckedTitle returns the title that a task made of the ticket would have.
func (t Ticket) CheckedTitle() (string, error) {
	title := strings.TrimSpace(t.Title)
	if title == "" {
		line, _, _ := bytes.Cut(bytes.TrimSpace(t.Text), []byte("\n"))
		title = strings.TrimSpace(strings.TrimLeft(string(line), "#"))
	}
	switch {
	case title == "":
		return "", problem.BadInput.Errorf("a task needs a title").
			WithHint("Give --title TITLE, or --file with the title on the first line.")
	case len(title) > maxTitle:
		return "", problem.BadInput.Errorf("the title has %d bytes, and the limit is %d", len(title), maxTitle).
			WithHint("Give a short --title, and the rest with --file.")
	}
	return title, nil
}

func explainTakenID(id ledger.TaskID, taken *ledger.ExistsError) error {
	if taken.TraceOnly {
		return problem.BadInput.Errorf("the id %s was used before: its record is in refs/flow/tasks/%s", id, taken.ID).
			WithHint("Choose another id, or bring that task back with: flow doctor --repair")
	}
	return problem.BadInput.Errorf("%w", taken).
		WithHint("Choose another id (letter case does not count), or look at it with: flow show %s", taken.ID)
}
