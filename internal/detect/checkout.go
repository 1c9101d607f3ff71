package detect

import (
	"context"
	"fmt"
	"os"

	"flow/internal/git"
)

// Tracked proposes gates for the files that git tracks in a checkout, since a task's worktree has no others.
// Where those hold no project, it takes in the files that are yet to be added.
func Tracked(ctx context.Context, checkout git.Checkout) (Findings, error) {
	paths, err := trackedPaths(ctx, checkout)
	if err != nil {
		return Findings{}, err
	}
	if found := In(os.DirFS(checkout.Dir), paths); len(found.Kinds) > 0 {
		return found, nil
	}
	found, err := Unignored(ctx, checkout)
	if len(found.Kinds) > 0 {
		found.Remarks = append(found.Remarks, "The project's files are not committed yet, and a task's worktree has only those that are.")
	}
	return found, err
}

// Unignored proposes gates for all of a checkout's files that git does not ignore.
func Unignored(ctx context.Context, checkout git.Checkout) (Findings, error) {
	paths, err := trackedPaths(ctx, checkout)
	if err != nil {
		return Findings{}, err
	}
	uncommitted, err := checkout.Uncommitted(ctx)
	if err != nil {
		return Findings{}, fmt.Errorf("list the uncommitted files: %w", err)
	}
	return In(os.DirFS(checkout.Dir), append(paths, uncommitted...)), nil
}

func trackedPaths(ctx context.Context, checkout git.Checkout) ([]string, error) {
	index, err := checkout.Index(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the tracked files: %w", err)
	}
	var paths []string
	for _, entry := range index {
		if entry.Mode != git.Submodule && !entry.Skipped {
			paths = append(paths, entry.Path)
		}
	}
	return paths, nil
}
