package ci

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/text"
)

// pullRequest is a head that is offered for a base.
type pullRequest struct {
	base     project.Base
	settings *config.Config // of the base's tip; nil if that has none
	head     git.Hash
	branch   git.Branch // the head's, if that is known

	fork    git.Hash     // where the head leaves the base
	commits []git.Commit // from there
	// versions are the head, and then each commit that the one before it merely merges with the base.
	versions []version
}

// version is a commit whose review would stand for the head.
type version struct{ commit, tree git.Hash }

// findPullRequest finds the base and the head, and fetches them with their history.
func (c *clone) findPullRequest(ctx context.Context, request Request) (pr pullRequest, err error) {
	pr.base, err = c.findBase(ctx, request.Base)
	if err != nil {
		return pr, err
	}
	if err := c.listAll(ctx); err != nil {
		return pr, err
	}
	pr.head, pr.branch, err = c.findHead(ctx, cmp.Or(request.Head, string(git.Head)))
	if err != nil {
		return pr, err
	}
	pr.settings, err = c.configOf(ctx, pr.base)
	return pr, err
}

// findBase takes the base from the flag, the forge or the default branch. The head's config has no say.
func (c *clone) findBase(ctx context.Context, given string) (project.Base, error) {
	switch {
	case given != "":
		return c.resolveBase(ctx, given, !c.forge.isCI, problem.BadInput)
	case c.forge.base != "":
		return c.resolveBase(ctx, string(c.forge.base), false, problem.CannotRun)
	}
	branch, err := c.defaultBranch(ctx)
	if err != nil {
		return project.Base{}, err
	}
	base, err := c.resolveBase(ctx, string(branch), false, problem.CannotRun)
	if err != nil {
		return project.Base{}, err
	}
	settings, err := c.configOf(ctx, base)
	if err != nil {
		return project.Base{}, err
	}
	if settings == nil || settings.Base == "" || settings.Base == string(branch) {
		return base, nil
	}
	return c.resolveBase(ctx, settings.Base, false, problem.CannotRun)
}

// defaultBranch returns the remote's, or else one with a customary name. Whatever is checked out is no candidate.
func (c *clone) defaultBranch(ctx context.Context) (git.Branch, error) {
	listed, err := c.list(ctx, c.baseRemote())
	if err != nil {
		return "", err
	}
	tips := listed.Tips
	if listed.name == "" {
		tips, err = c.main.RefsUnder(ctx, git.Branch("").Ref())
		if err != nil {
			return "", fmt.Errorf("list the branches: %w", err)
		}
	}
	for _, branch := range append([]git.Branch{listed.Default}, git.CustomaryBases()...) {
		if tips[branch.Ref()] != "" {
			return branch, nil
		}
	}
	return "", problem.CannotRun.Errorf("cannot tell which branch is the base").WithHint("Name it with --base.")
}

// resolveBase returns a revision as a base. Unless preferLocal is set, a branch is the remote's: in a job, a local
// branch or a tag of that name may be the pull request's own. If there is no such revision, the error is of the given kind.
func (c *clone) resolveBase(ctx context.Context, revision string, preferLocal bool, kind problem.Kind) (project.Base, error) {
	named, branch := c.splitRemote(revision)
	lookups := []lookup{
		func() (git.Hash, error) { return c.fetchBranch(ctx, cmp.Or(named, c.baseRemote()), branch) },
		func() (git.Hash, error) { return c.resolveHere(ctx, revision) },
	}
	if preferLocal && named == "" {
		slices.Reverse(lookups)
	}
	tip, err := firstFound(append(lookups, func() (git.Hash, error) { return c.fetchByID(ctx, revision) })...)
	if err != nil {
		return project.Base{}, err
	}
	if tip == "" {
		return project.Base{}, kind.Errorf("the base %q is no branch or commit, here or on the remote", revision).WithHint("Name it with --base.")
	}
	return project.Base{Branch: git.Branch(revision), Tips: []git.Hash{tip}}, nil
}

// findHead returns the commit to judge, and the branch that it is known by.
func (c *clone) findHead(ctx context.Context, revision string) (git.Hash, git.Branch, error) {
	named, branch := c.splitRemote(revision)
	head, err := firstFound(
		func() (git.Hash, error) { return c.resolveHere(ctx, revision) },
		func() (git.Hash, error) { return c.fetchBranch(ctx, cmp.Or(named, c.forge.source, c.origin()), branch) },
		func() (git.Hash, error) { return c.fetchByID(ctx, revision) },
	)
	if err != nil {
		return "", "", err
	}
	if head == "" {
		return "", "", problem.BadInput.Errorf("the head %q is no branch or commit, here or on the remote", revision).WithHint("Name it with --head.")
	}
	if revision != string(git.Head) && taskOf(branch) != "" {
		return head, branch, nil
	}
	if c.forge.branch != "" || revision != string(git.Head) {
		return head, c.forge.branch, nil
	}
	branch, err = c.here.CurrentBranch(ctx)
	if err != nil {
		return "", "", fmt.Errorf("find the current branch: %w", err)
	}
	return head, branch, nil
}

// configOf returns the config at the tip of a base, or nil if it has none.
func (c *clone) configOf(ctx context.Context, base project.Base) (*config.Config, error) {
	blob, err := c.main.ObjectAt(ctx, base.Tip(), project.ConfigFile)
	if err != nil {
		return nil, fmt.Errorf("look for the config of %s: %w", base.Branch, err)
	}
	if blob == "" {
		return nil, nil
	}
	var content []byte
	err = c.main.ReadBlob(ctx, blob, func(file io.Reader) (err error) {
		content, err = io.ReadAll(io.LimitReader(file, text.MaxDocument+1))
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the config of %s: %w", base.Branch, err)
	}
	settings, err := config.Parse(content)
	if err != nil {
		return nil, problem.CannotRun.InFile(string(base.Branch)+":"+project.ConfigFile, err).WithHint("Correct it on the base.")
	}
	return settings, nil
}

// readHistory finds where the head leaves the base, its commits since, and its versions.
func (pr *pullRequest) readHistory(ctx context.Context, repo *git.Repo) (err error) {
	pr.fork, err = pr.base.ForkPoint(ctx, repo.Checkout, pr.head)
	if err != nil {
		return err
	}
	pr.commits, err = repo.Commits(ctx, pr.head, pr.base.Tip())
	if err != nil {
		return fmt.Errorf("list the commits: %w", err)
	}
	for commit := pr.head; commit != ""; {
		tree, err := repo.TreeOf(ctx, commit)
		if err != nil {
			return fmt.Errorf("read the tree of %s: %w", commit.Short(), err)
		}
		pr.versions = append(pr.versions, version{commit: commit, tree: tree})
		commit, err = pr.mergedWithBase(ctx, repo, commit, tree)
		if err != nil {
			return err
		}
	}
	return nil
}

// mergedWithBase returns the commit of the pull request that a merge joins with one of the base.
// It returns "" for any other commit, and for a merge whose tree is not what git makes of the two by itself.
func (pr *pullRequest) mergedWithBase(ctx context.Context, repo *git.Repo, merge, tree git.Hash) (git.Hash, error) {
	at := pr.indexOf(merge)
	if at < 0 {
		return "", nil
	}
	parents := pr.commits[at].Parents
	own := slices.DeleteFunc(slices.Clone(parents), func(parent git.Hash) bool { return pr.indexOf(parent) < 0 })
	if len(parents) != 2 || len(own) != 1 {
		return "", nil
	}
	merged, err := repo.MergeTrees(ctx, parents[0], parents[1])
	if err != nil {
		return "", fmt.Errorf("repeat the merge %s: %w", merge.Short(), err)
	}
	if merged.Conflicted || merged.Tree != tree {
		return "", nil
	}
	return own[0], nil
}

// indexOf returns a commit's place among the pull request's own, or -1 if the base has it.
func (pr *pullRequest) indexOf(commit git.Hash) int {
	return slices.IndexFunc(pr.commits, func(own git.Commit) bool { return own.Hash == commit })
}
