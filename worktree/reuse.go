package worktree

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
)

// Setup is what makes a checkout ready to run commands.
type Setup struct {
	Command string   // empty if there is none
	Scripts []string // the files that it runs
	Run     func() (changed []string, err error)

	// AddsFiles is true if the checkout may be given ignored files even without a command.
	AddsFiles bool
	// Resumed is true if the checkout was there before this command, so that somebody may have put files in it.
	Resumed bool
}

// stamp is what a checkout remembers of its last set-up. It is there only while the checkout is ready.
type stamp struct {
	Inputs  string   `json:"inputs"`
	Made    []string `json:"made,omitempty"`    // the untracked paths that it left in a scratch checkout
	Changed []string `json:"changed,omitempty"` // the files of the commit that it changed there

	// Prepared has a fingerprint for each ignored path that it left in a new worktree.
	Prepared map[string]string `json:"prepared,omitempty"`
	// Resumed is true if some of those paths may be somebody's own.
	Resumed bool `json:"resumed,omitempty"`
	// Layer is the fingerprint of the virtualenv in LayerDir, if there is one.
	Layer string `json:"layer,omitempty"`
}

const stampName = "flow-setup.json"

// readStamp returns an empty stamp if there is none, or only half of one.
func readStamp(ctx context.Context, checkout git.Checkout) (last stamp, file string, err error) {
	if file, err = checkout.PrivatePath(ctx, stampName); err != nil {
		return stamp{}, "", err
	}
	if content, err := os.ReadFile(file); err != nil || json.Unmarshal(content, &last) != nil {
		last = stamp{}
	}
	return last, file, nil
}

func (s stamp) write(file string) error {
	content, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o666)
}

// IsReady reports whether the checkout is there and SetUp got to its end in it.
func (w Worktree) IsReady(ctx context.Context) (bool, error) {
	if !w.Exists() {
		return false, nil
	}
	last, _, err := readStamp(ctx, w.checkout)
	return last.Inputs != "", err
}

// SetUp is the last step in making the checkout ready. It runs the set-up, unless
// that has succeeded there with the same inputs, and returns the files that it changed.
func (w Worktree) SetUp(ctx context.Context, setup Setup) (changed []string, err error) {
	last, file, err := readStamp(ctx, w.checkout)
	if err != nil {
		return nil, err
	}
	inputs, err := setup.inputs(ctx, w.checkout, git.Hash(git.Head))
	if err != nil || last.Inputs == inputs {
		return nil, err
	}
	if err := os.RemoveAll(file); err != nil {
		return nil, err
	}
	ended := w.NoteRun(ctx)
	changed, err = setup.Run()
	ended()
	if err != nil {
		return nil, err
	}
	done := stamp{Inputs: inputs, Resumed: setup.Resumed, Layer: layerFingerprint(w.checkout)}
	isNew := last.Inputs == "" // in any other, somebody may have added files
	if isNew && (setup.Command != "" || setup.AddsFiles) {
		ignored, err := w.checkout.IgnoredPaths(ctx)
		if err != nil {
			return nil, err
		}
		done.Prepared = fingerprints(w.checkout.Dir, ignored)
	}
	return changed, done.write(file)
}

// ForgetSetup makes the next Switch delete what the set-up made, and run it again.
func (s Scratch) ForgetSetup(ctx context.Context) error {
	if !s.worktree.Exists() || s.Checkout().IsCutOff() {
		return nil
	}
	_, file, err := readStamp(ctx, s.Checkout())
	if err != nil {
		return err
	}
	return os.RemoveAll(file)
}

// Switch gives the checkout the files of commit. It keeps what the set-up made,
// and runs that again only if its inputs or the included files differ. Anything
// else goes, since a program built from other code would answer for this one.
// It returns the files that the set-up changed when it last ran.
func (s Scratch) Switch(ctx context.Context, commit git.Hash, setup Setup) (changed []string, err error) {
	checkout := s.Checkout()
	last, file, err := readStamp(ctx, checkout)
	if err != nil {
		return nil, err
	}
	startOver := func() error { // for files that will not give way
		last = stamp{}
		if err := errors.Join(ctx.Err(), os.RemoveAll(file)); err != nil {
			return err
		}
		return s.renew(ctx, commit)
	}
	if s.show(ctx, commit) != nil {
		if err := startOver(); err != nil {
			return nil, err
		}
	}
	inputs, err := setup.inputs(ctx, checkout, commit)
	if err != nil {
		return nil, err
	}
	included, err := FindIncluded(ctx, s.worktree.main, s.root)
	if err != nil {
		return nil, err
	}
	if inputs += included.fingerprint(); last.Inputs != inputs {
		last = stamp{}
		if err := os.RemoveAll(file); err != nil {
			return nil, err
		}
	}
	if s.sweep(ctx, last.Made) != nil {
		if err := startOver(); err != nil {
			return nil, err
		}
	}
	if last.Inputs == inputs {
		return last.Changed, nil
	}

	changed, err = setup.Run()
	if err != nil {
		return nil, err
	}
	made, err := listWithin(ctx, checkout, git.Checkout.Untracked)
	if err != nil {
		return nil, err
	}
	return changed, stamp{Inputs: inputs, Made: made, Changed: changed}.write(file)
}

// sweep deletes the untracked paths, other than those kept and the folders above and below them.
// It leaves Cargo's cache, of which Cargo itself rebuilds what is out of date.
func (s Scratch) sweep(ctx context.Context, kept []string) error {
	untracked, err := listWithin(ctx, s.Checkout(), git.Checkout.Untracked)
	if err != nil {
		return err
	}
	holds := func(outer, inner string) bool {
		return outer == inner || strings.HasSuffix(outer, "/") && strings.HasPrefix(inner, outer)
	}
	for _, name := range untracked {
		if slices.ContainsFunc(kept, func(keep string) bool { return holds(keep, name) || holds(name, keep) }) {
			continue
		}
		doomed := []string{filepath.Join(s.Checkout().Dir, filepath.FromSlash(name))}
		if isCargoTarget(doomed[0]) {
			doomed = slices.Collect(filesBeyondCaches(doomed[0]))
		}
		for _, file := range doomed {
			if err := removeWithin(s.Checkout().Dir, file); err != nil {
				return err
			}
		}
	}
	return nil
}

// inputs hashes the command with the files that decide what it installs.
func (s Setup) inputs(ctx context.Context, checkout git.Checkout, commit git.Hash) (string, error) {
	files, err := checkout.Files(ctx, commit)
	hash := sha256.New()
	fmt.Fprintf(hash, "%q\n", s.Command)
	for _, file := range files {
		if file.Mode == git.Submodule || ListsDependencies(file.Path) || slices.Contains(s.Scripts, file.Path) {
			fmt.Fprintf(hash, "%s %q\n", file.Hash, file.Path)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// dependencyFiles are lockfiles, and the manifests that stand in for them in projects that have none.
var dependencyFiles = strings.Fields(`*.lock *.lockb *.lockfile *-lock.json *-lock.yaml *.lock.json npm-shrinkwrap.json Package.resolved
	go.mod go.sum go.work package.json *requirements*.txt constraints*.txt pyproject.toml setup.py setup.cfg Pipfile environment.yml
	Cargo.toml Gemfile *.gemspec composer.json pom.xml *.gradle *.gradle.kts *.csproj mix.exs pubspec.yaml`)

// ListsDependencies reports whether a file decides what a set-up installs.
func ListsDependencies(file string) bool {
	return path.Base(path.Dir(file)) == "requirements" || slices.ContainsFunc(dependencyFiles, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file))
		return matched
	})
}
