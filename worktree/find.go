package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
)

// IsInPlace reports whether the checkout is on disk, with its link to the repository. It starts no process.
func (w Worktree) IsInPlace() bool { return w.Exists() && !w.checkout.IsCutOff() }

// Find looks for a checkout that is not in place, links it to the repository again, and returns its folder.
// If there is none, it returns the folder to make it in: its own, or usual if the one above that has gone too.
func (w Worktree) Find(ctx context.Context, usual string) (string, error) {
	all, err := w.main.Worktrees(ctx)
	if err != nil {
		return "", err
	}
	var record *git.Worktree
	for _, other := range all[1:] {
		if other.Branch == w.branch && w.main.At(other.Dir).Exists() {
			return other.Dir, nil
		}
		if other.Branch == w.branch || other.Dir == w.checkout.Dir {
			record = &other
		}
	}
	for _, dir := range w.places(usual) {
		link, err := os.Lstat(filepath.Join(dir, ".git"))
		isCutOff := w.main.At(dir).IsCutOff()
		switch {
		case err != nil || !link.Mode().IsRegular():
		case record != nil && (isCutOff || dir == usual):
			return dir, w.main.RepairWorktree(ctx, dir)
		case isCutOff:
			if err := w.main.AdoptWorktree(ctx, dir, w.branch); err != nil {
				return "", fmt.Errorf("link %s to the repository again: %w", dir, err)
			}
			return dir, nil
		}
	}
	if exists(filepath.Dir(w.checkout.Dir)) || w.checkout.Dir == usual {
		return w.checkout.Dir, nil
	}
	if record == nil {
		return usual, nil
	}
	repositories, err := w.main.ModuleRepositories(ctx, record.Dir)
	if err != nil || len(repositories) > 0 { // the record may hold commits, and is tied to the old folder
		return w.checkout.Dir, err
	}
	return usual, Of(w.main, record.Dir, w.branch).drop(ctx, record)
}

// places returns where the checkout may be: its own folder, the usual one, and wherever
// the move of a folder above both it and the repository would have taken it, nearest first.
func (w Worktree) places(usual string) []string {
	places := []string{w.checkout.Dir, usual}
	parts := strings.Split(w.checkout.Dir, string(filepath.Separator))
	for above := w.main.Dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		for start := range len(parts) - 1 { // a name alone could be any repository's
			places = append(places, filepath.Join(slices.Concat([]string{above}, parts[start:])...))
		}
	}
	return places
}
