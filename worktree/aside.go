package worktree

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"flow/internal/git"
)

// setAside moves the ignored files that may be somebody's only copy to the same paths under a folder.
// It returns the ignored paths that had any, even with an error.
func (w Worktree) setAside(ctx context.Context, folder string) (moved []string, err error) {
	ignored, err := w.ignoredWithin(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the ignored files: %w", err)
	}
	if len(ignored) == 0 {
		return nil, nil
	}
	sorter, err := w.newSorter(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range ignored {
		own, err := sorter.ownFiles(name)
		if err != nil {
			return moved, fmt.Errorf("look through %s: %w", name, err)
		}
		for _, file := range own {
			to := filepath.Join(folder, strings.TrimPrefix(file, w.checkout.Dir))
			if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil { // an .env is among them
				return moved, fmt.Errorf("set %s aside: %w", name, err)
			}
			if err := os.Rename(file, to); err != nil {
				return moved, fmt.Errorf("set %s aside: %w", name, err)
			}
		}
		if len(own) > 0 {
			moved = append(moved, name)
		}
	}
	return moved, nil
}

// ignoredWithin returns the ignored paths of the worktree and of its submodules. None lies in another.
func (w Worktree) ignoredWithin(ctx context.Context) ([]string, error) {
	ignored, err := listWithin(ctx, w.checkout, git.Checkout.IgnoredPaths)
	slices.Sort(ignored)
	var outermost []string
	folder := "" // the last one taken
	for _, name := range ignored {
		if folder != "" && strings.HasPrefix(name, folder) {
			continue
		}
		outermost = append(outermost, name)
		if strings.HasSuffix(name, "/") {
			folder = name
		}
	}
	return outermost, err
}

// sorter tells the ignored files that can be had again from those that are somebody's own.
type sorter struct {
	dir, mainDir string
	prepared     map[string]string // as in the stamp
	preparedAt   time.Time
	runs         []run
}

func (w Worktree) newSorter(ctx context.Context) (*sorter, error) {
	last, file, err := readStamp(ctx, w.checkout)
	if err != nil {
		return nil, err
	}
	s := &sorter{dir: w.checkout.Dir, mainDir: w.main.Dir}
	if info, err := os.Stat(file); err == nil && !last.Resumed {
		s.prepared, s.preparedAt = last.Prepared, info.ModTime()
	}
	s.runs, err = w.runs(ctx)
	return s, err
}

// ownFiles returns the files and whole repositories at or under an ignored path that must be kept.
func (s *sorter) ownFiles(name string) ([]string, error) {
	top := filepath.Join(s.dir, name)
	prepared := s.prepared[name]
	if prepared != "" && !isEditorFolder(top) && fingerprint(top) == prepared {
		return nil, nil
	}
	own, _, err := s.ownFilesIn(top, notOutput, prepared != "")
	return own, err
}

// ownFilesIn is ownFiles for a path in a folder of some kind. It also reports whether the path has any tool's output.
// A folder that has none is kept whole or not at all, since a database needs its unchanged files and its empty folders.
func (s *sorter) ownFilesIn(path string, kind outputKind, wasPrepared bool) (own []string, hasOutput bool, err error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, false, err
	}
	if isCache(path) && !isEditorFolder(path) {
		return nil, info.IsDir(), nil
	}
	if kind < built {
		kind = max(kind, outputKindOf(path, info.IsDir()))
	}
	if !info.IsDir() {
		if s.canBeHadAgain(path, info, kind, wasPrepared) {
			return nil, false, nil
		}
		return []string{path}, false, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil || isRepository(path) { // a folder that cannot be read, or a repository, moves as a whole
		return []string{path}, false, nil
	}
	hasOutput = kind != notOutput
	for _, entry := range entries {
		below, isOutput, err := s.ownFilesIn(filepath.Join(path, entry.Name()), kind, wasPrepared)
		if err != nil {
			return nil, false, err
		}
		own = append(own, below...)
		hasOutput = hasOutput || isOutput
	}
	if len(own) > 0 && !hasOutput {
		return []string{path}, false, nil
	}
	return own, hasOutput, nil
}

// isRepository recognises a checkout and a bare repository.
func isRepository(dir string) bool {
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	return has(".git") || has("HEAD") && has("objects") && has("refs")
}

func (s *sorter) canBeHadAgain(file string, info fs.FileInfo, kind outputKind, wasPrepared bool) bool {
	if kind != installed && isPersonsData(file) {
		kind = notOutput
	}
	changed := info.ModTime()
	duringRun := slices.ContainsFunc(s.runs, func(r run) bool { return r.start <= changed.UnixNano() && changed.UnixNano() <= r.end })
	switch {
	case kind == built, kind != notOutput && duringRun:
		return true
	case kind == installed && (!wasPrepared || !changed.After(s.preparedAt)): // a later change may be a patch by hand
		return true
	case info.Mode().Type() == fs.ModeSymlink:
		return false
	case !info.Mode().IsRegular(): // a socket or a pipe holds nothing
		return true
	}
	return isSameContent(file, filepath.Join(s.mainDir, strings.TrimPrefix(file, s.dir)), info.Size())
}

// maxCompared bounds what is read into memory. A larger file counts as changed.
const maxCompared = 64 << 20

// isSameContent reports whether a file of some size has a copy that is no link. It returns false on any error.
func isSameContent(file, other string, size int64) bool {
	info, err := os.Lstat(other)
	if err != nil || !info.Mode().IsRegular() || info.Size() != size || size > maxCompared {
		return false
	}
	if git.Physical(other) == git.Physical(file) { // a folder above it is a link into the worktree
		return false
	}
	ours, ourErr := os.ReadFile(file)
	theirs, theirErr := os.ReadFile(other)
	return ourErr == nil && theirErr == nil && bytes.Equal(ours, theirs)
}
