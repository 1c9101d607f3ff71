package verify

import (
	"context"
	"fmt"
	"path"
	"slices"

	"flow/hygiene"
	"flow/internal/canary"
	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/testrun"
)

// sourceTree is a tree whose files are to be broken on purpose.
type sourceTree struct {
	project *project.Project
	hash    git.Hash
	entries []git.Entry // its regular files, once they are listed
	tree    canary.Tree
	scripts []string // that the config calls; nil until they are needed
}

func (s *sourceTree) list(ctx context.Context) error {
	entries, err := s.project.Main.Files(ctx, s.hash)
	if err != nil {
		return fmt.Errorf("list the files: %w", err)
	}
	s.entries = slices.DeleteFunc(entries, func(entry git.Entry) bool { return entry.Mode == git.Symlink || entry.Mode == git.Submodule })
	for _, entry := range s.entries {
		s.tree = append(s.tree, entry.Path)
	}
	slices.Sort(s.tree)
	return nil
}

// isSurelyLoaded reports whether it is plain that one of some gates takes a unit from the checkout that it runs in.
func (s *sourceTree) isSurelyLoaded(unit canary.Unit, gates []config.Gate) bool {
	return slices.ContainsFunc(gates, func(configured config.Gate) bool {
		command := canary.Command{Line: configured.Run, Dir: configured.Dir, PythonPath: s.project.Config.Env["PYTHONPATH"]}
		return command.SurelyLoadsHere(unit)
	})
}

// isSource leaves out the scripts that the gates and the set-up call, since those are always the checkout's own.
func (s *sourceTree) isSource(file string) bool {
	return canary.IsSource(file) && !slices.Contains(s.calledScripts(), file)
}

func (s *sourceTree) calledScripts() []string {
	if s.scripts == nil {
		settings := s.project.Config
		s.scripts = append([]string{}, testrun.Scripts(settings.Worktrees.Setup)...)
		for _, configured := range settings.Gates {
			for _, script := range testrun.Scripts(configured.Run) {
				s.scripts = append(s.scripts, path.Join(configured.Dir, script))
			}
		}
	}
	return s.scripts
}

// importersOf returns the tests that import a unit.
func (s *sourceTree) importersOf(ctx context.Context, unit canary.Unit) ([]string, error) {
	entries, blobs, err := s.read(ctx, func(file string) bool { return unit.IsTestedBy(file) || file == unit.Manifest() })
	if err != nil {
		return nil, err
	}
	var manifest []byte
	if at := slices.IndexFunc(entries, func(entry git.Entry) bool { return entry.Path == unit.Manifest() }); at >= 0 {
		manifest = blobs[entries[at].Hash].Content
	}
	imports := s.tree.Importer(unit, manifest)
	var importers []string
	for _, entry := range entries {
		if entry.Path != unit.Manifest() && imports(blobs[entry.Hash].Content) {
			importers = append(importers, entry.Path)
		}
	}
	return importers, nil
}

// entriesOf returns a copy of the entries of the wanted files.
func (s *sourceTree) entriesOf(wanted func(file string) bool) []git.Entry {
	return slices.DeleteFunc(slices.Clone(s.entries), func(entry git.Entry) bool { return !wanted(entry.Path) })
}

func (s *sourceTree) read(ctx context.Context, wanted func(file string) bool) ([]git.Entry, map[git.Hash]git.Blob, error) {
	entries := s.entriesOf(wanted)
	blobs, err := s.project.Main.Blobs(ctx, entries, hygiene.MaxFileSize)
	if err != nil {
		return nil, nil, fmt.Errorf("read the source: %w", err)
	}
	return entries, blobs, nil
}

// breakFiles returns the tree with some files broken.
func (s *sourceTree) breakFiles(ctx context.Context, wanted func(file string) bool) (git.Hash, error) {
	return s.rewrite(ctx, s.entriesOf(wanted), canary.Break)
}

// rewrite returns the tree with the content of some of its files edited.
func (s *sourceTree) rewrite(ctx context.Context, entries []git.Entry, edit func(file string, content []byte) []byte) (git.Hash, error) {
	if len(entries) == 0 {
		return s.hash, nil
	}
	main := s.project.Main
	blobs, err := main.Blobs(ctx, entries, hygiene.MaxFileSize)
	if err != nil {
		return "", fmt.Errorf("read the source: %w", err)
	}
	contents := make([][]byte, len(entries))
	for i, entry := range entries {
		contents[i] = edit(entry.Path, blobs[entry.Hash].Content)
	}
	hashes, err := main.StoreAll(ctx, contents)
	if err != nil {
		return "", fmt.Errorf("store the edited files: %w", err)
	}
	for i := range entries {
		entries[i].Hash = hashes[i]
	}
	tree, err := main.Amend(ctx, s.hash, nil, entries)
	if err != nil {
		return "", fmt.Errorf("make a tree with the edited files: %w", err)
	}
	return tree, nil
}
