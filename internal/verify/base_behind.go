package verify

import (
	"context"
	"fmt"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/regression"
	"flow/internal/testrun"
	"flow/internal/text"
)

// noteFixOnBase says that the task is behind, if a failure that it has from its base has been fixed there since.
func (a appeal) noteFixOnBase(ctx context.Context, result gate.Result) (gate.Result, error) {
	t, change := a.run.session, a.run.change
	tip, name, err := a.newerBase(ctx)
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
	result.NextAction = fmt.Sprintf("Bring the fix in with `git -C %s merge %s`, then run: flow verify %s",
		text.ShellWord(t.Record.Worktree), text.ShellWord(name), t.ID)
	return result, nil
}

// newerBase returns a tip of the base that is ahead of the commit which the task is judged against, or "", and a name for it.
func (a appeal) newerBase(ctx context.Context) (tip git.Hash, name string, err error) {
	change, old := a.run.change, a.run.base.commit
	for _, tip := range change.Base.Tips {
		if tip == old || change.Landed {
			continue
		}
		shared, err := a.run.session.Project.Main.MergeBase(ctx, tip, old)
		switch {
		case err != nil:
			return "", "", fmt.Errorf("see whether %s has moved on: %w", change.Base.Branch, err)
		case shared == old && tip == change.Base.Tip():
			return tip, string(change.Base.Branch), nil
		case shared == old:
			return tip, tip.Short(), nil
		}
	}
	return "", "", nil
}
