package verify

import (
	"context"
	"fmt"
	"slices"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/diff"
	"flow/internal/git"
	"flow/internal/task"
)

// IdleExcuses returns the entries of a spec's test changes that match no test and no file where the task starts.
func IdleExcuses(ctx context.Context, t *task.Session, changes []contract.TestChange) ([]contract.TestChange, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	commit, err := t.Project.StartingPoint(ctx, t.ID)
	if err != nil {
		return nil, err
	}
	repo := t.Project.Main.Checkout
	entries, err := repo.Files(ctx, commit)
	if err != nil {
		return nil, fmt.Errorf("list the files: %w", err)
	}
	var paths []string
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	entries = slices.DeleteFunc(entries, func(entry git.Entry) bool { return !hygiene.MayHoldTests(entry.Path) })
	blobs, err := repo.Blobs(ctx, entries, hygiene.MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("read the tests: %w", err)
	}
	var files []*hygiene.Version
	for _, entry := range entries {
		files = append(files, diff.VersionOf(&entry, blobs))
	}
	return slices.DeleteFunc(slices.Clone(changes), func(change contract.TestChange) bool {
		return hygiene.ExcusesAny(change.Pattern, paths, files)
	}), nil
}
