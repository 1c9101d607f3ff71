package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Update is a merge of another commit into a checkout, worked out and yet to be carried out.
// Unlike git's own merge it goes through uncommitted changes, which stay uncommitted.
type Update struct {
	Merged         // of the files as they are, with the other commit
	Head   Hash    // what the branch will be at
	Files  Changes // what will happen on disk

	checkout     Checkout
	from, other  Hash
	before       Hash // the files as they are
	index        Hash
	message      string
	awaitsCommit bool // the branch's own commits conflict, so it stays where it is
}

// Side is a commit to merge, with the name by which conflict markers call it if that leads to it.
type Side struct {
	Commit Hash
	Name   Ref
}

// PlanUpdate works out the merge of other into the checkout, whose files are those of the commit work.
// It returns an *UnfinishedError or an *ObstructedError if it could not be carried out.
func (c Checkout) PlanUpdate(ctx context.Context, work, other Side, message string) (*Update, error) {
	if err := c.confirmIdle(ctx); err != nil {
		return nil, err
	}
	head, err := c.Resolve(ctx, Head)
	if err != nil {
		return nil, err
	}
	u := &Update{checkout: c, from: head, Head: head, other: other.Commit, message: message}
	if u.before, err = c.TreeOf(ctx, work.Commit); err != nil {
		return nil, err
	}
	if u.Merged, err = c.mergeSides(ctx, work, other); err != nil {
		return nil, err
	}
	if u.Files, err = c.Diff(ctx, u.before, u.Tree); err != nil {
		return nil, err
	}
	if err := u.spareIgnored(ctx); err != nil {
		return nil, err
	}
	return u, u.planCommit(ctx)
}

// mergeSides is MergeTrees with readable names in the conflict markers.
func (c Checkout) mergeSides(ctx context.Context, ours, theirs Side) (Merged, error) {
	merged, err := c.MergeTrees(ctx, Hash(ours.Name), Hash(theirs.Name))
	for _, side := range []Side{ours, theirs} {
		if named, _ := c.Resolve(ctx, side.Name); named != side.Commit {
			return c.MergeTrees(ctx, ours.Commit, theirs.Commit)
		}
	}
	return merged, err
}

// spareIgnored returns an *ObstructedError for the ignored files that lie where the update would write.
func (u *Update) spareIgnored(ctx context.Context) error {
	files, err := u.checkout.Files(ctx, u.before)
	if err != nil {
		return err
	}
	known := map[string]bool{}
	for _, file := range files {
		known[file.Path] = true
	}
	var ignored []string
	for _, change := range u.Files {
		if change.After == nil {
			continue
		}
		occupants, err := u.checkout.occupants(*change.After)
		if err != nil {
			return err
		}
		ignored = append(ignored, slices.DeleteFunc(occupants, func(file string) bool { return known[file] })...)
	}
	if len(ignored) > 0 {
		return &ObstructedError{Dir: u.checkout.Dir, Files: slices.Compact(ignored)}
	}
	return nil
}

// planCommit works out the branch's new commit, and the index: what was staged is staged again.
func (u *Update) planCommit(ctx context.Context) error {
	c := u.checkout
	committed, err := c.MergeTrees(ctx, u.from, u.other)
	if err != nil {
		return err
	}
	// Where only the commits conflict, the uncommitted work is the resolution.
	tree, err := u.withResultAt(ctx, committed.Tree, committed.Files)
	if err != nil {
		return err
	}
	staged, err := c.run(ctx, "diff-index", "--cached", "--name-only", "-z", string(u.from), "--")
	if err != nil {
		return err
	}
	if u.index, err = u.withResultAt(ctx, tree, records(staged)); err != nil {
		return err
	}
	switch fork, err := c.MergeBase(ctx, u.from, u.other); {
	case err != nil:
		return err
	case fork == u.from:
		u.Head = u.other
	case committed.Conflicted && u.Conflicted:
		u.awaitsCommit = true
	default:
		u.Head, err = c.CommitAsUser(ctx, tree, u.message, u.from, u.other)
		return err
	}
	return nil
}

// withResultAt returns a tree with some paths as the update leaves them on disk.
func (u *Update) withResultAt(ctx context.Context, tree Hash, paths []string) (Hash, error) {
	if len(paths) == 0 {
		return tree, nil
	}
	files, err := u.checkout.Files(ctx, u.Tree)
	if err != nil {
		return "", err
	}
	wanted := setOf(paths)
	return u.checkout.Amend(ctx, tree, paths, slices.DeleteFunc(files, func(file Entry) bool { return !wanted[file.Path] }))
}

// Apply writes the files and the index, and moves the branch. A conflict is left as git would leave it, for FinishUpdate.
// The files go first, so that running the update again completes one that was killed.
func (u *Update) Apply(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	c := u.checkout
	if err := u.writeFiles(ctx); err != nil {
		return fmt.Errorf("write the files: %w", err)
	}
	if err := c.setIndex(ctx, u.index); err != nil {
		return err
	}
	if u.Head != u.from {
		if err := c.moveHead(ctx, u.from, u.Head); err != nil {
			return err
		}
	}
	if !u.Conflicted {
		return nil
	}
	return u.leaveConflict(ctx)
}

// writeFiles fails, with nothing written, if a file that it would change has been edited since the plan.
func (u *Update) writeFiles(ctx context.Context) error {
	c := u.checkout
	staged, err := c.run(ctx, "write-tree")
	if err != nil {
		return err
	}
	if err := c.setIndex(ctx, u.before); err != nil {
		return err
	}
	if _, err := c.run(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", string(u.before), string(u.Tree)); err != nil {
		return errors.Join(err, c.setIndex(ctx, Hash(staged)))
	}
	return nil
}

// setIndex stages a tree, and touches no file.
func (c Checkout) setIndex(ctx context.Context, tree Hash) error {
	if _, err := c.run(ctx, "read-tree", "--reset", "-i", "--no-recurse-submodules", string(tree)); err != nil {
		return err
	}
	_, _, err := c.ask(ctx, "update-index", "-q", "--ignore-submodules", "--refresh")
	return err
}

func (c Checkout) moveHead(ctx context.Context, from, to Hash) error {
	_, err := c.run(ctx, "update-ref", "-m", "merge: flow update", string(Head), string(to), string(from))
	return err
}

func (u *Update) leaveConflict(ctx context.Context) error {
	c := u.checkout
	if err := u.noteConflict(ctx); err != nil {
		return fmt.Errorf("note the conflict: %w", err)
	}
	var entries strings.Builder
	for _, path := range u.Merged.Files {
		fmt.Fprintf(&entries, "0 %s\t%s\x00", strings.Repeat("0", len(u.from)), path)
	}
	for _, stage := range u.stages {
		entries.WriteString(stage + "\x00")
	}
	if _, err := c.feed(ctx, entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	if !u.awaitsCommit {
		return nil
	}
	return errors.Join(c.writePrivate(ctx, "MERGE_MSG", []byte(u.message)), c.writePrivate(ctx, string(mergeHead), []byte(u.other+"\n")))
}

func (c Checkout) writePrivate(ctx context.Context, name string, content []byte) error {
	path, err := c.PrivatePath(ctx, name)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}
