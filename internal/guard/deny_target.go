package guard

import (
	"context"
	"os"
	"path"
	"path/filepath"

	"flow/internal/git"
	"flow/internal/guard/shell"
	"flow/internal/project"
	"flow/internal/text"
)

// target is a file that a call uses, and where that lies.
type target struct {
	project.Location
	use   shell.Use
	walk  *shell.Walk
	named string // the full path as it was given
	real  string // and with its links followed
}

func (t *trial) locate(access shell.Access) target {
	found := target{use: access.Use, walk: access.Walk, named: filepath.Clean(access.Path), real: resolve(access.Path, access.Use != shell.Delete)}
	if access.Use == shell.Read && len(t.settings.Secrets) == 0 {
		return found // no guard will ask where it is
	}
	if found.isFolder() {
		found.Location = t.placeOf(found.real)
	} else if found.Location = t.placeOf(filepath.Dir(found.real)); found.Checkout != "" {
		found.Path = path.Join(found.Path, filepath.Base(found.real))
	}
	return found
}

// placeOf spares a log being replayed for each of a folder's files.
func (t *trial) placeOf(dir string) project.Location {
	if dir == t.Dir {
		return t.here
	}
	place, seen := t.places[dir]
	if !seen {
		place = t.project.LocationOf(dir)
		t.places[dir] = place
	}
	return place
}

func (f target) isFolder() bool {
	info, err := os.Lstat(f.real)
	return err == nil && info.IsDir()
}

// changes reports whether the call writes at or under a path, or removes it with a folder above it.
func (f target) changes(path string) bool {
	if f.use == shell.Read {
		return false
	}
	if f.use == shell.Delete && isUnder(path, f.real) {
		_, err := os.Lstat(path)
		return err == nil || path == f.real
	}
	return isUnder(f.real, path) || isUnder(f.named, path)
}

// isEdit reports whether the call changes the project's own files.
func (f target) isEdit() bool { return f.use != shell.Read && f.Checkout != "" && isProjects(f.Path) }

func (f target) String() string {
	if f.Checkout == "" || f.Path == "." {
		return text.Line(f.real)
	}
	return text.Line(f.Path)
}

// editedFiles returns the files that an edit changes, from the checkout's root, as far as they can be told.
func (t *trial) editedFiles(ctx context.Context, f target) (files []string) {
	switch {
	case !f.isEdit() || f.use == shell.MakeFolder || !shell.IsKnown(f.Path):
		return nil
	case !f.isFolder():
		return []string{f.Path}
	case f.use != shell.Delete:
		return nil
	}
	for _, file := range t.trackedIn(ctx, f.Checkout) {
		if f.Path == "." || isUnder(file, f.Path) {
			files = append(files, file)
		}
	}
	return files
}

func (t *trial) trackedIn(ctx context.Context, checkout string) []string {
	if _, seen := t.tracked[checkout]; !seen {
		entries, err := t.project.Main.At(checkout).Index(ctx)
		if err != nil {
			t.taskGuardsDown(err)
		}
		files := make([]string, len(entries))
		for i, entry := range entries {
			files[i] = entry.Path
		}
		t.tracked[checkout] = files
	}
	return t.tracked[checkout]
}

// checkoutAt returns the checkout that holds a path, or nil if it is none of this repository's.
func (t *trial) checkoutAt(ctx context.Context, path string) *git.Repo {
	repo, err := git.Open(ctx, nearestFolder(resolve(path, true)), t.hook.World.Env)
	if err != nil || repo.CommonDir != t.project.Main.CommonDir {
		return nil
	}
	return repo
}

func (t *trial) home() string { return t.hook.World.Env.Get("HOME") }
