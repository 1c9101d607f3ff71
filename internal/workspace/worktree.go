package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"flow/internal/git"
	"flow/internal/lock"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// setupLock is held while a task's worktree is made or set up.
func setupLock(id ledger.TaskID) lock.Name { return task.LockFor("setup", id) }

// createWorktree makes and sets up the worktree of a task that is starting.
func createWorktree(ctx context.Context, t *task.Session, base project.Base) error {
	if t.Record.Developed || t.Record.Worktree != t.Project.DefaultWorktreeDir(t.ID) { // it may have one from an earlier start
		if err := FollowMovedWorktree(ctx, t); err != nil {
			return err
		}
	}
	return t.Holding(ctx, setupLock(t.ID), func() error {
		resumed := t.Worktree().Exists()
		if err := ensureWorktree(ctx, t); err != nil {
			return err
		}
		head, err := t.Worktree().Head(ctx)
		if err != nil {
			return err
		}
		if head != base.Tip() && !t.Record.Developed {
			t.Remarkf("The branch %s was there already, at %s, and the work goes on from it.", t.Record.Branch, head.Short())
		}
		if t.Project.Main.IsCryptLocked() {
			t.Project.Warnf("git-crypt is locked, so the task has the encrypted files as they are stored, and cannot change them; "+
				"to open them, run in %s: git-crypt unlock", t.Project.Main.Dir)
		}
		changed, err := setUpWorktree(ctx, t, resumed)
		if len(changed) > 0 {
			t.Project.Warnf("worktrees.setup changed %s, which will count as the task's work; "+
				"ignore what it generates in .gitignore", text.List(changed))
		}
		return err
	})
}

// RestoreWorktree follows a worktree that was moved, rebuilds one that was deleted, and finishes one that is half ready.
func RestoreWorktree(ctx context.Context, t *task.Session) error {
	if err := TakeOver(ctx, t); err != nil {
		return err
	}
	if err := FollowMovedWorktree(ctx, t); err != nil {
		return err
	}
	if err := t.Worktree().Reachable(); err != nil {
		return err
	}
	RecoverViews(ctx, t)
	if err := followCrypt(ctx, t); err != nil {
		return err
	}
	missing := !t.Worktree().Exists()
	ready, err := t.Worktree().IsReady(ctx)
	if err != nil {
		return fmt.Errorf("see whether the worktree is set up: %w", err)
	}
	if ready {
		return nil
	}
	return t.Holding(ctx, setupLock(t.ID), func() error {
		if err := ensureWorktree(ctx, t); err != nil {
			return err
		}
		if missing {
			warnOfRebuild(t.Project, t.Record)
		}
		_, err := setUpWorktree(ctx, t, !missing)
		return err
	})
}

// followCrypt decrypts a worktree whose repository has been unlocked since it was made.
// It refuses one whose repository has been locked since, as no clean checkout would have the same files.
func followCrypt(ctx context.Context, t *task.Session) error {
	own := t.Worktree().Checkout()
	if own.HasLostCryptKeys() {
		return problem.CannotRun.Errorf("%s: git-crypt has been locked, and %s still has the decrypted files", t.ID, own.Dir).
			WithHint("No attempt was spent. Run in %s: git-crypt unlock", t.Project.Main.Dir)
	}
	if err := own.FollowCrypt(ctx); err != nil {
		return fmt.Errorf("decrypt the worktree: %w", err)
	}
	return nil
}

// FollowMovedWorktree records where the task's worktree is now, if it is not where the record says,
// and links it to the repository again if a move has cut it off.
func FollowMovedWorktree(ctx context.Context, t *task.Session) error {
	if t.Worktree().IsInPlace() {
		return nil
	}
	dir, err := findWorktree(ctx, t)
	if err != nil {
		return err
	}
	if dir == t.Record.Worktree {
		return nil
	}
	moved := t.Record.Workspace
	moved.Worktree = dir
	return t.Append(ctx, t.DecisionOf(sm.Bookkeeper, "moved to "+dir, ledger.WorkspaceAssigned{Workspace: moved}))
}

// findWorktree returns the folder in which the task's worktree is, or is to be made.
func findWorktree(ctx context.Context, t *task.Session) (dir string, err error) {
	err = t.Holding(ctx, worktreesLock, func() (err error) {
		dir, err = t.Worktree().Find(ctx, t.Project.DefaultWorktreeDir(t.ID))
		return err
	})
	if err != nil {
		return "", fmt.Errorf("look for the worktree: %w", err)
	}
	return dir, nil
}

func warnOfRebuild(p *project.Project, record *ledger.Record) {
	if record.History.Assignments == 1 && record.History.WasElsewhere {
		p.Warnf("%s goes on here, in %s, from the branch %s", record.ID, record.Worktree, record.Branch)
		return
	}
	p.Warnf("%s was missing, and is rebuilt from the branch %s", record.Worktree, record.Branch)
}

// ensureWorktree checks the task's branch out, and makes the branch if there is none.
func ensureWorktree(ctx context.Context, t *task.Session) error {
	base, err := t.Project.Base(ctx)
	if err != nil {
		return err
	}
	if err := beforeCheckout(t); err != nil {
		return err
	}
	// A branch that is missing is made at the task's commit, since a merged one may have been deleted.
	// For a task that was developed elsewhere and reopened here, it is made at the fetched work.
	start := git.Hash(t.Record.Commit)
	if start == "" && t.Record.Developed && t.Record.History.WasElsewhere {
		start, err = newestFetchedTip(ctx, t, "")
		if err != nil {
			return err
		}
	}
	return t.Holding(ctx, worktreesLock, func() error { return t.Worktree().Ensure(ctx, cmp.Or(start, base.Tip())) })
}

// beforeCheckout does what must come before every checkout that a check runs in, scratch ones too.
func beforeCheckout(t *task.Session) error {
	if err := terms.RequireConsent(t.Project, t.Task()); err != nil {
		return err
	}
	return ignoreWorktreeRoot(t.Project)
}

// ignoreWorktreeRoot keeps worktrees that the config puts inside the main checkout out of its status.
func ignoreWorktreeRoot(p *project.Project) error {
	inside, _ := filepath.Rel(p.Main.Dir, p.WorktreeRoot()) // empty if it is on another volume
	switch {
	case inside == ".":
		return problem.BadInput.Errorf("%s: worktrees.dir is the main checkout itself", project.ConfigFile).
			WithHint("Name a folder for them alone, or leave the key out.")
	case filepath.IsLocal(inside):
		return project.IgnoreFolder(p.WorktreeRoot())
	}
	return nil
}
