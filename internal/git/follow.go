package git

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"flow/internal/problem"
)

// journal is what it takes to put a checkout back while a move is under way in it. Its folder
// has the old version of each file that changes, since a filter that fails could not write those either.
type journal struct {
	Move Move
	Dir  string // the checkout, from the git directory, so that the two can be moved together

	checkout Checkout
	folder   string
}

const (
	journalFile = "move.json"  // written once the old files are kept, and before any is touched
	indexMark   = "installing" // written before the index is replaced
	// ownIndexLock is the content by which an index.lock is known for a move's.
	ownIndexLock = "flow land was writing this checkout. If it was killed, run: flow doctor --repair\n"
)

func (r *Repo) journalsDir() string { return filepath.Join(r.CommonDir, "flow", "moves") }

// follow updates the files and index entries that a move changes, and keeps all other changes.
// It leaves a journal, also after an error, for SettleMoves.
func (r *Repo) follow(ctx context.Context, checkout Checkout, move Move) error {
	j, err := r.startJournal(ctx, checkout, move)
	if err != nil {
		return fmt.Errorf("keep the old files of %s: %w", checkout.Dir, err)
	}
	index, err := checkout.PrivatePath(ctx, "index")
	if err != nil {
		return err
	}
	// git works on a copy under flow's lock, so that a kill leaves no lock that might be another's.
	if err := lockIndex(index); err != nil {
		return err
	}
	draft := filepath.Join(j.folder, "index")
	if err := copyIndex(index, draft); err != nil {
		return fmt.Errorf("copy the index: %w", err)
	}
	writer := checkout.with(map[string]string{"GIT_INDEX_FILE": draft})
	writer.tethered = true
	if _, _, err := writer.ask(ctx, "update-index", "-q", "--ignore-submodules", "--refresh"); err != nil {
		return err
	}
	if _, err := writer.run(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", string(move.From), string(move.To)); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(j.folder, indexMark), nil, 0o666); err != nil {
		return fmt.Errorf("replace the index: %w", err)
	}
	if err := os.Rename(draft, index); err != nil {
		return fmt.Errorf("replace the index: %w", err)
	}
	return removeIfHolds(index+".lock", ownIndexLock)
}

func (r *Repo) startJournal(ctx context.Context, checkout Checkout, move Move) (*journal, error) {
	changes, err := checkout.Diff(ctx, move.From, move.To)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(r.journalsDir(), 0o777); err != nil {
		return nil, err
	}
	j := &journal{Move: move, checkout: checkout}
	if j.folder, err = os.MkdirTemp(r.journalsDir(), ""); err != nil {
		return nil, err
	}
	if j.Dir, err = filepath.Rel(r.CommonDir, checkout.Dir); err != nil {
		j.Dir = checkout.Dir // it is on another volume
	}
	for _, name := range changes.Paths() {
		if checkout.hasFile(name) {
			if err := duplicate(filepath.Join(checkout.Dir, name), j.oldVersion(name)); err != nil {
				return nil, err
			}
		}
	}
	content, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	return j, os.WriteFile(filepath.Join(j.folder, journalFile), content, 0o666)
}

func (j *journal) oldVersion(name string) string { return filepath.Join(j.folder, "old", name) }

func lockIndex(index string) error {
	lock, err := os.OpenFile(index+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return problem.CannotRun.Errorf("another git command is at work: %s.lock exists", index).
			WithHint("Wait for it to end, or delete that file if none is running. Then run the command again.")
	}
	if err != nil {
		return fmt.Errorf("lock the index: %w", err)
	}
	_, err = lock.WriteString(ownIndexLock)
	if err := errors.Join(err, lock.Close()); err != nil {
		return fmt.Errorf("lock the index: %w", errors.Join(err, os.Remove(lock.Name())))
	}
	return nil
}

// removeIfHolds deletes a file if it has this very content.
func removeIfHolds(file, content string) error {
	if !holds(file, content) {
		return nil
	}
	return os.Remove(file)
}

func holds(file, content string) bool {
	found, err := os.ReadFile(file)
	return err == nil && string(found) == content
}

// hasFile reports whether a path is a file or a link, with only real folders above it.
func (c Checkout) hasFile(name string) bool {
	for _, part := range lineage(name) {
		info, err := os.Lstat(filepath.Join(c.Dir, part))
		if err != nil || !info.IsDir() {
			return err == nil && part == name
		}
	}
	return false
}

// duplicate gives a file or a link a second path. A hard link will do, since git replaces a file and never writes into it.
func duplicate(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	if os.Link(from, to) == nil {
		return nil
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, info.Mode().Perm())
}
