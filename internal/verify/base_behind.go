package verify

import (
	"context"
	"fmt"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/regression"
	"flow/internal/testrun"
)

// noteFixOnBase says that the task is behind, if a failure that it has from its base has been fixed there since.
func (a appeal) noteFixOnBase(ctx context.Context, result gate.Result) (gate.Result, error) {
	t, change := a.run.session, a.run.change
	tip, err := a.newerBase(ctx)
	if err != nil || tip == "" {
		return result, err
	}
	isFixed := func(now baseRun) bool {
		stillFailing := areAmong(result.Tests().With(testrun.Failed), now.With(testrun.Failed))
		return now.failure == "" && !now.Red || !stillFailing && regression.Doubt(now.Results) == ""
	}
	newer := newBaseResults(t, a.run.trees, tip)
	now, err := newer.of(ctx, a.planned, false)
	if err == nil && now.recalled && isFixed(now) { // a test can go red by itself
		now, err = newer.of(ctx, a.planned, true)
	}
	if err != nil || !isFixed(now) {
		return result, err
	}
	result.Summary += fmt.Sprintf("; the task is behind %s, which has a fix", change.Base.Branch)
	result.NextAction = fmt.Sprintf("Bring the fix in with `flow update %s`, then run: flow verify %[1]s", t.ID)
	return result, nil
}

// newerBase returns the tip that an update would bring in, if that is ahead of the commit which the task is judged against, or "".
func (a appeal) newerBase(ctx context.Context) (git.Hash, error) {
	change, old, main := a.run.change, a.run.base.commit, a.run.session.Project.Main
	tip, lacking, err := change.Base.Lead(ctx, main.Checkout, old)
	if err != nil || lacking == 0 || change.Landed {
		return "", err
	}
	shared, err := main.MergeBase(ctx, tip, old)
	if err != nil {
		return "", fmt.Errorf("see whether %s has moved on: %w", change.Base.Branch, err)
	}
	if shared != old {
		return "", nil
	}
	return tip, nil
}
