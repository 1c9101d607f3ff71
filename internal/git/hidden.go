package git

import (
	"context"
	"slices"
)

// HiddenEdits returns the edited files that git overlooks, because they are marked skip-worktree or assume-unchanged.
func (c Checkout) HiddenEdits(ctx context.Context) ([]string, error) {
	snapshotter, err := c.copyingSnapshotter(ctx, DiscardObjects)
	if err != nil {
		return nil, err
	}
	defer snapshotter.Close()
	hidden, err := snapshotter.hiddenFiles(ctx)
	if err != nil || hidden == (flagged{}) {
		return nil, err
	}
	marksAll, _, err := c.ask(ctx, "config", "--type=bool", "core.ignoreStat")
	if err != nil {
		return nil, err
	}
	if marksAll == "true" { // so that mark is git's own, and says nothing of a file
		hidden.assumed = ""
	}
	if err := snapshotter.reveal(ctx, hidden); err != nil {
		return nil, err
	}
	if _, err := snapshotter.git(ctx, "", "update-index", "-q", "--ignore-submodules", "--refresh"); err != nil {
		return nil, err
	}
	edited, err := snapshotter.git(ctx, "", "diff-files", "--name-only", "--ignore-submodules", "-z")
	marked := setOf(records(hidden.assumed + hidden.skipped))
	return slices.DeleteFunc(records(edited), func(file string) bool { return !marked[file] }), err
}
