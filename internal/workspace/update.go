package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// BringIn merges a commit of the base into the task's branch and its files, and returns what came of it.
// Uncommitted work stays uncommitted, and is saved under a ref until it is known to have merged cleanly.
func BringIn(ctx context.Context, t *task.Session, base project.Base, tip git.Hash) (git.Merged, error) {
	own := t.Worktree()
	if err := own.RefuseHiddenEdits(ctx); err != nil {
		return git.Merged{}, err
	}
	work, err := saveBeforeUpdate(ctx, t)
	if err != nil {
		return git.Merged{}, err
	}
	if err := t.Project.Hooks().MakeWay(ctx, own.Checkout(), tip); err != nil {
		return git.Merged{}, explainUpdate(t.ID, err)
	}
	facts := config.CommitFacts{ID: string(t.ID), Type: "chore", Title: "Merge " + string(base.Branch)}
	message, err := MergeMessage(ctx, t, fmt.Sprintf("%s: %s\n", t.ID, facts.Title), facts)
	if err != nil {
		return git.Merged{}, explainUpdate(t.ID, err)
	}
	update, err := own.Checkout().PlanUpdate(ctx, work, git.Side{Commit: tip, Name: git.Ref(base.Branch)}, message)
	if err != nil {
		return git.Merged{}, explainUpdate(t.ID, err)
	}
	if err := SaveStaged(ctx, t, own); err != nil {
		return git.Merged{}, fmt.Errorf("save what is staged: %w", err)
	}
	if work.Name != git.Head && update.Conflicted {
		t.Remarkf("The uncommitted work as it was before is kept in %s", work.Name)
	}
	if err := own.Apply(ctx, update); err != nil {
		return git.Merged{}, explainUpdate(t.ID, err)
	}
	if work.Name != git.Head && !update.Conflicted { // the files have all of it
		if err := t.Project.Main.MoveRef(ctx, work.Name, work.Commit, ""); err != nil {
			t.Project.Warnf("the spare copy %s is left behind: %v", work.Name, err)
		}
	}
	return update.Merged, nil
}

// saveBeforeUpdate returns a commit with the worktree's files: its head, or else one that it saves.
func saveBeforeUpdate(ctx context.Context, t *task.Session) (git.Side, error) {
	own := t.Worktree()
	head, err := own.Head(ctx)
	if err != nil {
		return git.Side{}, err
	}
	tree, err := own.Snapshot(ctx)
	if err != nil {
		return git.Side{}, err
	}
	committed, err := t.Project.TreeOf(ctx, head)
	if err != nil || committed == tree {
		return git.Side{Commit: head, Name: git.Head}, err
	}
	saved, err := own.Checkout().Shelve(ctx, tree, fmt.Sprintf("%s: work that was uncommitted before an update\n", t.ID), head)
	if err != nil {
		return git.Side{}, fmt.Errorf("save the uncommitted work: %w", err)
	}
	ref, err := keepAs(ctx, t, "update-"+saved.Short(), saved)
	return git.Side{Commit: saved, Name: ref}, err
}

func explainUpdate(id ledger.TaskID, err error) error {
	if obstructed, ok := errors.AsType[*git.ObstructedError](err); ok {
		return problem.Refused.Errorf("%s: the base would overwrite ignored files in %s: %s", id, obstructed.Dir, text.List(obstructed.Files)).
			WithHint("Nothing was changed. Move them away, then run: flow update %s", id)
	}
	if unfinished, ok := errors.AsType[*git.UnfinishedError](err); ok {
		return problem.Refused.Errorf("%s: %w", id, unfinished).WithHint("Finish or abort it, then run: flow update %s", id)
	}
	return problem.CannotRun.Errorf("%s: bring the base in: %w", id, err).
		WithHint("No work is lost. Remove the cause, then run: flow update %s", id)
}

// FinishUpdate completes and records an update that ended in a conflict, if that has been resolved since.
// Otherwise it returns the files that are still in conflict.
func FinishUpdate(ctx context.Context, t *task.Session) (unresolved []string, err error) {
	if t.Record.Worktree == "" || !t.Worktree().Exists() {
		return nil, nil
	}
	resolution, err := t.Worktree().Checkout().FinishUpdate(ctx)
	if err != nil {
		return nil, fmt.Errorf("finish the update: %w", err)
	}
	if resolution.Other == "" || len(resolution.Unresolved) > 0 {
		return resolution.Unresolved, nil
	}
	return nil, RecordUpdate(ctx, t, resolution.Other, "the conflict with the base is resolved")
}

// RecordUpdate records that the task's branch has a commit of the base, and sets the worktree up for what came with it.
func RecordUpdate(ctx context.Context, t *task.Session, tip git.Hash, summary string) error {
	if err := t.Append(ctx, t.DecisionOf(sm.Bookkeeper, summary, ledger.Updated{Base: string(tip)})); err != nil {
		return err
	}
	return t.Holding(ctx, setupLock(t.ID), func() error {
		_, err := setUpWorktree(ctx, t, true)
		return err
	})
}

// ConflictCheck returns a conflict as a failed check, with git's account of it as the output.
func ConflictCheck(ctx context.Context, t *task.Session, occasion, summary, account, nextAction string) (ledger.Check, error) {
	runner, err := NewRunner(t, t.Record.Workspace, occasion)
	if err != nil {
		return ledger.Check{}, err
	}
	conflict := func(_ context.Context, log io.Writer) (gate.Result, error) {
		_, err := io.WriteString(log, account)
		return gate.Result{Status: ledger.Failed, Summary: summary, NextAction: nextAction}, err
	}
	check := runner.One(context.WithoutCancel(ctx), gate.Step{Name: ledger.MergeCheck, Kind: ledger.PreparationCheck, Judge: conflict})
	t.ShowChecks(check)
	return check, nil
}

// HowToResolve tells the author what to do about a conflict that an update has left in the worktree.
func HowToResolve(owner *ledger.Task) string {
	return fmt.Sprintf("Edit those files in %s so that both changes hold and no conflict marker is left. "+
		"To keep a file as it is, `git add` it.\nThen this completes the merge: flow verify %s", owner.Worktree, owner.ID)
}

// RequireResolved is FinishUpdate with an error for files that are still in conflict.
func RequireResolved(ctx context.Context, t *task.Session) error {
	unresolved, err := FinishUpdate(ctx, t)
	if err != nil || len(unresolved) == 0 {
		return err
	}
	return problem.Failed.Errorf("%s is still in conflict with the base, in %s", t.ID, text.List(unresolved)).
		WithHint("%s", HowToResolve(t.Task()))
}
