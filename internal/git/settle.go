package git

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// HalfMoved returns the checkouts in which a move has begun and not been settled. It starts no process.
func (r *Repo) HalfMoved() []string {
	var dirs []string
	for _, j := range r.journals() {
		dirs = append(dirs, j.checkout.Dir)
	}
	return dirs
}

// SettleMoves makes each of those agree with its branch again: what a move wrote there is
// put back, unless the branch has it. A file that somebody has edited since stays. No move may be under way.
func (r *Repo) SettleMoves(ctx context.Context) error { return r.settleMoves(ctx, true) }

// settleMoves is SettleMoves. Straight after a move, mayBeEdited is false, and no filter is needed to tell whose a file is.
func (r *Repo) settleMoves(ctx context.Context, mayBeEdited bool) error {
	for _, j := range r.journals() {
		if !j.checkout.Exists() {
			continue
		}
		if err := r.dropLocksOf(ctx, j); err != nil {
			return fmt.Errorf("unlock %s: %w", j.checkout.Dir, err)
		}
		if err := j.undo(ctx, mayBeEdited); err != nil {
			return fmt.Errorf("put back the files of %s: %w", j.checkout.Dir, err)
		}
	}
	return os.RemoveAll(r.journalsDir())
}

// journals passes over one that is not whole: nothing was touched under it.
func (r *Repo) journals() []*journal {
	entries, _ := os.ReadDir(r.journalsDir()) // as a rule there is none
	var all []*journal
	for _, entry := range entries {
		j := &journal{folder: filepath.Join(r.journalsDir(), entry.Name())}
		content, _ := os.ReadFile(filepath.Join(j.folder, journalFile))
		if json.Unmarshal(content, j) != nil {
			continue
		}
		j.checkout = r.At(j.Dir)
		if !filepath.IsAbs(j.Dir) {
			j.checkout = r.At(filepath.Join(r.CommonDir, j.Dir))
		}
		all = append(all, j)
	}
	return all
}

// dropLocksOf removes the locks that a move left. Each is known for its own by what it holds.
func (r *Repo) dropLocksOf(ctx context.Context, j *journal) error {
	if branchLock := r.refFile(j.Move.Branch.Ref()) + ".lock"; holds(branchLock, string(j.Move.To)+"\n") {
		dropIfEmpty(r.refFile(Head) + ".lock") // which git takes with it, for the reflog
		if err := os.RemoveAll(branchLock); err != nil {
			return err
		}
	}
	index, err := j.checkout.PrivatePath(ctx, "index")
	if err != nil {
		return err
	}
	return removeIfHolds(index+".lock", ownIndexLock)
}

// undo puts back the paths of the move that HEAD still has as they were.
func (j *journal) undo(ctx context.Context, mayBeEdited bool) error {
	c := j.checkout
	head, err := c.Resolve(ctx, Head)
	if err != nil || head == j.Move.To {
		return err
	}
	changes, err := c.Diff(ctx, j.Move.From, j.Move.To)
	if err != nil {
		return err
	}
	since, err := c.Diff(ctx, j.Move.From, head)
	if err != nil {
		return err
	}
	committed := setOf(since.Paths())
	for _, change := range changes {
		if change.After != nil && !committed[change.After.Path] {
			if err := j.removeWritten(ctx, *change.After, mayBeEdited); err != nil {
				return err
			}
		}
	}
	names := slices.DeleteFunc(changes.Paths(), func(name string) bool { return committed[name] })
	for _, name := range names {
		if err := j.restore(name); err != nil {
			return err
		}
	}
	if len(names) == 0 || !exists(filepath.Join(j.folder, indexMark)) {
		return nil
	}
	_, err = c.with(map[string]string{"GIT_LITERAL_PATHSPECS": "1"}).feed(ctx, strings.Join(names, "\x00"),
		"reset", "--quiet", "--no-refresh", "--pathspec-from-file=-", "--pathspec-file-nul", string(head))
	return err
}

// removeWritten deletes a file that the move wrote, and the folders that this leaves empty.
func (j *journal) removeWritten(ctx context.Context, entry Entry, mayBeEdited bool) error {
	c, file := j.checkout, filepath.Join(j.checkout.Dir, entry.Path)
	if entry.Mode == Submodule || !c.hasFile(entry.Path) || isSameFile(file, j.oldVersion(entry.Path)) {
		return nil
	}
	if mayBeEdited {
		if written, err := c.holdsPartOf(ctx, entry); err != nil || !written {
			return err
		}
	}
	if err := os.Remove(file); err != nil {
		return err
	}
	for _, folder := range slices.Backward(lineage(entry.Path)) {
		_ = os.Remove(filepath.Join(c.Dir, folder)) // it goes only if it is empty
	}
	return nil
}

// holdsPartOf reports whether the file at an entry's path is that entry, or the start of it.
func (c Checkout) holdsPartOf(ctx context.Context, entry Entry) (bool, error) {
	blobs, err := c.Blobs(ctx, []Entry{entry}, math.MaxInt64)
	if err != nil {
		return false, err
	}
	file, wanted := filepath.Join(c.Dir, entry.Path), blobs[entry.Hash].Content
	if target, err := os.Readlink(file); err == nil {
		return target == string(wanted), nil
	}
	content, err := os.ReadFile(file)
	if err != nil || bytes.HasPrefix(wanted, content) {
		return err == nil, err
	}
	cleaned, err := c.run(ctx, "hash-object", "--", entry.Path)
	return Hash(cleaned) == entry.Hash, err
}

// restore puts the old version of a path back, if it had one and nothing is in its way.
func (j *journal) restore(name string) error {
	if !(Checkout{Dir: j.oldVersion("")}).hasFile(name) {
		return nil
	}
	occupants, err := j.checkout.occupants(Entry{Path: name})
	if err != nil || len(occupants) > 0 {
		return err
	}
	file := filepath.Join(j.checkout.Dir, name)
	return errors.Join(os.RemoveAll(file), duplicate(j.oldVersion(name), file)) // at most empty folders are there
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Lstat(a)
	second, secondErr := os.Lstat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
