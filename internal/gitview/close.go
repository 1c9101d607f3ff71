package gitview

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"flow/internal/confine"
	"flow/internal/git"
	"flow/internal/lock"
)

// keptPrefix begins the name of a branch for commits that would otherwise be lost.
const keptPrefix = "flow-kept/"

// Close ends what the program left running, passes on its last moves, its stash and its other branches,
// and removes the view. After an error the view is kept, for Recover.
func (v *View) Close(ctx context.Context) error {
	defer v.release()
	ctx = context.WithoutCancel(ctx)
	confine.EndLeftovers(confine.Rule{Path: v.main.CommonDir, From: v.private("")})
	v.failed = ""
	if err := errors.Join(v.Sync(ctx), v.keepStash(ctx)); err != nil {
		return err
	}
	if err := v.keepBranches(ctx); err != nil {
		return err
	}
	return os.RemoveAll(v.plan.Dir)
}

// keepStash adds the view's stash to the repository's, and takes it from the view so that it is added once.
func (v *View) keepStash(ctx context.Context) error {
	moves := git.ParseMoves(read(v.root.FS(), logOf(stash)))
	if len(moves) == 0 {
		return nil
	}
	for _, move := range moves {
		if err := v.repeat(ctx, stash, move); err != nil {
			return fmt.Errorf("keep the stash %s: %w", move.To.Short(), err)
		}
	}
	return v.root.Remove(logOf(stash))
}

// keepBranches keeps the commits of each branch that the program made or moved, and that was not passed on.
func (v *View) keepBranches(ctx context.Context) error {
	dir := os.DirFS(v.plan.Dir)
	given, tips := packedBranches(read(dir, givenFile)), branchesIn(v.root.FS())
	if agreed := hashIn(dir, agreedFile); agreed != "" {
		given[v.plan.Branch.Ref()] = agreed
	}
	maps.DeleteFunc(tips, func(ref git.Ref, tip git.Hash) bool { return tip == "" || tip == given[ref] })
	if len(tips) == 0 {
		return nil
	}
	// A new branch that the checkout is on keeps its name, or the checkout would have no commit.
	current, _ := v.main.At(v.plan.Checkout).CurrentBranch(ctx) // the checkout may be gone
	if tip := tips[current.Ref()]; tip != "" && !v.isReserved(current) {
		_ = v.main.MoveRef(ctx, current.Ref(), "", tip) // if the name is taken, it gets another below
	}
	var failure error
	for _, ref := range slices.Sorted(maps.Keys(tips)) {
		failure = errors.Join(failure, v.keep(ctx, git.Branch(strings.TrimPrefix(string(ref), heads+"/")), tips[ref]))
	}
	return failure
}

// isReserved reports whether flow could take a branch of that name for the base, or for a task's.
func (v *View) isReserved(name git.Branch) bool {
	return name == v.plan.Base || slices.Contains(git.CustomaryBases(), name) || strings.HasPrefix(string(name), v.plan.TaskPrefix)
}

// keep gives a commit a branch of its own, unless a branch of the repository has it.
func (v *View) keep(ctx context.Context, was git.Branch, tip git.Hash) error {
	branches, err := v.main.RefsUnder(ctx, heads)
	if err != nil {
		return fmt.Errorf("list the branches: %w", err)
	}
	shared, err := v.main.MergeBase(ctx, tip, slices.Sorted(maps.Values(branches))...)
	if err == nil && shared == tip {
		return nil
	}
	kept := git.Branch(keptPrefix + path.Base(string(was)) + "-" + tip.Short())
	if err := v.main.MoveRef(ctx, kept.Ref(), "", tip); err != nil {
		return fmt.Errorf("keep the commit %s of %s: %w", tip.Short(), was, err)
	}
	v.plan.Warnf("commits that were made on %s are kept on the branch %s", was, kept)
	return nil
}

// Recover closes a view that its process has left behind, and leaves alone one that is in use.
// It does not move a branch that others have moved since.
func Recover(ctx context.Context, main *git.Repo, plan Plan) error {
	v := &View{plan: plan, main: main}
	var err error
	if v.root, err = os.OpenRoot(v.private("")); errors.Is(err, fs.ErrNotExist) { // it is being made, or removed
		return nil
	} else if err != nil {
		return fmt.Errorf("open a view of the git folder: %w", err)
	}
	if v.unlock, err = lock.At(plan.Dir).TryAcquire(openLock); err != nil {
		_ = v.root.Close() // it only names a folder
		if errors.Is(err, lock.ErrBusy) {
			return nil
		}
		return err
	}
	branch := plan.Branch.Ref()
	if tip, err := main.Resolve(ctx, branch); err == nil && tip == hashIn(os.DirFS(plan.Dir), agreedFile) {
		v.agreed = tip
		moves := git.ParseMoves(read(v.root.FS(), logOf(branch)))
		v.passed = 1 + slices.IndexFunc(moves, func(move git.BranchMove) bool { return move.To == tip })
	}
	return v.Close(ctx)
}
