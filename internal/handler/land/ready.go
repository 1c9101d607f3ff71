package land

import (
	"context"
	"slices"

	"flow/internal/project"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// Ready returns the tasks that have passed their checks and are to be landed here. They come
// by priority and then by age, but each after those of them that it waits for.
func Ready(ctx context.Context, p *project.Project) ([]ledger.TaskID, error) {
	open, err := p.OpenTasks(ctx)
	if err != nil {
		return nil, err
	}
	waiting := slices.DeleteFunc(open, func(t *ledger.Task) bool {
		isHeldUp := t.IsHalted() || t.IsAsking() || t.Elsewhere || t.PullRequest != ""
		return t.State.Before(sm.Verifying) || isHeldUp || isStale(ctx, p, t)
	})
	isFree := func(t *ledger.Task) bool {
		return !slices.ContainsFunc(waiting, func(other *ledger.Task) bool { return slices.Contains(t.After, other.ID) })
	}
	var ids []ledger.TaskID
	for len(waiting) > 0 {
		at := max(slices.IndexFunc(waiting, isFree), 0) // two clones can make a cycle between them
		ids = append(ids, waiting[at].ID)
		waiting = slices.Delete(waiting, at, at+1)
	}
	return ids, nil
}

// isStale reports, with a warning, whether a task's files have changed since they passed. Such work may be half done.
// In doubt it is not, and the landing will say what is wrong.
func isStale(ctx context.Context, p *project.Project, t *ledger.Task) bool {
	stale, err := verify.StalenessOf(ctx, p, t)
	if err != nil || stale.Reason == "" {
		return false
	}
	p.Warnf("%s is left out: %s", t.ID, stale.Reason)
	return true
}
