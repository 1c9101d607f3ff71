// Package land takes reviewed work to its end: it commits the work, brings it
// into the base here or by pull request, and closes or abandons the task.
package land

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

const maxSubjectLength = 100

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
	if committed != verified.Tree {
		verified.Head, err = commitThroughHooks(ctx, t, verified.Tree)
		if err != nil {
			return err
		}
		// A hook may have reworded the commit.
		if err := verify.RecheckHygiene(ctx, t, verified); err != nil {
			return err
		}
	}
	summary := fmt.Sprintf("%s on %s", verified.Head.Short(), t.Record.Branch)
	return t.Append(ctx, t.Decision(summary, ledger.WorkCommitted{Commit: string(verified.Head), Binding: verified.Binding}))
}

// subjectOf returns the first line of a task's commit. The title may have a secret that was not known at its intake.
func subjectOf(t *task.Session) string {
	return text.Shorten(fmt.Sprintf("%s: %s", t.ID, text.Line(t.Redactor().Text(t.Record.Title))), maxSubjectLength)
}

// commitThroughHooks commits the verified tree, and makes sure that the user's hooks left it as it was.
func commitThroughHooks(ctx context.Context, t *task.Session, tree git.Hash) (git.Hash, error) {
	if err := t.Worktree().RefuseHiddenEdits(ctx); err != nil {
		return "", err
	}
	if err := workspace.SaveStaged(ctx, t, t.Worktree()); err != nil {
		return "", fmt.Errorf("save what is staged: %w", err)
	}
	commitErr := t.Worktree().Checkout().CommitTree(ctx, tree, subjectOf(t)+"\n")

	// A hook that rewrites files often fails the commit too, and the stale verdict is the better explanation.
	after, err := verify.VerifiedWork(ctx, t)
	if err != nil {
		return "", err
	}
	if commitErr != nil {
		return "", problem.CannotRun.Errorf("%s: %w", t.ID, commitErr).
			WithHint("Nothing is lost. Remove the cause, then run: flow advance %s", t.ID)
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
