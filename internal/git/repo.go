package git

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"flow/internal/proc"
)

// Repo is a repository as seen from one of its checkouts.
type Repo struct {
	Checkout         // the one that holds the starting folder
	CommonDir string // the git directory that all checkouts share
	gitDir    string
	sha1      bool
}

// Open finds the repository around dir.
func Open(ctx context.Context, dir string, env proc.Env) (*Repo, error) {
	start := At(dir, env)
	if repo := discover(start); repo != nil {
		return repo, nil
	}
	output, err := start.run(ctx, "rev-parse", "--path-format=absolute",
		"--is-bare-repository", "--show-object-format", "--git-dir", "--git-common-dir", "--show-toplevel")
	lines := strings.Split(output, "\n")
	failed, _ := errors.AsType[*exitError](err)
	switch {
	case len(lines) >= 4 && start.isFlippedBare(ctx, lines[3]):
		return nil, flippedBareError(lines[3])
	case lines[0] == "true":
		return nil, ErrBare
	case failed != nil && failed.foundNoRepository():
		return nil, ErrNoRepository
	case failed != nil && len(lines) == 4 && filepath.Base(lines[3]) == ".git":
		return Open(ctx, filepath.Dir(lines[3]), env) // started inside .git
	case err != nil:
		return nil, err
	case len(lines) != 5:
		return nil, errors.New("flow needs git 2.38 or newer, and a repository path without line breaks")
	}
	return &Repo{
		Checkout:  start.At(filepath.Clean(lines[4])),
		CommonDir: filepath.Clean(lines[3]),
		gitDir:    filepath.Clean(lines[2]),
		sha1:      lines[1] == "sha1",
	}, nil
}

// isFlippedBare reports whether a git directory has a main checkout, and a config that denies it.
func (c Checkout) isFlippedBare(ctx context.Context, commonDir string) bool {
	if filepath.Base(commonDir) != ".git" || !exists(filepath.Join(commonDir, "index")) || !configLacks(commonDir, []string{"bare = false"}) {
		return false
	}
	bare, _, _ := c.ask(ctx, "config", "--file", filepath.Join(commonDir, "config"), "--type=bool", "core.bare")
	return bare == "true"
}

// Main returns the repository as seen from its main checkout.
func (r *Repo) Main(ctx context.Context) (*Repo, error) {
	if r.gitDir == r.CommonDir {
		return r, nil
	}
	dir, err := r.mainDir(ctx)
	if err != nil {
		return nil, err
	}
	return &Repo{Checkout: r.At(dir), CommonDir: r.CommonDir, gitDir: r.CommonDir, sha1: r.sha1}, nil
}

func (r *Repo) mainDir(ctx context.Context) (string, error) {
	if filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir), nil
	}
	// A submodule's git directory lies elsewhere, and points back.
	dir, found, err := r.ask(ctx, "config", "--file", filepath.Join(r.CommonDir, "config"), "core.worktree")
	switch {
	case err != nil:
		return "", err
	case !found:
		return "", ErrBare
	case filepath.IsAbs(dir):
		return filepath.Clean(dir), nil
	}
	return filepath.Join(r.CommonDir, dir), nil
}

// UserName returns the configured user.name, or "".
func (c Checkout) UserName(ctx context.Context) (string, error) {
	name, _, err := c.ask(ctx, "config", "user.name")
	return name, err
}

// Init makes the folder a new repository.
func (c Checkout) Init(ctx context.Context, branch Branch) error {
	_, err := c.run(ctx, "init", "--quiet", "--initial-branch="+string(branch))
	return err
}
