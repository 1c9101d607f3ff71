package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// abandonedAfter is far longer than a living git holds a ref's lock.
const abandonedAfter = 10 * time.Second

// breakAbandonedLock removes the lock that a killed git left on a ref, which git itself never does.
// It is only for a ref of flow's own, whose writers take turns.
func (r *Repo) breakAbandonedLock(ref Ref) {
	lock := r.refFile(ref) + ".lock"
	if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()) > abandonedAfter {
		_ = os.Remove(lock) // if it stays, git names it
	}
}

// outwaitLock waits until a ref's lock is released, or is old enough to be broken.
// A command that follows a kill at once would otherwise fail on it.
func (r *Repo) outwaitLock(ctx context.Context, ref Ref) {
	ctx, cancel := context.WithTimeout(ctx, 2*abandonedAfter) // the lock may be dated in the future
	defer cancel()
	for ctx.Err() == nil {
		r.breakAbandonedLock(ref)
		if _, err := os.Stat(r.refFile(ref) + ".lock"); err != nil {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// ClearDebris breaks the abandoned locks of all the refs in a folder, and drops those that are empty files.
// One empty ref fails every fetch.
func (r *Repo) ClearDebris(folder Ref) {
	_ = fs.WalkDir(os.DirFS(r.CommonDir), string(folder), func(name string, _ fs.DirEntry, _ error) error {
		if ref, isLock := strings.CutSuffix(name, ".lock"); isLock {
			r.breakAbandonedLock(Ref(ref))
		} else {
			r.DropEmptyRef(Ref(name))
		}
		return nil // a folder that cannot be read is for git to name
	})
}

// DropEmptyRef removes what a loss of power can leave of a ref, and git neither reads nor replaces.
func (r *Repo) DropEmptyRef(ref Ref) { dropIfEmpty(r.refFile(ref)) }

// Rewind points a ref whose objects are lost at an earlier commit, or deletes it if there is none.
// Empty object files go too: they would keep git from storing those objects again.
func (r *Repo) Rewind(ctx context.Context, ref Ref, from, to Hash) error {
	loose, _ := fs.Glob(os.DirFS(r.CommonDir), "objects/??/[0-9a-f]*") // the pattern is valid
	for _, name := range loose {
		dropIfEmpty(filepath.Join(r.CommonDir, filepath.FromSlash(name)))
	}
	r.breakAbandonedLock(ref)
	return r.MoveRef(ctx, ref, from, to)
}

func dropIfEmpty(file string) {
	if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		_ = os.Remove(file) // if it stays, git names it
	}
}

func (r *Repo) refFile(ref Ref) string {
	return filepath.Join(r.CommonDir, filepath.FromSlash(string(ref)))
}
