package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Snapshotter turns a checkout's files (committed, uncommitted and untracked, less
// the ignored ones) into a tree. It works on a copy of the index, so the
// user's staging area is never touched.
type Snapshotter struct {
	checkout Checkout
	scratch  string
}

// Storage says where a Snapshotter puts the objects that it makes.
type Storage int

// A tree that is only compared need not be stored.
const (
	KeepObjects Storage = iota
	DiscardObjects
)

// Snapshotter prepares for one or more snapshots. The caller closes it.
func (c Checkout) Snapshotter(ctx context.Context, storage Storage) (*Snapshotter, error) {
	snapshotter, err := c.copyingSnapshotter(ctx, storage)
	if err != nil {
		return nil, err
	}
	hidden, err := snapshotter.hiddenFiles(ctx)
	if err == nil {
		err = snapshotter.reveal(ctx, hidden)
	}
	if err != nil {
		snapshotter.Close()
		return nil, err
	}
	return snapshotter, nil
}

// storePaths returns where the index and the objects are.
func (c Checkout) storePaths(ctx context.Context) (index, objects string, err error) {
	if files := c.direct(); files.common != "" {
		return files.index, filepath.Join(files.common, "objects"), nil
	}
	paths, err := c.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index", "--git-path", "objects")
	index, objects, _ = strings.Cut(paths, "\n")
	return index, objects, err
}

// copyingSnapshotter has the index as it is, with any flags that hide files.
func (c Checkout) copyingSnapshotter(ctx context.Context, storage Storage) (_ *Snapshotter, err error) {
	index, objects, err := c.storePaths(ctx)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "flow-snapshot-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(scratch)
		}
	}()

	variables := map[string]string{"GIT_INDEX_FILE": filepath.Join(scratch, "index")}
	if storage == DiscardObjects {
		variables["GIT_OBJECT_DIRECTORY"] = scratch
		variables["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = strconv.Quote(objects)
	}
	if err := copyIndex(index, variables["GIT_INDEX_FILE"]); err != nil {
		return nil, err
	}
	return &Snapshotter{checkout: c.with(variables), scratch: scratch}, nil
}

// Snapshot returns the tree of the files as they are now.
func (c *Snapshotter) Snapshot(ctx context.Context) (Hash, error) {
	if err := c.checkout.refuseUnsavedPlainText(ctx); err != nil {
		return "", err
	}
	if _, err := c.git(ctx, "", "add", "--all", "--sparse"); err != nil {
		return "", err
	}
	tree, err := c.git(ctx, "", "write-tree")
	return Hash(tree), err
}

// Commit is Snapshot that also returns a commit of the tree, on top of HEAD and of whatever is being merged.
// That is HEAD itself if nothing has changed.
func (c *Snapshotter) Commit(ctx context.Context) (commit, tree Hash, err error) {
	tree, err = c.Snapshot(ctx)
	if err != nil {
		return "", "", err
	}
	var parents []Hash
	for _, ref := range []Ref{Head, mergeHead} {
		parent, err := c.checkout.Resolve(ctx, ref)
		if err != nil {
			return "", "", err
		}
		if parent != "" {
			parents = append(parents, parent)
		}
	}
	if len(parents) == 1 {
		if committed, err := c.checkout.TreeOf(ctx, parents[0]); err != nil || committed == tree {
			return parents[0], tree, err
		}
	}
	commit, err = c.checkout.Shelve(ctx, tree, "Uncommitted work\n", parents...)
	return commit, tree, err
}

// Checkout can read the objects of the snapshots until the snapshotter is closed.
func (c *Snapshotter) Checkout() Checkout { return c.checkout }

// Close removes the snapshotter's temporary files.
func (c *Snapshotter) Close() { _ = os.RemoveAll(c.scratch) }

// Snapshot takes a single one. Since flags seldom hide a file, it looks for them
// meanwhile, and takes another if there are any.
func (c Checkout) Snapshot(ctx context.Context, storage Storage) (tree Hash, err error) {
	snapshotter, err := c.copyingSnapshotter(ctx, storage)
	if err != nil {
		return "", err
	}
	defer snapshotter.Close()
	untouched, err := snapshotter.twin()
	if err != nil {
		return "", err
	}
	var hidden flagged
	err = Together(
		func() (err error) { hidden, err = untouched.hiddenFiles(ctx); return err },
		func() (err error) { tree, err = snapshotter.Snapshot(ctx); return err },
	)
	if err != nil || hidden == (flagged{}) {
		return tree, err
	}
	if err := untouched.reveal(ctx, hidden); err != nil {
		return "", err
	}
	return untouched.Snapshot(ctx)
}

// twin returns a snapshotter with an index of its own, which is closed with this one.
func (c *Snapshotter) twin() (*Snapshotter, error) {
	index, second := filepath.Join(c.scratch, "index"), filepath.Join(c.scratch, "twin")
	twin := &Snapshotter{checkout: c.checkout.with(map[string]string{"GIT_INDEX_FILE": second}), scratch: c.scratch}
	if os.Link(index, second) == nil { // git replaces an index, and never writes into it
		return twin, nil
	}
	return twin, copyIndex(index, second)
}

// Staged returns the tree of the index, with HEAD's version of any file in conflict, or "" if it was never written.
func (c Checkout) Staged(ctx context.Context) (Hash, error) {
	if written, err := c.HasIndex(ctx); err != nil || !written {
		return "", err
	}
	snapshotter, err := c.Snapshotter(ctx, KeepObjects)
	if err != nil {
		return "", err
	}
	defer snapshotter.Close()
	unmerged, err := snapshotter.git(ctx, "", "diff-index", "--cached", "--name-only", "--diff-filter=U", "-z", string(Head))
	if err == nil && unmerged != "" {
		_, err = snapshotter.git(ctx, unmerged, "--literal-pathspecs", "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	if err != nil {
		return "", err
	}
	tree, err := snapshotter.git(ctx, "", "write-tree")
	return Hash(tree), err
}

// git overrides the settings under which git would take a file as unchanged
// without looking at it, or write beside the real index.
func (c *Snapshotter) git(ctx context.Context, input string, args ...string) (string, error) {
	return c.checkout.feed(ctx, input, append([]string{
		"-c", "core.fsmonitor=false", "-c", "core.ignoreStat=false", "-c", "core.trustctime=true",
		"-c", "core.checkStat=default", "-c", "core.splitIndex=false", "-c", "core.safecrlf=false",
		"-c", "core.hooksPath=" + os.DevNull,
	}, args...)...)
}

// flagged lists the files that are marked assume-unchanged and skip-worktree, each ended by a NUL.
type flagged struct{ assumed, skipped string }

// hiddenFiles finds the flags that would hide an edit from the snapshot while the
// gates still ran on it. Only a sparse checkout's absent files may keep theirs.
func (c *Snapshotter) hiddenFiles(ctx context.Context) (flagged, error) {
	if c.checkout.direct().hasPlainIndex() {
		return flagged{}, nil
	}
	listing, err := c.git(ctx, "", "ls-files", "-v", "-z")
	if err != nil {
		return flagged{}, err
	}
	var assumed, skipped, absent strings.Builder
	for _, entry := range records(listing) {
		tag, path := entry[0], entry[2:]
		if tag >= 'a' && tag <= 'z' {
			assumed.WriteString(path + "\x00")
		}
		if tag != 'S' && tag != 's' {
			continue
		}
		if _, err := os.Lstat(filepath.Join(c.checkout.Dir, path)); err == nil {
			skipped.WriteString(path + "\x00")
		} else {
			absent.WriteString(path + "\x00")
		}
	}
	if absent.Len() > 0 {
		sparse, err := c.checkout.IsSparse(ctx)
		if err != nil {
			return flagged{}, err
		}
		if !sparse {
			skipped.WriteString(absent.String())
		}
	}
	return flagged{assumed: assumed.String(), skipped: skipped.String()}, nil
}

func (c *Snapshotter) reveal(ctx context.Context, hidden flagged) error {
	return errors.Join(c.clearFlag(ctx, "--no-assume-unchanged", hidden.assumed), c.clearFlag(ctx, "--no-skip-worktree", hidden.skipped))
}

func (c *Snapshotter) clearFlag(ctx context.Context, flag, paths string) error {
	if paths == "" {
		return nil
	}
	_, err := c.git(ctx, paths, "update-index", flag, "-z", "--stdin")
	return err
}

// copyIndex keeps the file's time, by which git knows which entries are too
// recent to be trusted.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
