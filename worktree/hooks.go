package worktree

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"flow/internal/git"
)

// CopyHooks gives a checkout the ignored files of each folder of hooks that core.hooksPath puts inside the main
// checkout, as husky does. Without them git would run no hook there. It reports whether there are any,
// and returns those that are neither tracked nor ignored, which it cannot copy.
func CopyHooks(ctx context.Context, main, to git.Checkout, root string) (hasAny bool, unignored []string, err error) {
	folders, err := main.HooksPaths(ctx)
	if err != nil {
		return false, nil, err
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsLocal(folder) || filepath.Clean(folder) == "." })
	files, err := main.UntrackedIn(ctx, folders)
	if err != nil || len(files) == 0 {
		return false, nil, err
	}
	included := Included{main: main, root: root, paths: files}
	// A folder that ignores itself does so only once that file is there.
	for _, name := range files {
		if path.Base(name) == ".gitignore" && !exists(filepath.Join(to.Dir, name)) && !isObstructed(to.Dir, name, nil) {
			if err := included.copyIfIgnored(ctx, name, to); err != nil {
				return false, nil, fmt.Errorf("copy %s: %w", name, err)
			}
		}
	}
	skipped, err := included.CopyTo(ctx, to)
	return true, skipped.Unignored, err
}

// copyIfIgnored copies a file, and takes it back unless the checkout then ignores it.
func (in Included) copyIfIgnored(ctx context.Context, name string, to git.Checkout) error {
	if err := in.copy(name, to.Dir); err != nil {
		return err
	}
	ignored, err := to.Ignored(ctx, []string{name})
	if err != nil || len(ignored) > 0 {
		return err
	}
	return os.Remove(filepath.Join(to.Dir, name))
}
