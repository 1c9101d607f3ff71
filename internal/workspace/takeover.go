package workspace

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
)

// TakeOver gives a workspace here to a task that another machine worked on last. It comes before any work in
// a task's worktree, and refuses commands from another clone that no person here has approved.
func TakeOver(ctx context.Context, t *task.Session) error {
	if err := terms.RequireConsent(t.Project, t.Task()); err != nil {
		return err
	}
	if !t.Record.Elsewhere {
		return nil
	}
	return t.Holding(ctx, task.LockFor("takeover", t.ID), func() error {
		// A command that runs without the task's lock may have done it meanwhile.
		if err := t.Reload(); err != nil {
			return err
		}
		if !t.Record.Elsewhere {
			return nil
		}
		if t.Record.Developed {
			if err := catchUpBranch(ctx, t); err != nil {
				return err
			}
		}
		return lockAndAssign(ctx, t)
	})
}

// catchUpBranch brings the task's branch, and its worktree if it has one here, up to the other machine's work.
func catchUpBranch(ctx context.Context, t *task.Session) error {
	local, err := t.Project.TipOf(ctx, git.Branch(t.Record.Branch))
	if err != nil {
		return err
	}
	tip, err := newestFetchedTip(ctx, t, local)
	if err != nil {
		return err
	}
	if tip == "" && t.Record.Commit != "" { // a merged branch may have been deleted
		tip, err = t.Project.Main.Resolve(ctx, git.Ref(t.Record.Commit))
		if err != nil {
			return fmt.Errorf("resolve the task's commit: %w", err)
		}
	}
	if tip == "" {
		return fetchFirst(t.Task(), "its branch is not here")
	}
	if err := requireRecordedWork(ctx, t, tip); err != nil {
		return err
	}
	if tip == local {
		return nil
	}
	return fastForward(ctx, t, local, tip)
}

// fastForward moves the task's branch, together with its worktree if it has one.
func fastForward(ctx context.Context, t *task.Session, from, to git.Hash) error {
	main, branch := t.Project.Main, git.Branch(t.Record.Branch)
	dir, err := findWorktree(ctx, t)
	if err != nil {
		return err
	}
	current, err := main.CurrentBranch(ctx)
	if err != nil {
		return fmt.Errorf("find the main checkout's branch: %w", err)
	}
	if current == branch {
		return problem.Refused.Errorf("%s: the main checkout is on its branch %s", t.ID, branch).
			WithHint("Switch it to another, so that the task can have a worktree.")
	}
	if !main.At(dir).Exists() {
		return main.MoveRef(ctx, branch.Ref(), from, to)
	}
	if err := main.At(dir).CatchUp(ctx, to); err != nil {
		return problem.Refused.Errorf("%s: %s cannot catch up with the other machine's work: %w", t.ID, dir, err).
			WithHint("Commit or stash what is changed there, then run: git -C %s merge %s", text.ShellWord(dir), to.Short())
	}
	return nil
}

// newestFetchedTip returns the furthest that any fetched copy of the task's branch has gone on from tip.
// tip is empty if there is no local branch.
func newestFetchedTip(ctx context.Context, t *task.Session, tip git.Hash) (git.Hash, error) {
	copies, err := t.Project.Main.CopiesOf(ctx, git.Branch(t.Record.Branch))
	if err != nil {
		return "", fmt.Errorf("list the fetched copies of %s: %w", t.Record.Branch, err)
	}
	for _, other := range copies {
		if tip == "" {
			tip = other
			continue
		}
		shared, err := t.Project.Main.MergeBase(ctx, tip, other)
		switch {
		case err != nil:
			return "", fmt.Errorf("compare the copies of %s: %w", t.Record.Branch, err)
		case shared == tip:
			tip = other
		case shared != other:
			t.Project.Warnf("the branch %s and a fetched copy of it (%s) have parted", t.Record.Branch, other.Short())
		}
	}
	return tip, nil
}

// requireRecordedWork refuses a tip that lacks what the log has seen:
// going on from it would drop that work, and its verdict.
func requireRecordedWork(ctx context.Context, t *task.Session, tip git.Hash) error {
	present, err := hasVerifiedTree(ctx, t, tip)
	if err != nil {
		return err
	}
	seen := git.Hash(t.Record.History.LastSeenHead)
	if present || seen == "" {
		return nil
	}
	contained, err := t.Project.HasCommit(ctx, seen, tip)
	switch {
	case err != nil:
		return err
	case !contained:
		return fetchFirst(t.Task(), "its branch here lacks the commit "+seen.Short())
	case t.Record.Verdict != nil && tip == seen:
		return fetchFirst(t.Task(), "its branch here lacks the files that passed the gates")
	}
	return nil
}

// hasVerifiedTree reports whether the task has a verdict, and tip or the worktree here holds its files.
func hasVerifiedTree(ctx context.Context, t *task.Session, tip git.Hash) (bool, error) {
	if t.Record.Verdict == nil {
		return false, nil
	}
	verified := git.Hash(t.Record.Verdict.Tree)
	tree, err := t.Project.TreeOf(ctx, tip)
	if err != nil {
		return false, err
	}
	if tree == verified {
		return true, nil
	}
	if !t.Worktree().Exists() {
		return false, nil
	}
	tree, err = t.Worktree().Snapshot(ctx)
	return tree == verified, err
}

func fetchFirst(owner *ledger.Task, why string) *problem.Error {
	return problem.Refused.Errorf("%s was last worked on elsewhere, and %s", owner.ID, why).WithHint(
		"Nothing was changed. There, commit the work and run: git push REMOTE %s\n"+
			"Then fetch the branch here: git fetch REMOTE %[1]s", owner.Branch)
}
