package git

import (
	"context"
	"strings"
)

// Stash is an entry of the stash, which all of a repository's checkouts share.
type Stash struct {
	Commit Hash
	Branch Branch // that it was made on; empty for a detached HEAD, or if its message does not say
}

// Stashes returns the stash's entries, newest first.
func (c Checkout) Stashes(ctx context.Context) ([]Stash, error) {
	listing, err := c.run(ctx, "stash", "list", "--format=%H %s")
	var stashes []Stash
	for line := range strings.Lines(listing) {
		commit, subject, _ := strings.Cut(line, " ")
		origin, _, _ := strings.Cut(subject, ":") // "WIP on main" or "On main"
		stash := Stash{Commit: Hash(commit)}
		if _, branch, found := strings.Cut(origin, "n "); found && !strings.Contains(branch, " ") {
			stash.Branch = Branch(branch)
		}
		stashes = append(stashes, stash)
	}
	return stashes, err
}

// HasChanges reports whether `git stash` would find anything to save. It takes no lock on the index.
func (c Checkout) HasChanges(ctx context.Context, withUntracked bool) (bool, error) {
	untracked := "--untracked-files=no"
	if withUntracked {
		untracked = "--untracked-files=normal"
	}
	status, err := c.with(map[string]string{"GIT_OPTIONAL_LOCKS": "0"}).run(ctx, "status", "--porcelain", "--ignore-submodules", untracked)
	return status != "", err
}

// StashAll moves the checkout's changes and untracked files to the stash, under flow's own name.
func (c Checkout) StashAll(ctx context.Context) error {
	_, err := c.asFlow().run(ctx, "stash", "push", "--quiet", "--include-untracked")
	return err
}
