package ci

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/redact"
	"flow/ledger"
)

// clone is the user's repository, with the remotes that it can fetch a pull request's parts from.
type clone struct {
	world project.World
	forge forge
	here  git.Checkout
	main  *git.Repo

	names   []git.Remote // those that are configured
	remotes []*remote    // those that have been listed, the base's first
}

// remote is another repository, and what it has.
type remote struct {
	name git.Remote
	git.Listing
}

func openClone(ctx context.Context, world project.World, told forge) (*clone, error) {
	here, main, err := project.Locate(ctx, world)
	if err != nil {
		return nil, err
	}
	names, err := main.Remotes(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the remotes: %w", err)
	}
	return &clone{world: world, forge: told, here: here, main: main, names: names}, nil
}

// origin returns the remote of that name, or else the only one, or else "".
func (c *clone) origin() git.Remote {
	switch {
	case slices.Contains(c.names, "origin"):
		return "origin"
	case len(c.names) == 1:
		return c.names[0]
	}
	return ""
}

// list returns what a remote has, which it asks once. No name stands for a remote that has nothing.
func (c *clone) list(ctx context.Context, name git.Remote) (*remote, error) {
	if name == "" {
		return &remote{}, nil
	}
	if at := slices.IndexFunc(c.remotes, func(listed *remote) bool { return listed.name == name }); at >= 0 {
		return c.remotes[at], nil
	}
	listing, err := c.main.ListRemote(ctx, name, git.Branch("").Ref(), ledger.TraceFolder)
	if err != nil {
		return nil, c.cannotFetch(name, err)
	}
	listed := &remote{name: name, Listing: listing}
	c.remotes = append(c.remotes, listed)
	return listed, nil
}

// fetch gets a commit of a remote, with its history.
func (c *clone) fetch(ctx context.Context, from *remote, commit git.Hash) error {
	if err := c.main.FetchCommit(ctx, from.name, commit); err != nil {
		return c.cannotFetch(from.name, err)
	}
	return nil
}

func (c *clone) cannotFetch(name git.Remote, err error) error {
	hide := redact.New(c.world.Env).Output // a URL may hold a password
	return problem.CannotRun.Errorf("cannot fetch from %s: %s", hide(string(name)), hide(err.Error())).
		WithHint("Check that it can be reached, and that the job may read it.")
}

// listAll asks every remote that may have the ledger, and gets from them the history that a shallow clone lacks.
func (c *clone) listAll(ctx context.Context) error {
	for _, name := range []git.Remote{c.forge.target, c.origin(), c.forge.source} {
		if _, err := c.list(ctx, name); err != nil {
			return err
		}
	}
	for _, listed := range c.remotes {
		if !c.main.IsShallow() || len(listed.Tips) == 0 {
			continue
		}
		anyRef := slices.Min(slices.Collect(maps.Keys(listed.Tips)))
		if err := c.fetch(ctx, listed, listed.Tips[anyRef]); err != nil {
			return err
		}
	}
	return nil
}

// fetchBranch returns the tip that a remote has of a branch, or "".
func (c *clone) fetchBranch(ctx context.Context, name git.Remote, branch git.Branch) (git.Hash, error) {
	from, err := c.list(ctx, name)
	if err != nil {
		return "", err
	}
	tip := from.Tips[branch.Ref()]
	if tip == "" {
		return "", nil
	}
	return tip, c.fetch(ctx, from, tip)
}

// fetchByID returns the commit that a revision is the full id of, from the base's remote, or "" for any other revision.
func (c *clone) fetchByID(ctx context.Context, revision string) (git.Hash, error) {
	if !git.Hash(revision).IsFull() || c.baseRemote() == "" {
		return "", nil
	}
	if err := c.fetch(ctx, &remote{name: c.baseRemote()}, git.Hash(revision)); err != nil {
		return "", err
	}
	return c.resolveHere(ctx, revision)
}

// baseRemote returns the remote that pull requests are made to, or "".
func (c *clone) baseRemote() git.Remote { return cmp.Or(c.forge.target, c.origin()) }

// splitRemote takes a revision such as origin/main apart. For any other, it returns no remote and the revision whole.
func (c *clone) splitRemote(revision string) (git.Remote, git.Branch) {
	for _, name := range c.names {
		if branch, found := strings.CutPrefix(strings.TrimPrefix(revision, "refs/remotes/"), string(name)+"/"); found {
			return name, git.Branch(branch)
		}
	}
	return "", git.Branch(strings.TrimPrefix(revision, "refs/heads/"))
}

// resolveHere returns the commit that a revision names in the clone, or "".
func (c *clone) resolveHere(ctx context.Context, revision string) (git.Hash, error) {
	commit, err := c.here.Resolve(ctx, git.Ref(revision))
	if err != nil {
		return "", fmt.Errorf("resolve %q: %w", revision, err)
	}
	return commit, nil
}

// lookup is one way to find a commit. It returns "" if there is none.
type lookup func() (git.Hash, error)

// firstFound returns the first commit that one of the lookups finds, or "".
func firstFound(lookups ...lookup) (git.Hash, error) {
	for _, look := range lookups {
		if commit, err := look(); err != nil || commit != "" {
			return commit, err
		}
	}
	return "", nil
}
