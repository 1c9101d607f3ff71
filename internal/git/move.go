package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrMoved is a branch that is no longer where a move was to start from.
var ErrMoved = errors.New("the branch has moved")

// UnfinishedError is a checkout of a branch that git is halfway through changing.
type UnfinishedError struct{ Dir, Operation string }

func (e *UnfinishedError) Error() string {
	return fmt.Sprintf("%s is in progress in %s", e.Operation, e.Dir)
}

// Move takes a branch from one commit to another, and with it the files and the
// index of every checkout that is on it.
type Move struct {
	Branch   Branch
	From, To Hash
	Reason   string // for the reflog
}

// CheckMove returns the ErrMoved, *UnfinishedError or *ObstructedError that would stop a move now.
func (r *Repo) CheckMove(ctx context.Context, move Move) error {
	_, err := r.followersOf(ctx, move)
	return err
}

// MoveBranch makes a move, or leaves all as it was. The files go first, as in
// git's own fast-forward. If the process dies on the way, SettleMoves clears up.
func (r *Repo) MoveBranch(ctx context.Context, move Move) error {
	if err := r.SettleMoves(ctx); err != nil {
		return err
	}
	followers, err := r.followersOf(ctx, move)
	if err != nil {
		return err
	}
	err = r.moveWith(ctx, followers, move)
	return errors.Join(err, r.settleMoves(context.WithoutCancel(ctx), false))
}

func (r *Repo) moveWith(ctx context.Context, followers []Checkout, move Move) error {
	for _, checkout := range followers {
		if err := r.follow(ctx, checkout, move); err != nil {
			return err
		}
	}
	ctx = context.WithoutCancel(ctx)
	_, refused := r.run(ctx, "update-ref", "-m", move.Reason, string(move.Branch.Ref()), string(move.To), string(move.From))
	if refused == nil {
		return nil
	}
	switch tip, err := r.Resolve(ctx, move.Branch.Ref()); {
	case err != nil:
		return errors.Join(refused, err)
	case tip == move.To: // git was stopped just after it had done it
		return nil
	case tip != move.From:
		return ErrMoved
	}
	return refused
}

func (r *Repo) confirmStart(ctx context.Context, move Move) error {
	tip, err := r.Resolve(ctx, move.Branch.Ref())
	if err == nil && tip != move.From {
		return ErrMoved
	}
	return err
}

// followersOf returns the checkouts that must follow a move, having made sure that they can.
func (r *Repo) followersOf(ctx context.Context, move Move) ([]Checkout, error) {
	if err := r.confirmStart(ctx, move); err != nil {
		return nil, err
	}
	followers, err := r.CheckoutsOf(ctx, move.Branch)
	if err != nil {
		return nil, err
	}
	for _, checkout := range followers {
		files, err := checkout.obstructions(ctx, move.From, move.To)
		if err != nil {
			return nil, err
		}
		if len(files) > 0 {
			return nil, &ObstructedError{Dir: checkout.Dir, Files: files}
		}
	}
	return followers, r.confirmStart(ctx, move)
}

// CheckoutsOf returns the checkouts that are on a branch, or an *UnfinishedError. r is the main one.
func (r *Repo) CheckoutsOf(ctx context.Context, branch Branch) ([]Checkout, error) {
	worktrees, err := r.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	worktrees[0].Dir = r.Dir // for a submodule, git lists the git directory
	var checkouts []Checkout
	for _, worktree := range worktrees {
		if _, err := os.Lstat(filepath.Join(worktree.Dir, ".git")); err != nil || worktree.Branch != branch && worktree.Branch != "" {
			continue
		}
		checkout := r.At(worktree.Dir)
		if worktree.Branch == "" {
			if checkout.isRebasing(ctx, branch) {
				return nil, &UnfinishedError{Dir: checkout.Dir, Operation: "a rebase"}
			}
			continue
		}
		if err := checkout.confirmIdle(ctx); err != nil {
			return nil, err
		}
		checkouts = append(checkouts, checkout)
	}
	return checkouts, nil
}

// ownGitDir returns the git directory that belongs to this checkout alone.
func (c Checkout) ownGitDir(ctx context.Context) (string, error) {
	if private := c.direct().private; private != "" {
		return private, nil
	}
	return c.run(ctx, "rev-parse", "--absolute-git-dir")
}

// isRebasing finds the branch behind a HEAD that a rebase has detached.
func (c Checkout) isRebasing(ctx context.Context, branch Branch) bool {
	gitDir, err := c.ownGitDir(ctx)
	return err == nil && slices.ContainsFunc([]string{"rebase-merge", "rebase-apply"}, func(folder string) bool {
		name, _ := os.ReadFile(filepath.Join(gitDir, folder, "head-name"))
		return Ref(strings.TrimSpace(string(name))) == branch.Ref()
	})
}

// operations are known by what they leave in the git directory until they end.
var operations = []struct{ marker, name string }{
	{"MERGE_HEAD", "a merge"},
	{"rebase-merge", "a rebase"},
	{"rebase-apply", "a rebase or a git am"},
	{"CHERRY_PICK_HEAD", "a cherry-pick"},
	{"REVERT_HEAD", "a revert"},
	{"sequencer", "a cherry-pick or a revert"},
}

func (c Checkout) confirmIdle(ctx context.Context) error {
	gitDir, err := c.ownGitDir(ctx)
	if err != nil {
		return err
	}
	for _, operation := range operations {
		if _, err := os.Lstat(filepath.Join(gitDir, operation.marker)); err == nil {
			return &UnfinishedError{Dir: c.Dir, Operation: operation.name}
		}
	}
	merging, err := c.IsMerging(ctx)
	if merging {
		return &UnfinishedError{Dir: c.Dir, Operation: "a merge"}
	}
	return err
}
