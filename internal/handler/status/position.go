package status

import (
	"context"
	"sync"

	"flow/internal/diff"
	"flow/internal/next"
	"flow/internal/project"
	"flow/ledger"
)

// locator returns a task's position against the base, which is the zero one for a task with no checkout.
type locator func(*ledger.Task) diff.Position

// newLocator returns a locator that looks the base up once, and only if it must.
// It warns of what it cannot read, since people look here when something is broken.
func newLocator(ctx context.Context, p *project.Project) locator {
	findBase := sync.OnceValues(func() (project.Base, error) { return p.Base(ctx) })
	return func(task *ledger.Task) (position diff.Position) {
		if !diff.HasPosition(task) {
			return position
		}
		base, err := findBase()
		if err == nil {
			position, err = diff.PositionOf(ctx, p, base, task)
		}
		if err != nil {
			p.Warnf("cannot tell whether %s is behind the base: %v", task.ID, err)
			return diff.Position{}
		}
		return position
	}
}

// stepAt returns the step that a task's position calls for, in place of the usual one.
func stepAt(position diff.Position, task *ledger.Task, usual next.Step) next.Step {
	isOnPath := !usual.Person || usual.Need == next.Review || usual.Need == next.Landing
	switch {
	case task.Parked || !isOnPath || task.ContractSHA == "":
		return usual
	case position.Merged:
		return next.AfterMerge(task)
	case position.WillConflict && task.Verdict != nil:
		return next.BeforeConflict(task.ID, usual)
	}
	return usual
}
