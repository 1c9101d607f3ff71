package intake

import (
	"context"
	"slices"

	"flow/internal/lock"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/ledger"
)

// batchLock keeps two batches from each making a task of one ticket.
const batchLock lock.Name = "intake"

// Request asks for tickets from a tracker or a file.
type Request struct {
	tracker.Query
	Content []byte         // of the file, if From is one
	Folder  *tracker.Batch // what it holds, if From is a folder
	ID      string         // for a single ticket, in place of its own key
	Order   OrderChange
	DryRun  bool
	Tell    func(news string) // of progress
}

// Result is what became of a ticket.
type Result string

// The results.
const (
	Created   Result = "created"
	Changed   Result = "changed"
	Unchanged Result = "unchanged"
)

// Imported is one ticket's task.
type Imported struct {
	ID     ledger.TaskID  `json:"id"` // empty in a dry run, if it would be random
	Title  string         `json:"title"`
	Source tracker.Source `json:"source"`
	Result Result         `json:"result"`
}

// Report is what a Request did, or would do.
type Report struct {
	DryRun  bool             `json:"dry_run"`
	Tasks   []Imported       `json:"tasks"`
	Rejects []tracker.Reject `json:"rejected"`

	Closed     []Closed   `json:"closed"` // left out
	Unlinked   []Unlinked `json:"unlinked"`
	PassedOver []string   `json:"passed_over"` // files without front matter
}

// Closed is a ticket that its file calls done or dropped.
type Closed struct {
	Title    string         `json:"title"`
	Source   tracker.Source `json:"source"`
	OpenTask ledger.TaskID  `json:"open_task,omitempty"` // made while the ticket was open, and not closed since
}

// Unlinked is a dependency on something that is neither among the tickets nor a task.
type Unlinked struct {
	Ticket string `json:"ticket"`
	After  string `json:"after"`
}

// IngestFrom makes a task of each ticket that has none, and notes those that have changed.
// It keeps what it took before any error, and can be run again.
func IngestFrom(ctx context.Context, s *task.Store, request Request) (*Report, error) {
	creator, err := s.Creator(ctx)
	if err != nil {
		return nil, err
	}
	// A mistake in the order is found before anything is fetched.
	if _, err := request.Order.applyTo(s.Project, "", ledger.Order{}); err != nil {
		return nil, err
	}
	batch, fetchErr := fetch(ctx, s.Project, request)
	if fetchErr != nil && len(batch.Tickets) == 0 {
		return nil, fetchErr
	}
	if err := checkGivenID(s.Project, request, len(batch.Tickets)); err != nil {
		return nil, err
	}
	result := &Report{
		DryRun: request.DryRun, Tasks: []Imported{}, Rejects: append([]tracker.Reject{}, batch.Rejects...),
		Closed: []Closed{}, Unlinked: []Unlinked{}, PassedOver: append([]string{}, batch.PassedOver...),
	}
	err = inBatch(ctx, s, request, func(into *ledger.Ledger) error {
		im := &importer{project: s.Project, ledger: into, creator: creator, request: request, report: result}
		return im.importAll(ctx, batch.Tickets)
	})
	switch {
	case err != nil:
		return result, err
	case fetchErr != nil:
		return result, fetchErr
	case len(result.Rejects) > 0:
		first := result.Rejects[0]
		return result, problem.BadInput.
			Errorf("%s could not be taken; the first is %s: %s", text.Count(len(result.Rejects), "ticket"), first.Where, first.Why).
			WithHint("Correct that and run the command again. It makes no task twice.")
	}
	return result, nil
}

func fetch(ctx context.Context, p *project.Project, request Request) (tracker.Batch, error) {
	if tracker.IsRemote(request.From) {
		return p.Trackers(request.Tell).Fetch(ctx, request.Query)
	}
	if request.JQL != "" {
		return tracker.Batch{}, problem.BadInput.Errorf("--jql is for --from jira, and %s is a file", request.From)
	}
	batch, err := request.read()
	batch.Tickets = slices.DeleteFunc(batch.Tickets, func(ticket tracker.Ticket) bool {
		return !tracker.HasLabels(ticket.Labels, request.Labels...)
	})
	return batch, err
}

func (r Request) read() (tracker.Batch, error) {
	if r.Folder != nil {
		return *r.Folder, nil
	}
	return tracker.ReadFile(r.From, r.Content)
}

func checkGivenID(p *project.Project, request Request, tickets int) error {
	if request.ID == "" {
		return nil
	}
	if _, err := p.TaskID(request.ID); err != nil {
		return err
	}
	if tickets > 1 {
		return problem.BadInput.Errorf("%s has %d tickets, so one id cannot name them", request.From, tickets).
			WithHint("Leave the id out.")
	}
	return nil
}

// inBatch calls write with a ledger that takes many tasks quickly, while no other batch runs. A dry run needs neither.
func inBatch(ctx context.Context, s *task.Store, request Request, write func(*ledger.Ledger) error) error {
	if request.DryRun {
		return write(s.Ledger)
	}
	release, err := s.Locks.Await(ctx, batchLock, func() { request.Tell("waiting for another intake") })
	if err != nil {
		return err
	}
	defer release()
	releaseOrder, err := s.Locks.Await(ctx, orderLock, func() { request.Tell("waiting for a change of the queue") })
	if err != nil {
		return err
	}
	defer releaseOrder()
	if err := project.IgnoreLedger(s.Project.Main); err != nil {
		return err
	}
	return s.Ledger.Batch(ctx, write)
}
