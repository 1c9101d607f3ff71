package land

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/tracker"
)

// isMergedOnForge reports whether the forge has merged a commit that the base here lacks.
// It returns an error while the task has a pull request that is open, or that may be.
func isMergedOnForge(ctx context.Context, t *task.Session, head git.Hash, base git.Branch) (bool, error) {
	last := t.Record.History.LastPullRequest
	_, err := os.Stat(unrecordedPath(t))
	isUnrecorded := err == nil
	if last == nil && !isUnrecorded {
		return false, refuseOpenedByHand(ctx, t, base)
	}
	r, err := routeOf(ctx, t, base)
	if err != nil {
		return false, explainUnknownFate(t, err)
	}
	fate, err := fateIn(ctx, t, r.tryFetch(ctx, t, base.Ref()), head)
	if err != nil {
		return false, err
	}
	if fate.IsMerged() {
		return true, nil
	}
	if last != nil {
		recorded, err := r.forge.StandingOf(ctx, last.URL)
		switch {
		case err != nil:
			return false, explainUnknownFate(t, err)
		case recorded.IsOpen():
			return false, explainOpen(t, last.URL)
		case fate != git.Reverted && r.hasMerged(ctx, t, recorded, head):
			return true, nil
		}
	}
	another, err := r.forge.FindOpen(ctx, r.Proposal)
	if err != nil {
		return false, explainUnknownFate(t, err)
	}
	if another != nil {
		return false, explainOpen(t, another.URL)
	}
	return false, nil
}

// refuseOpenedByHand returns an error if a pushed branch has an open pull request that flow did not open.
// A forge that cannot be asked stops nothing here, since nothing says that there is one.
func refuseOpenedByHand(ctx context.Context, t *task.Session, base git.Branch) error {
	if !t.Caller.IsPerson() { // nobody else can close a task as unmerged
		return nil
	}
	copies, err := t.Project.Main.CopiesOf(ctx, git.Branch(t.Record.Branch))
	if err != nil {
		return fmt.Errorf("list the pushed copies of %s: %w", t.Record.Branch, err)
	}
	if len(copies) == 0 {
		return nil
	}
	if r, err := routeOf(ctx, t, base); err == nil {
		if open, _ := r.forge.FindOpen(ctx, r.Proposal); open != nil {
			return explainOpen(t, open.URL)
		}
	}
	return ctx.Err()
}

// hasMerged reports whether the task's recorded pull request was merged into the base with all the work of head.
// In doubt it was not, so that the branch is kept.
func (r route) hasMerged(ctx context.Context, t *task.Session, pull tracker.Standing, head git.Hash) bool {
	if !pull.Merged || cmp.Or(pull.Base.Ref, r.Base) != r.Base {
		return false
	}
	if cmp.Or(pull.Head.SHA, t.Record.History.LastPullRequest.Commit) == string(head) {
		return true
	}
	// Somebody has added to the pull request, or the task has gone on without it.
	fate, err := fateIn(ctx, t, r.tryFetch(ctx, t, git.Ref(fmt.Sprintf("refs/pull/%d/head", pull.Number))), head)
	return err == nil && fate.IsMerged()
}

// tryFetch returns the commit of a ref in the repository that the pull request is for, or "" if that cannot be had.
func (r route) tryFetch(ctx context.Context, t *task.Session, ref git.Ref) git.Hash {
	if r.target == "" {
		return ""
	}
	tip, err := t.Project.Main.FetchTip(ctx, r.target, ref)
	if err != nil {
		return ""
	}
	return tip
}

// fateIn returns what tip's history has made of the work of head. An empty tip has none of it.
func fateIn(ctx context.Context, t *task.Session, tip, head git.Hash) (git.Fate, error) {
	if tip == "" {
		return git.Unmerged, nil
	}
	fate, err := t.Project.Main.FateOf(ctx, tip, head)
	if err != nil {
		return git.Unmerged, fmt.Errorf("look for %s in %s: %w", head.Short(), tip.Short(), err)
	}
	return fate, nil
}

func explainOpen(t *task.Session, url string) error {
	return problem.Refused.Errorf("%s is not merged, and its pull request is still open: %s", t.ID, text.Line(url)).
		WithHint("Merge or close that, then run: flow advance %s", t.ID)
}

func explainUnknownFate(t *task.Session, cause error) error {
	return problem.Refused.Errorf("%s is not merged, and its pull request may still be open: %s", t.ID, problem.Explain(cause).Message).
		WithHint("If it was merged, pull the base. Otherwise try again when GitHub can be asked.\n"+
			"To give the task up and keep its branch: flow abandon %s --reason REASON", t.ID)
}
