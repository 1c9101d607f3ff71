package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/searchpath"
	"flow/internal/task"
	"flow/internal/text"
	"flow/worktree"
)

// openTemporary makes the project that the check works in: a repository with the base's config and no task yet.
// The caller calls remove, also after an error.
func (c *check) openTemporary(ctx context.Context) (remove func(), err error) {
	root, err := os.MkdirTemp("", "flow-ci-")
	if err != nil {
		return func() {}, fmt.Errorf("make a temporary folder: %w", err)
	}
	remove = func() {
		if err := os.RemoveAll(root); err != nil {
			c.clone.world.Warn(fmt.Sprintf("a temporary folder is left behind: %v", err))
		}
	}
	root = git.Physical(root)
	repo, err := c.clone.main.Borrow(ctx, filepath.Join(root, "repository"))
	if err != nil {
		return remove, fmt.Errorf("make a temporary repository: %w", err)
	}
	settings, err := c.pullRequest.settingsOrDefaults()
	if err != nil {
		return remove, err
	}
	if err := c.lendInstalled(ctx, repo); err != nil {
		return remove, fmt.Errorf("link to what the checkout has installed: %w", err)
	}
	settings.Worktrees.Dir = filepath.Join(root, "worktrees")
	if c.hasNestedWorktrees() {
		settings.Worktrees.Dir = filepath.Join(repo.Dir, "worktrees")
	}

	// The config's base is part of what a waiver or a pass is bound to, so the branch takes its name from that.
	base := git.Branch(cmp.Or(settings.Base, "main"))
	if err := errors.Join(repo.SetRef(ctx, base.Ref(), c.pullRequest.base.Tip()), repo.PointHead(ctx, base)); err != nil {
		return remove, fmt.Errorf("make the base's branch: %w", err)
	}
	c.project = project.Temporary(c.clone.world, c.clone.here, c.clone.main, repo, settings)
	c.store = task.NewStore(c.project)
	return remove, nil
}

// settingsOrDefaults returns a copy of the base's config, or the default one if it has none.
func (pr *pullRequest) settingsOrDefaults() (*config.Config, error) {
	if pr.settings != nil {
		settings := *pr.settings
		return &settings, nil
	}
	settings, err := config.Parse([]byte("version: 1"))
	if err != nil {
		return nil, fmt.Errorf("make the default config: %w", err)
	}
	return settings, nil
}

// hasNestedWorktrees reports whether the config puts worktrees inside the main checkout, where they find its Node packages.
func (c *check) hasNestedWorktrees() bool {
	if c.pullRequest.settings == nil {
		return false
	}
	main := c.clone.main.Dir
	return text.IsWithin(worktree.Root(main, c.pullRequest.settings.Worktrees.Dir, c.clone.world.Env.Get("HOME")), main)
}

// lendInstalled links the temporary repository's main checkout to what worktrees take from the user's: its submodules and Node packages.
func (c *check) lendInstalled(ctx context.Context, repo *git.Repo) error {
	modules, err := c.clone.main.Modules(ctx)
	if err != nil {
		return err
	}
	paths := []string{searchpath.NodeModules}
	for _, module := range modules {
		paths = append(paths, module.Path)
	}
	for _, path := range paths {
		installed, link := c.clone.main.Inside(path).Dir, repo.Inside(path).Dir
		if entries, _ := os.ReadDir(installed); len(entries) == 0 {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(installed, link)); err != nil {
			return err
		}
	}
	return nil
}
