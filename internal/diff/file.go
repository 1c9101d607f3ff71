package diff

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/git"
	"flow/internal/project"
	"flow/ledger"
)

// Status is what happened to a file.
type Status string

// The statuses. A renamed file may have been edited too.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
	Renamed  Status = "renamed"
)

// File is one changed file.
type File struct {
	Path    string   `json:"path"`
	OldPath string   `json:"old_path,omitempty"` // of a renamed one
	Status  Status   `json:"status"`
	OldMode git.Mode `json:"old_mode,omitempty"`
	Mode    git.Mode `json:"mode,omitempty"`
	Added   int      `json:"added"`
	Deleted int      `json:"deleted"`
	Binary  bool     `json:"binary,omitempty"` // or too large to compare
	Test    bool     `json:"test,omitempty"`   // the change is to tests, or to their helpers, data or settings
	Patch   string   `json:"patch,omitempty"`  // hunks in the unified format, less any secrets

	Versions hygiene.File `json:"-"` // both sides, as they are
}

func describe(ctx context.Context, p *project.Project, repo git.Checkout, owner *ledger.Task, changes git.Changes) ([]File, error) {
	blobs, err := repo.Blobs(ctx, changes.Sides(), hygiene.MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("read the changed files: %w", err)
	}
	versions := ForHygiene(changes, blobs)
	tests := pathsOfTests(versions, p.Config.TestFiles)
	patches, err := patchesOf(ctx, repo, changes)
	if err != nil {
		return nil, fmt.Errorf("read the diff: %w", err)
	}
	redactor := p.Redactor(owner.Worktree)
	files := make([]File, len(changes))
	for i, change := range changes {
		file := fileOf(change, patches[i])
		file.Test = tests[file.Path] || tests[file.OldPath]
		file.Versions = versions[i]
		file.Patch = redactPatch(redactor, file.Patch, file.Versions)
		files[i] = file
	}
	return files, nil
}

// patchesOf takes a file that is too large to compare for binary.
func patchesOf(ctx context.Context, repo git.Checkout, changes git.Changes) ([]git.Patch, error) {
	patches, err := repo.Patches(ctx, changes, math.MaxInt)
	large, isLarge := errors.AsType[*git.TooLargeError](err)
	if !isLarge {
		return patches, err
	}
	at := slices.IndexFunc(changes, func(change git.Change) bool { return slices.Contains(git.Changes{change}.Paths(), large.Path) })
	patches, err = patchesOf(ctx, repo, slices.Delete(slices.Clone(changes), at, at+1))
	if err != nil {
		return nil, err
	}
	return slices.Insert(patches, at, git.Patch{Binary: true}), nil
}

func fileOf(change git.Change, patch git.Patch) File {
	file := File{Status: Modified, Binary: patch.Binary, Patch: patch.Hunks + submoduleHunk(change)}
	if change.Before != nil {
		file.Path, file.OldMode = change.Before.Path, change.Before.Mode
	}
	switch {
	case change.After == nil:
		file.Status = Deleted
	case change.Before == nil:
		file.Status = Added
	case change.Before.Path != change.After.Path:
		file.Status, file.OldPath = Renamed, change.Before.Path
	}
	if change.After != nil {
		file.Path, file.Mode = change.After.Path, change.After.Mode
	}
	for line := range strings.Lines(file.Patch) {
		switch line[0] {
		case '+':
			file.Added++
		case '-':
			file.Deleted++
		}
	}
	return file
}

// submoduleHunk shows the commits of a submodule as git does. It is empty for a file.
func submoduleHunk(change git.Change) string {
	side := func(sign string, entry *git.Entry) (span, line string) {
		if entry == nil || entry.Mode != git.Submodule {
			return sign + "0,0", ""
		}
		return sign + "1", fmt.Sprintf("%sSubproject commit %s\n", sign, entry.Hash)
	}
	oldSpan, oldLine := side("-", change.Before)
	newSpan, newLine := side("+", change.After)
	if oldLine+newLine == "" {
		return ""
	}
	return fmt.Sprintf("@@ %s %s @@\n%s%s", oldSpan, newSpan, oldLine, newLine)
}

// pathsOfTests returns the files in which the change is to tests, by the reading that the verdict has.
func pathsOfTests(files []hygiene.File, globs []string) map[string]bool {
	edits, shared := hygiene.TestEdits(hygiene.Diff{Files: files}, &hygiene.Task{}, hygiene.TestPaths{Globs: globs})
	paths := map[string]bool{}
	for _, edit := range edits {
		paths[edit.Path()] = true
	}
	for _, path := range shared {
		paths[path] = true
	}
	return paths
}

// ForHygiene returns changed files in the form that package hygiene reads.
func ForHygiene(changes git.Changes, blobs map[git.Hash]git.Blob) []hygiene.File {
	var files []hygiene.File
	for _, file := range changes {
		files = append(files, hygiene.File{Before: VersionOf(file.Before, blobs), After: VersionOf(file.After, blobs)})
	}
	return files
}

// VersionOf is ForHygiene for one side of one file, which may be nil.
func VersionOf(entry *git.Entry, blobs map[git.Hash]git.Blob) *hygiene.Version {
	if entry == nil {
		return nil
	}
	blob := blobs[entry.Hash]
	version := &hygiene.Version{Path: entry.Path, Content: blob.Content, Size: blob.Size}
	switch entry.Mode {
	case git.Symlink:
		version.Kind = hygiene.Symlink
	case git.Submodule:
		version.Kind = hygiene.Submodule
	}
	return version
}
