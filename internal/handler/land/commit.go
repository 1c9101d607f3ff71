// Package land takes reviewed work to its end: it commits the work, brings it
// into the base here or by pull request, and closes or abandons the task.
package land

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// Commit puts the reviewed tree on the task's branch.
func Commit(ctx context.Context, t *task.Session) error {
	if err := t.May(sm.WorkCommitted); err != nil {
		return err
	}
	verified, err := verify.VerifiedWork(ctx, t)
	if err != nil {
		return err
	}
	if err := verify.RecheckHygiene(ctx, t, verified); err != nil {
		return err
	}
	committed, err := t.Project.TreeOf(ctx, verified.Head)
	if err != nil {
		return err
	}
	found := verified.Head
	if committed != verified.Tree {
		verified.Head, err = commitThroughHooks(ctx, t, verified.Tree)
		if err != nil {
			return err
		}
	}
	verified.Head, err = verify.CompleteMessages(ctx, t, verified)
	if err != nil {
		return err
	}
	if verified.Head != found { // a hook may have reworded the commit
		if err := verify.RecheckHygiene(ctx, t, verified); err != nil {
			return err
		}
	}
	summary := fmt.Sprintf("%s on %s", verified.Head.Short(), t.Record.Branch)
	return t.Append(ctx, t.Decision(summary, ledger.WorkCommitted{Commit: string(verified.Head), Binding: verified.Binding}))
}

// commitThroughHooks commits the verified tree, and makes sure that the user's hooks left it as it was.
func commitThroughHooks(ctx context.Context, t *task.Session, tree git.Hash) (git.Hash, error) {
	if err := t.Worktree().RefuseHiddenEdits(ctx); err != nil {
		return "", err
	}
	if err := workspace.SaveStaged(ctx, t, t.Worktree()); err != nil {
		return "", fmt.Errorf("save what is staged: %w", err)
	}
	if err := workspace.ReadyGitHooks(ctx, t); err != nil {
		return "", err
	}
	commitErr := t.Worktree().Checkout().CommitTree(ctx, tree, workspace.CommitMessage(t, workspace.CommitFacts(t)))

	// A hook that rewrites files often fails the commit too, and the stale verdict is the better explanation.
	after, err := verify.VerifiedWork(ctx, t)
	if err != nil {
		return "", err
	}
	if commitErr != nil {
		return "", problem.CannotRun.Errorf("%s: %w", t.ID, commitErr).
			WithHint("Nothing is lost. Remove the cause, then run: flow advance %s\n"+
				"If a hook refuses the message, set commit.template in %s.", t.ID, project.ConfigFile)
	}
	committed, err := t.Project.TreeOf(ctx, after.Head)
	if err != nil {
		return "", err
	}
	if committed == tree {
		return after.Head, nil
	}
	const why = "a git hook changed what was committed"
	if err := verify.Withdraw(ctx, t, why); err != nil {
		return "", err
	}
	return "", verify.ExplainStale(t.ID, why)
}
