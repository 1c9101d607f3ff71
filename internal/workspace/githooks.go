package workspace

import (
	"context"
	"fmt"
	"slices"

	"flow/internal/git"
	"flow/internal/hooks"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/worktree"
)

// copyOwnHooks gives a worktree the project's git hooks that a checkout leaves out, and reports whether there are any.
func copyOwnHooks(ctx context.Context, p *project.Project, to git.Checkout) (bool, error) {
	hasAny, unignored, err := worktree.CopyHooks(ctx, p.Main.Checkout, to, p.WorktreeRoot())
	if err != nil {
		return false, fmt.Errorf("copy the project's git hooks: %w", err)
	}
	if len(unignored) > 0 {
		p.Warnf("these git hooks will not run in %s, as its branch neither has nor ignores them: %s; commit them", to.Dir, text.List(unignored))
	}
	return hasAny, nil
}

// MendGitHooks makes git run flow's hooks in the task's worktree again, if the installer
// of a hook manager has pushed them out. A failure is only a warning, since hooks are not the enforcement.
func MendGitHooks(ctx context.Context, t *task.Session) {
	installed := t.Project.Hooks()
	if !slices.Contains(installed.Installed(), hooks.Git) {
		return
	}
	err := t.Holding(ctx, HooksLock, func() error {
		notes, err := installed.MendGit(ctx, t.Worktree().Checkout())
		for _, note := range notes {
			t.Remarkf("%s", note)
		}
		return err
	})
	if err != nil && ctx.Err() == nil {
		t.Project.Warnf("git does not run flow's hooks: %v", err)
	}
}

// ReadyGitHooks prepares the worktree for a commit through all hooks. It may be older than the project's.
func ReadyGitHooks(ctx context.Context, t *task.Session) error {
	MendGitHooks(ctx, t)
	_, err := copyOwnHooks(ctx, t.Project, t.Worktree().Checkout())
	return err
}
