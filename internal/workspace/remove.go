package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"

	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/stack"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	"flow/worktree"
)

// Removal says how to remove the workspace of a task that has closed.
type Removal struct {
	Workspace    ledger.Workspace // as it was before the close
	Kept         git.Hash         // the commit that must hold all of the worktree's files, or the worktree stays
	DeleteBranch bool
}

// Remove removes a closed task's stack, its worktree and then its branch, even after Ctrl-C.
// A failure is only a warning, since the task has closed.
func Remove(ctx context.Context, t *task.Session, removal Removal) {
	ctx = context.WithoutCancel(ctx)
	endStack(ctx, t, removal.Workspace, (*stack.Stack).Remove)
	err := t.Holding(ctx, worktreesLock, func() error {
		if err := removeWorktree(ctx, t, removal); err != nil {
			return fmt.Errorf("%s and its branch are kept: %w", removal.Workspace.Worktree, err)
		}
		return removeBranch(ctx, t, removal)
	})
	if err != nil {
		t.Project.Warnf("%v", err)
	}
	warnOfLeftovers(t)
	releaseVerified(ctx, t)
	_ = os.RemoveAll(trialLogsDir(t.Project, t.ID)) // nothing reads them any more
	if RecoverViews(ctx, t) {
		_ = os.RemoveAll(viewsDir(t.Project, t.ID))
	}
	if err := pruneLogs(ctx, t.Project); err != nil {
		t.Project.Warnf("old logs are kept: %v", err)
	}
	if _, onPurpose := errors.AsType[worktree.KeptError](err); err == nil || onPurpose {
		_ = os.Remove(removalMark(t.Project, t.ID)) // if it stays, the next command finds nothing to do
	}
}

func removeWorktree(ctx context.Context, t *task.Session, removal Removal) error {
	p, dir := t.Project, removal.Workspace.Worktree
	own := worktree.Of(p.Main.Checkout, dir, git.Branch(removal.Workspace.Branch))
	if err := SaveStaged(ctx, t, own); err != nil {
		return err
	}
	aside := newAsideDir(p, t.ID)
	setAside, err := own.Remove(ctx, removal.Kept, aside)
	if len(setAside) > 0 {
		t.Remarkf("Ignored files that may exist nowhere else are set aside in %s: %s", aside, text.Line(text.List(setAside)))
	}
	if err != nil {
		return err
	}
	if p.Here.Dir == dir {
		t.Remarkf("This folder is gone with the worktree. Go back with: cd %s", text.ShellWord(p.Main.Dir))
	}
	return nil
}

func removeBranch(ctx context.Context, t *task.Session, removal Removal) error {
	branch := git.Branch(removal.Workspace.Branch)
	tip, err := t.Project.TipOf(ctx, branch)
	switch {
	case err != nil:
		return err
	case tip == "":
		return nil
	case !removal.DeleteBranch:
		t.Remarkf("The branch %s is not merged, and is kept.", branch)
		return nil
	}
	return t.Project.Main.DeleteBranch(ctx, branch)
}

// CanDeleteBranch reports whether the base has all of tip's work.
// It returns false on any error, so that unmerged work is never deleted.
func CanDeleteBranch(ctx context.Context, p *project.Project, tip git.Hash) bool {
	if tip == "" {
		return false
	}
	base, err := p.Base(ctx)
	if err != nil {
		return false
	}
	fate, err := base.FateOf(ctx, p.Main, tip)
	return err == nil && fate.IsMerged()
}
