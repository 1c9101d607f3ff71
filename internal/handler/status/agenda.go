package status

import (
	"context"

	"flow/internal/next"
	"flow/internal/project"
	"flow/ledger"
)

// Agenda is what to turn to: first whatever needs a person, then the best task that is ready.
type Agenda struct {
	NeedsPerson []AgendaItem `json:"needs_person"`
	Ready       *AgendaItem  `json:"ready"`
}

// AgendaItem is a task's next step.
type AgendaItem struct {
	ID    ledger.TaskID `json:"id"`
	Title string        `json:"title"`
	Next  next.Step     `json:"next"`
}

// First returns the most pressing task, or "".
func (a Agenda) First() ledger.TaskID {
	switch {
	case len(a.NeedsPerson) > 0:
		return a.NeedsPerson[0].ID
	case a.Ready != nil:
		return a.Ready.ID
	}
	return ""
}

// AgendaOf returns a project's agenda. It puts work under way before the queue, and passes over a task that waits for another.
func AgendaOf(ctx context.Context, p *project.Project) (Agenda, error) {
	board, err := boardWithoutOverlaps(ctx, p)
	if err != nil {
		return Agenda{}, err
	}
	agenda := Agenda{NeedsPerson: []AgendaItem{}}
	for _, task := range board.Tasks {
		item := AgendaItem{ID: task.ID, Title: task.Title, Next: board.Next[task.ID]}
		switch lane := board.LaneOf(&task); {
		case lane == NeedsPerson:
			agenda.NeedsPerson = append(agenda.NeedsPerson, item)
		case lane != Done && !task.Parked && len(board.Awaited(&task)) == 0:
			agenda.Ready = &item
			return agenda, nil
		}
	}
	return agenda, nil
}
