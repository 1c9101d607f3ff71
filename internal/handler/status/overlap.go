package status

import (
	"context"
	"slices"
	"sync"

	"flow/internal/project"
	"flow/ledger"
	sm "flow/statemachine"
)

// Overlap is two tasks under way that touch the same files.
type Overlap struct {
	Tasks [2]ledger.TaskID `json:"tasks"`
	Files []string         `json:"files"`
}

// findOverlaps compares each pair of the tasks that are under way. It only warns of what it
// cannot read, since the board is where people look when something is broken.
func findOverlaps(ctx context.Context, p *project.Project, all []ledger.Task) []Overlap {
	tasks := slices.DeleteFunc(slices.Clone(all), func(task ledger.Task) bool {
		return !task.State.Active() && task.State != sm.Committed
	})
	if len(tasks) < 2 {
		return nil
	}
	base, err := p.Base(ctx)
	if err != nil {
		p.Warnf("cannot tell which files the tasks touch: %v", err)
		return nil
	}
	touched, failures := make([][]string, len(tasks)), make([]error, len(tasks))
	var reading sync.WaitGroup
	for i := range tasks {
		reading.Go(func() { touched[i], failures[i] = p.TouchedFiles(ctx, base, &tasks[i]) })
	}
	reading.Wait()

	var overlaps []Overlap
	for i, task := range tasks {
		if failures[i] != nil {
			p.Warnf("cannot tell which files %s touches: %v", task.ID, failures[i])
		}
		for k := i + 1; k < len(tasks); k++ {
			if shared := intersection(touched[i], touched[k]); len(shared) > 0 {
				overlaps = append(overlaps, Overlap{Tasks: [2]ledger.TaskID{task.ID, tasks[k].ID}, Files: shared})
			}
		}
	}
	return overlaps
}

// intersection returns the files that are in both sorted lists.
func intersection(one, other []string) []string {
	return slices.DeleteFunc(slices.Clone(one), func(file string) bool {
		_, found := slices.BinarySearch(other, file)
		return !found
	})
}
