package worktree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/text"
)

const includeFile = ".worktreeinclude"

// Included is the files of the main checkout that git ignores and .worktreeinclude lists.
type Included struct {
	main  git.Checkout
	root  string // of the worktrees
	paths []string
}

// HasIncludeFile reports whether a main checkout lists any files to include.
func HasIncludeFile(mainDir string) bool { return exists(filepath.Join(mainDir, includeFile)) }

// FindIncluded leaves out flow's own folder, nested repositories and the worktrees under root.
func FindIncluded(ctx context.Context, main git.Checkout, root string) (Included, error) {
	file := filepath.Join(main.Dir, includeFile)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Included{}, nil
	} else if err != nil {
		return Included{}, err
	}
	patterns, err := text.Decode(content)
	if err != nil {
		return Included{}, fmt.Errorf("%s: %w", file, err)
	}
	listed, err := main.UntrackedMatching(ctx, patterns)
	if err != nil {
		return Included{}, err
	}
	trees, _ := filepath.Rel(main.Dir, root) // fails only for a root that is outside anyway
	paths, err := main.Ignored(ctx, slices.DeleteFunc(listed, func(name string) bool {
		return strings.HasSuffix(name, "/") || strings.HasPrefix(name, ".flow/") || strings.HasPrefix(name, filepath.ToSlash(trees)+"/")
	}))
	return Included{main: main, root: root, paths: paths}, err
}

// fingerprint changes when one of the files does. It does not read them, since they may be a whole node_modules.
func (in Included) fingerprint() string {
	hash := sha256.New()
	for _, name := range in.paths {
		if info, err := os.Lstat(filepath.Join(in.main.Dir, name)); err == nil {
			fmt.Fprintf(hash, "%q %s %d %d\n", name, info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Skipped is the included files that a checkout could not take.
type Skipped struct {
	Unignored  []string // they would be part of its diff
	Obstructed []string // one of their folders is something else there
}

// CopyTo gives a checkout the files that it lacks. Each appears whole or not at all.
func (in Included) CopyTo(ctx context.Context, checkout git.Checkout) (skipped Skipped, err error) {
	if len(in.paths) == 0 {
		return skipped, nil
	}
	index, err := checkout.Index(ctx)
	if err != nil {
		return skipped, err
	}
	tracked := map[string]bool{}
	for _, entry := range index {
		tracked[entry.Path] = true
	}
	var missing []string
	for _, name := range in.paths {
		if isObstructed(checkout.Dir, name, tracked) {
			skipped.Obstructed = append(skipped.Obstructed, name)
		} else if !tracked[name] && !exists(filepath.Join(checkout.Dir, name)) {
			missing = append(missing, name)
		}
	}
	ignored, err := checkout.Ignored(ctx, missing)
	if err != nil {
		return skipped, err
	}
	for _, name := range missing {
		if len(ignored) == 0 || ignored[0] != name { // git answers in the order asked
			skipped.Unignored = append(skipped.Unignored, name)
			continue
		}
		ignored = ignored[1:]
		if err := errors.Join(ctx.Err(), in.copy(name, checkout.Dir)); err != nil {
			return skipped, fmt.Errorf("copy %s: %w", name, err)
		}
	}
	return skipped, nil
}

func isObstructed(dir, name string, tracked map[string]bool) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(dir, folder)); tracked[folder] || err == nil && !info.IsDir() {
			return true
		}
	}
	return false
}

func (in Included) copy(name, dir string) error {
	from, to := filepath.Join(in.main.Dir, name), filepath.Join(dir, name)
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := in.makeFolder(path.Dir(name), dir); err != nil {
		return err
	}
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(in.retarget(name, target), to)
	}
	// Beside the checkout, a draft is on the same file system, and in no diff if flow is killed.
	draft := filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+".partial")
	defer func() { _ = os.Remove(draft) }()
	if err := copyFile(from, draft, info.Mode().Perm()); err != nil {
		return err
	}
	return os.Rename(draft, to)
}

// retarget makes a link that leads into the main checkout relative, so that it
// leads to the same path of any checkout. Gates would otherwise run the main checkout's code.
func (in Included) retarget(name, target string) string {
	folder, destination := filepath.Dir(filepath.FromSlash(name)), target
	if !filepath.IsAbs(target) {
		if filepath.IsLocal(filepath.Join(folder, target)) {
			return target
		}
		destination = filepath.Join(in.main.Dir, folder, target)
	}
	inside, ok := pathWithin(in.main.Dir, filepath.Clean(destination))
	if !ok {
		return target
	}
	for _, shared := range []string{filepath.Join(in.main.Dir, ".git"), in.root} {
		if own, ok := pathWithin(in.main.Dir, shared); ok && strings.HasPrefix(filepath.ToSlash(inside)+"/", filepath.ToSlash(own)+"/") {
			return destination // no checkout has its own
		}
	}
	relative, _ := filepath.Rel(folder, inside) // both are local
	return relative
}

// pathWithin returns a path from the point at which it enters dir, through whatever links.
func pathWithin(dir, path string) (string, bool) {
	if parent := filepath.Dir(path); parent != path {
		if inside, ok := pathWithin(dir, parent); ok {
			return filepath.Join(inside, filepath.Base(path)), true
		}
	}
	inside, err := filepath.Rel(git.Physical(dir), git.Physical(path))
	return inside, err == nil && filepath.IsLocal(inside)
}

// makeFolder keeps a private folder private.
func (in Included) makeFolder(name, dir string) error {
	if exists(filepath.Join(dir, name)) {
		return nil
	}
	info, err := os.Stat(filepath.Join(in.main.Dir, name))
	if err != nil {
		return err
	}
	if err := in.makeFolder(path.Dir(name), dir); err != nil {
		return err
	}
	return os.Mkdir(filepath.Join(dir, name), info.Mode().Perm()|0o700)
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	_ = os.Remove(to) // left by a kill
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Chmod(mode), target.Close())
}
