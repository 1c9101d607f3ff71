package worktree

import (
	"context"
	"fmt"

	"flow/internal/git"
)

// Apply carries an update out, and takes the submodules along. Left behind, they would make the task undo the base's change.
func (w Worktree) Apply(ctx context.Context, update *git.Update) error {
	var moved []git.Entry
	for _, change := range update.Files {
		if after := change.After; after != nil && after.Mode == git.Submodule && w.checkout.Inside(after.Path).Exists() {
			moved = append(moved, *after)
		}
	}
	for _, module := range moved {
		if err := w.checkout.Inside(module.Path).Obtain(ctx, module.Hash, w.sourcesOf(module)); err != nil {
			return fmt.Errorf("get %s for the submodule %s: %w", module.Hash.Short(), module.Path, err)
		}
	}
	if err := update.Apply(ctx); err != nil {
		return err
	}
	for _, module := range moved {
		if err := w.moveModule(context.WithoutCancel(ctx), module); err != nil {
			return fmt.Errorf("check out %s in the submodule %s: %w", module.Hash.Short(), module.Path, err)
		}
	}
	return nil
}

// moveModule overwrites a submodule's files. Snapshot has refused one with uncommitted changes.
func (w Worktree) moveModule(ctx context.Context, module git.Entry) error {
	submodule := w.checkout.Inside(module.Path)
	if err := submodule.ForceDetach(ctx, module.Hash); err != nil {
		return err
	}
	_, err := fillModules(ctx, submodule, w.sourcesOf(module), resetModules)
	return err
}

func (w Worktree) sourcesOf(module git.Entry) []git.Checkout {
	if copied := w.main.Inside(module.Path); copied.Exists() {
		return []git.Checkout{copied}
	}
	return nil
}
