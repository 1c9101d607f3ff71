package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"flow/ledger"
	sm "flow/statemachine"
)

// InQueueOrder compares two tasks by priority, and then by age.
func InQueueOrder(a, b ledger.Row) int {
	return cmp.Or(cmp.Compare(a.Priority, b.Priority), a.Created.Compare(b.Created))
}

// OpenTasks returns the tasks that are not closed, in the queue's order. It warns of each damaged one, and leaves it out.
func (p *Project) OpenTasks(ctx context.Context) ([]*ledger.Task, error) {
	rows, damaged, err := p.Rows(ctx)
	if err != nil {
		return nil, err
	}
	for _, damage := range damaged {
		p.Warnf("%s is left out: %v", damage.Task, &damage)
	}
	slices.SortStableFunc(rows, InQueueOrder)
	var open []*ledger.Task
	for _, row := range rows {
		if row.State == sm.Closed {
			continue
		}
		task, err := row.Task()
		if err != nil {
			return nil, fmt.Errorf("read a task from the index: %w", err)
		}
		open = append(open, &task)
	}
	return open, nil
}
