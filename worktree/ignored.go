package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
)

// Drift is how a worktree differs from a clean checkout of its files that was just set up.
type Drift struct {
	Ignored     []string // the ignored paths that are no caches, and not as the set-up left them
	SetupInputs bool     // the set-up ran with another command, script, lockfile or submodule commit, or its virtualenv has changed
}

// Drift compares the worktree with what its set-up left. tree holds its files, and ignored lists its ignored paths.
func (w Worktree) Drift(ctx context.Context, setup Setup, tree git.Hash, ignored []string) (Drift, error) {
	last, _, err := readStamp(ctx, w.checkout)
	if err != nil {
		return Drift{}, err
	}
	var drift Drift
	for _, name := range ignored {
		if !isAsPrepared(filepath.Join(w.checkout.Dir, name), last.Prepared[name]) {
			drift.Ignored = append(drift.Ignored, name)
		}
	}
	if setup.Command == "" && len(last.Prepared) == 0 {
		return drift, nil
	}
	inputs, err := setup.inputs(ctx, w.checkout, tree)
	drift.SetupInputs = inputs != last.Inputs || last.Layer != layerFingerprint(w.checkout)
	return drift, err
}

// LayerDir returns the place for a checkout's own virtualenv, or "". It goes with the checkout, and no commit can write there.
func LayerDir(checkout git.Checkout) string { return checkout.OwnPath("flow-venv") }

func layerFingerprint(checkout git.Checkout) string {
	if dir := LayerDir(checkout); exists(dir) {
		return fingerprint(dir)
	}
	return ""
}

// isAsPrepared reports whether a path has a fingerprint. Without one, it must hold only caches.
func isAsPrepared(path, prepared string) bool {
	if prepared != "" {
		return fingerprint(path) == prepared
	}
	for range filesBeyondCaches(path) {
		return false
	}
	return true
}

func fingerprints(dir string, names []string) map[string]string {
	all := map[string]string{}
	for _, name := range names {
		all[name] = fingerprint(filepath.Join(dir, name))
	}
	return all
}

// fingerprint changes when a file at or under a path does. It reads none, since they may be a whole node_modules.
func fingerprint(path string) string {
	hash := sha256.New()
	for file := range filesBeyondCaches(path) {
		if info, err := os.Lstat(file); err == nil {
			fmt.Fprintf(hash, "%q %s %d %d\n", strings.TrimPrefix(file, path), info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// filesBeyondCaches yields the files at or under a path, and any folder that cannot be read. It follows no link.
func filesBeyondCaches(top string) iter.Seq[string] {
	return func(yield func(string) bool) {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // it returns no error of its own
			isFolder := err == nil && entry.IsDir()
			switch cache := isCache(path); {
			case cache && isFolder:
				return fs.SkipDir
			case cache, isFolder, yield(path):
				return nil
			}
			return fs.SkipAll
		})
	}
}

// isCache reports whether no result can rest on a file or a folder: its tool checks it against
// the source before it uses it, or only an editor or flow reads it.
func isCache(path string) bool {
	name, parent := filepath.Base(path), filepath.Dir(path)
	switch name {
	case "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".eslintcache", ".gradle",
		".DS_Store", ".flow-task":
		return true
	case ".cache", ".vite", ".vite-temp":
		return filepath.Base(parent) == "node_modules"
	case "CACHEDIR.TAG", ".rustc_info.json", ".gitignore":
		return filepath.Base(parent) == "target"
	case ".fingerprint", "deps", "build", "incremental":
		return isCargoProfile(parent)
	}
	isCargoFile := strings.HasPrefix(name, ".cargo-") || slices.Contains([]string{".d", ".rlib"}, filepath.Ext(name))
	return isCargoFile && isCargoProfile(parent) || isEditorFolder(path)
}

// isEditorFolder recognises an editor's settings. No result rests on them, but a person may have written them.
func isEditorFolder(path string) bool { return matchesAny(".idea .vscode", filepath.Base(path)) }

// isCargoProfile recognises a folder such as target/debug. The programs in it are no cache: anything can run them.
func isCargoProfile(dir string) bool { return exists(filepath.Join(dir, ".fingerprint")) }

func isCargoTarget(dir string) bool {
	hasMark := exists(filepath.Join(dir, "CACHEDIR.TAG")) || exists(filepath.Join(dir, ".rustc_info.json"))
	return filepath.Base(dir) == "target" && hasMark
}
