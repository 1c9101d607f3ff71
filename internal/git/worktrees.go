package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Worktree is a checkout that the repository has on record.
type Worktree struct {
	Dir    string
	Branch Branch // empty on a detached HEAD

	Locked     bool // by the user, or by flow while it is unfinished
	Unfinished bool // flow began to check it out, and did not get to the end
}

// unfinished is the reason on the lock that a worktree has from its first
// moment until its files are there, so that even a kill leaves a sign.
const unfinished = "flow is checking it out"

// Worktrees lists the checkouts, the main one first.
func (c Checkout) Worktrees(ctx context.Context) ([]Worktree, error) {
	if all, sure := c.direct().worktrees(); sure {
		return all, nil
	}
	output, err := c.run(ctx, "worktree", "list", "--porcelain", "-z")
	var worktrees []Worktree
	for _, record := range records(output) {
		switch key, value, _ := strings.Cut(record, " "); key {
		case "worktree":
			worktrees = append(worktrees, Worktree{Dir: filepath.Clean(value)})
		case "branch":
			worktrees[len(worktrees)-1].Branch = Branch(strings.TrimPrefix(value, "refs/heads/"))
		case "locked":
			worktrees[len(worktrees)-1].Locked = true
			worktrees[len(worktrees)-1].Unfinished = value == unfinished
		}
	}
	return worktrees, err
}

// AddWorktree checks out an existing branch in dir.
func (c Checkout) AddWorktree(ctx context.Context, dir string, branch Branch) error {
	return c.addWorktree(ctx, dir, string(branch))
}

// AddDetachedWorktree checks out a commit in dir, on no branch.
func (c Checkout) AddDetachedWorktree(ctx context.Context, dir string, commit Hash) error {
	return c.addWorktree(ctx, dir, string(commit), "--detach")
}

func (c Checkout) addWorktree(ctx context.Context, dir, revision string, flags ...string) error {
	add := append([]string{"worktree", "add", "--quiet", "--lock", "--reason", unfinished}, flags...)
	if c.hasCryptKeys() { // the keys must be there before the files
		if _, err := c.run(ctx, append(add, "--no-checkout", "--", dir, revision)...); err != nil {
			return err
		}
		return c.finishWorktree(ctx, dir, revision, flags...)
	}
	if _, err := c.run(ctx, append(add, "--", dir, revision)...); err != nil {
		return err
	}
	return c.UnlockWorktree(ctx, dir)
}

// FinishWorktree completes an unfinished worktree. Once its files have all been written, edits to them are kept.
func (c Checkout) FinishWorktree(ctx context.Context, dir string, branch Branch) error {
	return c.finishWorktree(ctx, dir, string(branch))
}

func (c Checkout) finishWorktree(ctx context.Context, dir, revision string, flags ...string) error {
	if err := c.At(dir).linkCryptKeys(); err != nil {
		return err
	}
	args := append([]string{"checkout", "--quiet", "--no-recurse-submodules"}, flags...)
	if written, err := c.At(dir).HasIndex(ctx); err != nil {
		return err
	} else if !written {
		if err := c.At(dir).DropIndexLock(ctx); err != nil {
			return err
		}
		args = append(args, "--force")
	}
	if _, err := c.At(dir).run(ctx, append(args, revision, "--")...); err != nil {
		return err
	}
	return c.UnlockWorktree(ctx, dir)
}

// ReviveWorktree makes the folder of a deleted worktree again, unfinished, on
// the record that git still has. The private files named are dropped from that.
func (c Checkout) ReviveWorktree(ctx context.Context, dir string, stale ...string) error {
	record, err := c.recordOf(ctx, dir)
	if err != nil {
		return err
	}
	if _, err := c.run(ctx, "worktree", "lock", "--reason", unfinished, "--", dir); err != nil {
		return err
	}
	for _, name := range stale {
		if err := os.RemoveAll(filepath.Join(record, name)); err != nil {
			return err
		}
	}
	return link(dir, record)
}

// recordOf returns the git directory of the worktree in dir, which may have been deleted.
func (c Checkout) recordOf(ctx context.Context, dir string) (string, error) {
	folder, err := c.PrivatePath(ctx, "worktrees")
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		record := filepath.Join(folder, entry.Name())
		content, _ := os.ReadFile(filepath.Join(record, "gitdir")) // another's damaged record is no obstacle
		target := filepath.Dir(strings.TrimSuffix(string(content), "\n"))
		if target == dir || filepath.Join(record, target) == dir {
			return record, nil
		}
	}
	return "", fmt.Errorf("git has no record of a worktree in %s", dir)
}

// UnlockWorktree lifts a worktree's lock.
func (c Checkout) UnlockWorktree(ctx context.Context, dir string) error {
	_, err := c.run(ctx, "worktree", "unlock", "--", dir)
	return err
}

// HasIndex reports whether a first checkout got to its end, where git writes the index.
func (c Checkout) HasIndex(ctx context.Context) (bool, error) {
	index, err := c.PrivatePath(ctx, "index")
	return exists(index), err
}

// DropIndexLock removes what a git that was killed during a checkout leaves behind.
func (c Checkout) DropIndexLock(ctx context.Context) error {
	lock, err := c.PrivatePath(ctx, "index.lock")
	if err != nil {
		return err
	}
	return os.RemoveAll(lock)
}

// RemoveWorktree deletes a worktree with all that is in it, or only its record
// if the folder has gone. One that the user locked is refused.
func (c Checkout) RemoveWorktree(ctx context.Context, dir string) error {
	_, err := c.run(ctx, "worktree", "remove", "--force", "--", dir)
	return err
}

// RepairWorktree reconnects a worktree after it or the main checkout was moved by hand.
func (c Checkout) RepairWorktree(ctx context.Context, dir string) error {
	_, err := c.run(ctx, "worktree", "repair", "--", dir)
	return err
}

// AdoptWorktree makes a folder whose record git has pruned the worktree of a branch again. It touches none of its files.
// The index is made in a folder beside it, where a sparse checkout can apply its patterns.
func (c Checkout) AdoptWorktree(ctx context.Context, dir string, branch Branch) error {
	beside, err := os.MkdirTemp(filepath.Dir(dir), "_adopting-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(beside) }()
	stand := filepath.Join(beside, filepath.Base(dir))
	if _, err := c.run(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", "--", stand, string(branch.Ref())); err != nil {
		return err
	}
	if err := c.At(stand).linkCryptKeys(); err != nil {
		return err
	}
	if _, err := c.At(stand).run(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD"); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, ".git"), []byte("gitdir: "+c.At(stand).privateDir()+"\n"), 0o666); err != nil {
		return err
	}
	if err := c.RepairWorktree(ctx, dir); err != nil {
		return err
	}
	_, err = c.At(dir).run(ctx, "symbolic-ref", "HEAD", string(branch.Ref()))
	return err
}

// ForceDetach checks out a commit on no branch, over whatever the files were, and runs none of the user's hooks.
func (c Checkout) ForceDetach(ctx context.Context, commit Hash) error {
	if err := c.FollowCrypt(ctx); err != nil {
		return err
	}
	_, err := c.run(ctx, "-c", "core.hooksPath="+os.DevNull, "checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", string(commit))
	return err
}

// PrivatePath returns a place for a file that belongs to this checkout and goes with it, outside its tree.
func (c Checkout) PrivatePath(ctx context.Context, name string) (string, error) {
	if private := c.privateDir(); private != "" && strings.HasPrefix(name, "flow-") { // git shares no such name
		return filepath.Join(private, name), nil
	}
	if path, sure := c.direct().path(name); sure {
		return path, nil
	}
	return c.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", name)
}
