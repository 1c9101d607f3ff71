package status

import (
	"context"

	"flow/internal/next"
	"flow/internal/project"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// Inbox is all that waits for a person, the most pressing first.
type Inbox struct {
	Items   []Item               `json:"items"`
	Damaged []ledger.DamageError `json:"damaged,omitempty"` // tasks of which that cannot be told
}

// Item is one decision that a task waits for.
type Item struct {
	Task     ledger.TaskID `json:"task"`
	Title    string        `json:"title"`
	Kind     next.Need     `json:"kind"`
	Need     next.Need     `json:"-"` // which may be narrower than its kind
	Summary  string        `json:"summary"`
	Commands []string      `json:"commands"`
}

// InboxOf returns the board's first lane as decisions. Nothing in it is held back from a task's author.
func InboxOf(ctx context.Context, p *project.Project) (*Inbox, error) {
	board, err := boardWithoutOverlaps(ctx, p)
	if err != nil {
		return nil, err
	}
	inbox := &Inbox{Items: []Item{}, Damaged: board.Damaged}
	for _, task := range board.Tasks {
		if board.LaneOf(&task) == NeedsPerson {
			inbox.Items = append(inbox.Items, itemOf(&task, board.Next[task.ID]))
		}
	}
	return inbox, nil
}

// ItemFor returns a task's item of the inbox, or nil if it has none.
func ItemFor(ctx context.Context, p *project.Project, task *ledger.Task) *Item {
	facts := factsOf(ctx, p)
	step := facts.nextStepOf(ctx, p, task)
	if !step.Person {
		return nil
	}
	item := itemOf(task, step)
	return &item
}

func itemOf(task *ledger.Task, step next.Step) Item {
	item := Item{Task: task.ID, Title: task.Title, Kind: step.Need.Kind(), Need: step.Need, Summary: step.Action, Commands: step.Commands}
	switch {
	case step.Need == next.Question && task.IsAsking():
		item.Summary = task.Questions[len(task.Questions)-1].Text
	case step.Need == next.Block, step.Need == next.Finding:
		item.Summary = task.Setback.Summary
	}
	return item
}

// findingBeforePerson returns a finding that failed today's files in a run that a person asked for, or nil.
// In any other run a finding is the author's to mend, until the author stands by it.
func findingBeforePerson(ctx context.Context, p *project.Project, task *ledger.Task) *ledger.Finding {
	setback := task.Setback
	if task.State != sm.Developing || task.Elsewhere || setback == nil || setback.Event != sm.VerifyFailed ||
		setback.Check == nil || len(setback.Check.Findings) == 0 {
		return nil
	}
	record, err := p.Ledger.Load(task.ID)
	if err != nil {
		return nil
	}
	failures, open := ledger.All[ledger.VerifyFailed](record), record.History.OpenFindings()
	if len(failures) == 0 || len(open) == 0 {
		return nil
	}
	last := failures[len(failures)-1]
	if !last.By.IsPerson() {
		return nil
	}
	tree, err := verify.PeekAtTree(ctx, p.WorktreeOf(task))
	if err != nil || string(tree) != last.Detail.Binding.Tree {
		return nil
	}
	return &open[0]
}

// reviewBeforePerson reports whether the reviewer has failed today's files in a review that a person asked for.
// After any other review the work is the author's to mend.
func reviewBeforePerson(ctx context.Context, p *project.Project, task *ledger.Task) bool {
	if task.State != sm.Developing || task.Elsewhere || task.Setback == nil || task.Setback.Event != sm.ReviewFailed {
		return false
	}
	record, err := p.Ledger.Load(task.ID)
	if err != nil {
		return false
	}
	failures := ledger.All[ledger.ReviewFailed](record)
	if len(failures) == 0 {
		return false
	}
	last := failures[len(failures)-1]
	if last.Actor.IsPerson() || !last.By.IsPerson() {
		return false
	}
	tree, err := verify.PeekAtTree(ctx, p.WorktreeOf(task))
	return err == nil && string(tree) == last.Detail.Binding.Tree
}
