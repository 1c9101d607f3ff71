package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ObstructedError is a checkout with files of the user's where a move would write.
type ObstructedError struct {
	Dir   string
	Files []string
}

func (e *ObstructedError) Error() string {
	return "files in " + e.Dir + " would be overwritten: " + strings.Join(e.Files, ", ")
}

// obstructions returns the uncommitted, untracked and ignored files that going
// from one commit to another would overwrite. Git itself spares no ignored one.
func (c Checkout) obstructions(ctx context.Context, from, to Hash) ([]string, error) {
	changes, err := c.Diff(ctx, from, to)
	if err != nil {
		return nil, err
	}
	edited, err := c.edited(ctx, from, to)
	if err != nil {
		return nil, err
	}
	listing, err := c.run(ctx, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	files, tracked := colliding(edited, changes.Paths()), setOf(records(listing))
	for _, change := range changes {
		if change.After == nil {
			continue
		}
		occupants, err := c.occupants(*change.After)
		if err != nil {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(occupants, func(file string) bool { return tracked[file] })...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// edited returns the tracked files that differ from the index, or are staged as neither commit has them.
func (c Checkout) edited(ctx context.Context, from, to Hash) ([]string, error) {
	snapshotter, err := c.Snapshotter(ctx, DiscardObjects) // sees through assume-unchanged
	if err != nil {
		return nil, err
	}
	defer snapshotter.Close()
	names := func(args ...string) []string {
		output, failure := snapshotter.git(ctx, "", args...)
		err = errors.Join(err, failure)
		return records(output)
	}
	stagedAgainst := func(commit Hash) []string {
		return names("diff-index", "--cached", "--name-only", "-z", string(commit), "--")
	}
	names("update-index", "-q", "--ignore-submodules", "--refresh")
	unstaged, unlikeTarget := names("diff-files", "--name-only", "--ignore-submodules", "-z"), setOf(stagedAgainst(to))
	staged := slices.DeleteFunc(stagedAgainst(from), func(file string) bool { return !unlikeTarget[file] })
	return append(unstaged, staged...), err
}

// colliding returns the files that are one of the paths, or lie above or below one.
func colliding(files, paths []string) []string {
	exact, folders := setOf(paths), map[string]bool{}
	for _, name := range paths {
		for _, folder := range lineage(name) {
			folders[folder] = true
		}
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return !folders[file] && !slices.ContainsFunc(lineage(file), func(name string) bool { return exact[name] })
	})
}

// lineage returns the folders above a path, from the top, and then the path.
func lineage(name string) []string {
	if folder := path.Dir(name); folder != "." {
		return append(lineage(folder), name)
	}
	return []string{name}
}

// occupants returns the files on disk that must go for an entry to be written:
// one at its path or in place of a folder above it, or all in a folder at its path.
func (c Checkout) occupants(entry Entry) ([]string, error) {
	for _, name := range lineage(entry.Path) {
		switch info, err := os.Lstat(filepath.Join(c.Dir, filepath.FromSlash(name))); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err != nil:
			return nil, err
		case !info.IsDir():
			return []string{name}, nil
		}
	}
	if entry.Mode == Submodule { // its folder is left as it is
		return nil, nil
	}
	var files []string
	err := filepath.WalkDir(filepath.Join(c.Dir, filepath.FromSlash(entry.Path)), func(file string, found fs.DirEntry, err error) error {
		if err == nil && !found.IsDir() {
			file, err = filepath.Rel(c.Dir, file)
			files = append(files, filepath.ToSlash(file))
		}
		return err
	})
	return files, err
}
