package workspace

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/task"
	"flow/worktree"
)

// SaveUncommitted keeps the worktree's uncommitted work as a commit under a ref. Both are empty if there is none.
func SaveUncommitted(ctx context.Context, t *task.Session) (git.Hash, git.Ref, error) {
	saved, err := t.Worktree().Shelve(ctx, fmt.Sprintf("%s: work that was uncommitted when the task was abandoned\n", t.ID))
	if err != nil {
		return "", "", err
	}
	if saved == "" {
		return "", "", nil
	}
	ref, err := keepAs(ctx, t, saved.Short(), saved)
	return saved, ref, err
}

// SaveStaged keeps the versions of files that only a worktree's index has.
func SaveStaged(ctx context.Context, t *task.Session, own worktree.Worktree) error {
	saved, err := own.ShelveStaged(ctx, fmt.Sprintf("%s: work that was only staged\n", t.ID))
	if err != nil {
		return err
	}
	if saved == "" {
		return nil
	}
	ref, err := keepAs(ctx, t, "staged-"+saved.Short(), saved)
	if err != nil {
		return err
	}
	t.Remarkf("What was staged differs from the files, and is saved in %s. To get that version in a checkout: %s",
		ref, recoveryCommand(ctx, t.Project, ref))
	return nil
}

// keepAs gives saved work a ref, so that git never prunes it.
func keepAs(ctx context.Context, t *task.Session, name string, saved git.Hash) (git.Ref, error) {
	ref := git.Ref(fmt.Sprintf("refs/flow/saved/%s/%s", t.ID, name))
	if err := t.Project.Main.SetRef(ctx, ref, saved); err != nil {
		return "", fmt.Errorf("write %s: %w", ref, err)
	}
	return ref, nil
}

// RemarkOnSavedWork tells the user how to get back what was uncommitted when the task was abandoned, if anything was.
func RemarkOnSavedWork(ctx context.Context, t *task.Session) {
	if ref := git.Ref(t.Record.SavedRef); ref != "" {
		t.Remarkf("Its uncommitted work is saved in %s. To get it back in a checkout: %s",
			ref, recoveryCommand(context.WithoutCancel(ctx), t.Project, ref))
	}
}

// recoveryCommand returns the command that applies saved work to the base or to the
// task's branch. It brings along the commits under the work, if the base lacks them.
func recoveryCommand(ctx context.Context, p *project.Project, saved git.Ref) string {
	parent, err := p.Main.Resolve(ctx, saved+"^")
	if err == nil && (parent == "" || CanDeleteBranch(ctx, p, parent)) {
		return "git cherry-pick --no-commit " + string(saved)
	}
	return "git merge --squash --ff " + string(saved)
}
