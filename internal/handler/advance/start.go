package advance

import (
	"context"

	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// start takes a contracted task into developing, in a workspace of its own.
func start(ctx context.Context, t *task.Session) error {
	if err := t.May(sm.DevelopmentStarted); err != nil {
		return err
	}
	if _, err := terms.FrozenOrSendBack(ctx, t); err != nil {
		return err
	}
	if err := workspace.TakeOver(ctx, t); err != nil {
		return err
	}
	base, err := t.Project.Base(ctx)
	if err != nil {
		return err
	}
	if err := requireAwaitedMerged(ctx, t.Project, t.Task(), base); err != nil {
		return err
	}
	if err := workspace.Start(ctx, t, base); err != nil {
		return err
	}
	verify.LearnBase(ctx, t)
	return nil
}

// requireAwaitedMerged refuses a task while one that it waits for is not in the base.
func requireAwaitedMerged(ctx context.Context, p *project.Project, waiting *ledger.Task, base project.Base) error {
	for _, id := range waiting.After {
		awaited, err := p.Load(id)
		if err != nil {
			return err
		}
		merged, err := isMerged(ctx, p, &awaited.Task, base)
		if err != nil {
			return err
		}
		if !merged {
			return problem.Refused.
				Errorf("%s waits for %s, which is %s and not merged into %s", waiting.ID, id, awaited.Standing(), base.Branch).
				WithHint("Land that first, or drop the link with: flow triage %s --not-after %s", waiting.ID, id)
		}
	}
	return nil
}

// isMerged reports whether a task closed as merged, or its commit has reached the base by hand or by pull request.
func isMerged(ctx context.Context, p *project.Project, other *ledger.Task, base project.Base) (bool, error) {
	switch other.Resolution {
	case ledger.Merged:
		return true, nil
	case ledger.Abandoned:
		return false, nil
	}
	return base.HasMerged(ctx, p.Main, other.Commit)
}
