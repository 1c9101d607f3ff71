//go:build unix

package git_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"flow/internal/git"
	"flow/internal/proc"
)

// TestQuietWatchAgreesWithSnapshot checks that a watch is quiet only while a snapshot would give the same tree.
// It uses the watch as verify does: a look after each edit, and a new watch whenever that is not quiet.
func TestQuietWatchAgreesWithSnapshot(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			w := newWatchedTree(t, seed)
			edits := slices.Concat(watchedEdits, harmlessEdits, harmlessEdits, harmlessEdits)
			w.random.Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })

			quiet, changed := 0, 0
			tree, watch := w.watch(nil)
			for _, edit := range edits {
				w.apply(edit)
				now := w.snapshot()
				if now != tree {
					changed++
				}
				if w.look(&watch, tree, now) {
					quiet++
				} else {
					tree, watch = w.watch(nil)
				}
			}
			t.Logf("of %d looks, %d were quiet and %d had a change to find", len(edits), quiet, changed)
			if quiet < len(edits)/5 || changed < len(edits)/5 {
				t.Error("too few of one kind to tell")
			}
		})
	}
}

// TestWatchSeesEditsSinceItsMoment makes each edit after the snapshot and before the watch,
// as a command that prepares the gates may.
func TestWatchSeesEditsSinceItsMoment(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			w := newWatchedTree(t, seed)
			for _, i := range w.random.Perm(len(watchedEdits)) {
				tree, watch := w.watch(&watchedEdits[i])
				w.look(&watch, tree, w.snapshot())
			}
		})
	}
}

// treeEdit is something that a gate might do. Each works once on a watchedTree, after any of the others.
type treeEdit struct {
	name string
	do   func(w *watchedTree) error
}

// watchedEdits can change the tree.
var watchedEdits = []treeEdit{
	{"write the same size", func(w *watchedTree) error { return w.write(w.anyFile()) }},
	{"write and restore the time", func(w *watchedTree) error {
		file := w.anyFile()
		return keepingTime(file, func() error { return w.write(file) })
	}},
	{"write through a hard link", func(w *watchedTree) error { return w.write(w.outside("hard-link")) }},
	{"write a tracked file in an ignored folder", func(w *watchedTree) error { return w.write(w.path("vendor/kept")) }},
	{"add a file beside ignored ones", func(w *watchedTree) error { return w.write(w.path("logs/" + w.newName())) }},
	{"add a file in new folders", func(w *watchedTree) error { return w.write(w.path("src/" + w.newName() + "/a/b")) }},
	{"add a file and restore the folder's time", func(w *watchedTree) error {
		return keepingTime(w.path("src"), func() error { return w.write(w.path("src/" + w.newName())) })
	}},
	{"remove a file and restore the folder's time", func(w *watchedTree) error {
		file := w.anyFile()
		return keepingTime(filepath.Dir(file), func() error { return os.Remove(file) })
	}},
	{"rename a file", func(w *watchedTree) error { return os.Rename(w.anyFile(), w.path(w.newName())) }},
	{"move a file into an ignored folder", func(w *watchedTree) error { return os.Rename(w.anyFile(), w.path("build/x")) }},
	{"rename a folder", func(w *watchedTree) error { return os.Rename(w.path("docs"), w.path(w.newName())) }},
	{"move an old folder out of an ignored one", func(w *watchedTree) error {
		return os.Rename(w.path("build/old"), w.path(w.newName()))
	}},
	{"make a file executable", func(w *watchedTree) error { return os.Chmod(w.anyFile(), 0o755) }},
	{"put a link in a file's place", func(w *watchedTree) error {
		file := w.anyFile()
		return errors.Join(os.Remove(file), os.Symlink(w.newName(), file))
	}},
	{"put a link in an ignored folder's place", func(w *watchedTree) error {
		return errors.Join(os.RemoveAll(w.path("cache")), os.Symlink("build", w.path("cache")))
	}},
	{"ignore by .gitignore", func(w *watchedTree) error { return appendRule(w.path(".gitignore"), "loose/0") }},
	{"ignore by info/exclude", func(w *watchedTree) error { return appendRule(w.shared("exclude"), "loose/1") }},
	{"ignore by the user's rules", func(w *watchedTree) error { return appendRule(w.personal("ignore"), "loose/2") }},
	{"remove info/exclude", func(w *watchedTree) error { return os.Remove(w.shared("exclude")) }},
	{"name another file of rules", func(w *watchedTree) error { return w.git("config", "core.excludesFile", "~/rules") }},
	{"ignore by that file", func(w *watchedTree) error { return appendRule(w.outside("rules"), "loose/3") }},
	{"convert line ends", func(w *watchedTree) error { return appendRule(w.shared("attributes"), "crlf text") }},
	{"disregard modes", func(w *watchedTree) error { return w.git("config", "core.fileMode", "false") }},
	{"track an ignored file", func(w *watchedTree) error { return w.git("add", "--force", "forced/a") }},
	{"untrack an ignored file", func(w *watchedTree) error { return w.git("rm", "--cached", "--force", "vendor/other") }},
	{"hide a file and write it", func(w *watchedTree) error {
		return errors.Join(w.git("update-index", "--assume-unchanged", "top"), w.write(w.path("top")))
	}},
}

// harmlessEdits leave the tree as it is, and should seldom cost a snapshot.
var harmlessEdits = []treeEdit{
	{"do nothing", func(*watchedTree) error { return nil }},
	{"read a file", func(w *watchedTree) error {
		_, err := os.ReadFile(w.anyFile())
		return err
	}},
	{"write in an ignored folder", func(w *watchedTree) error { return w.write(w.path("build/out")) }},
	{"add folders to an ignored one", func(w *watchedTree) error { return w.write(w.path("build/" + w.newName() + "/a")) }},
}

// watchedTree is a linked worktree, with a home of its own, that is edited at random.
type watchedTree struct {
	t        *testing.T
	random   *rand.Rand
	root     string
	env      proc.Env
	checkout git.Checkout
	history  []string
}

func newWatchedTree(t *testing.T, seed uint64) *watchedTree {
	root := t.TempDir()
	w := &watchedTree{t: t, random: rand.New(rand.NewPCG(seed, 0)), root: root}
	w.env = proc.Env{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1"}
	w.checkout = git.At(w.outside("tree"), w.env)

	w.must(w.gitIn(root, "init", "main"))
	w.must(w.gitIn(w.outside("main"), "-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "a"))
	w.must(w.gitIn(w.outside("main"), "worktree", "add", w.checkout.Dir))
	tracked := strings.Fields("top linked docs/a vendor/kept vendor/other src/0 src/1 src/2 src/3 src/deep/0 src/deep/1")
	untracked := strings.Fields("src/4 src/5 src/deep/2 loose/0 loose/1 loose/2 loose/3 loose/4")
	ignored := strings.Fields("build/old/a cache/a forced/a logs/a.log excluded/a")
	for _, name := range slices.Concat(tracked, untracked, ignored) {
		w.must(w.write(w.path(name)))
	}
	w.must(w.git(append([]string{"add"}, tracked...)...))
	w.must(os.Link(w.path("linked"), w.outside("hard-link")))
	w.must(os.WriteFile(w.path("crlf"), []byte("a\r\n"), 0o666))
	w.must(os.Chmod(w.path("loose/4"), 0o755))
	w.must(appendRule(w.path(".gitignore"), "build/\ncache/\nforced/\nvendor/\n*.log"))
	w.must(appendRule(w.shared("exclude"), "excluded/"))
	w.must(appendRule(w.outside("rules"), "loose/4"))
	return w
}

// watch takes a snapshot and starts to watch it, with an edit in between if one is given.
func (w *watchedTree) watch(between *treeEdit) (git.Hash, git.Watch) {
	moment := w.nextTick()
	tree := w.snapshot()
	w.history = append(w.history, "(snapshot)")
	if between != nil {
		w.apply(*between)
	}
	return tree, w.checkout.Watch(w.t.Context(), tree, moment)
}

// look reports whether the watch of a tree is quiet. It fails the test if that, or
// what the watch left for the next process, vouches for a tree that is not the one there now.
func (w *watchedTree) look(watch *git.Watch, tree, now git.Hash) bool {
	ctx := w.t.Context()
	quiet := watch.IsQuiet(ctx)
	if quiet {
		watch.Remember(ctx)
	}
	if now != tree && (quiet || w.checkout.Remembered(ctx, tree)) {
		w.t.Errorf("a changed tree is vouched for (quiet: %v) after:\n%s", quiet, strings.Join(w.history, "\n"))
	}
	return quiet
}

// nextTick returns a moment that is later than every edit so far. No watch is quiet about a file of its own tick.
func (w *watchedTree) nextTick() git.Moment {
	start := w.checkout.Now()
	if start == (git.Moment{}) {
		w.t.Fatal("the file system's clock cannot be read")
	}
	for {
		if now := w.checkout.Now(); now != start {
			return now
		}
		time.Sleep(time.Millisecond)
	}
}

func (w *watchedTree) snapshot() git.Hash {
	tree, err := w.checkout.Snapshot(w.t.Context(), git.KeepObjects)
	w.must(err)
	return tree
}

func (w *watchedTree) apply(edit treeEdit) {
	if err := edit.do(w); err != nil {
		w.t.Fatalf("%s: %v", edit.name, err)
	}
	w.history = append(w.history, edit.name)
}

func (w *watchedTree) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *watchedTree) path(name string) string     { return filepath.Join(w.checkout.Dir, name) }
func (w *watchedTree) outside(name string) string  { return filepath.Join(w.root, name) }
func (w *watchedTree) shared(name string) string   { return w.outside("main/.git/info/" + name) }
func (w *watchedTree) personal(name string) string { return w.outside(".config/git/" + name) }

// newName returns a random word, always of the same length.
func (w *watchedTree) newName() string { return fmt.Sprintf("n%08x", w.random.Uint32()) }

// anyFile returns one of the regular files under src, tracked or not.
func (w *watchedTree) anyFile() string {
	var files []string
	w.must(filepath.WalkDir(w.path("src"), func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, path)
		}
		return err
	}))
	return files[w.random.IntN(len(files))]
}

// write gives a file new content, always of the same size.
func (w *watchedTree) write(file string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(w.newName()), 0o666))
}

func (w *watchedTree) git(args ...string) error { return w.gitIn(w.checkout.Dir, args...) }

func (w *watchedTree) gitIn(dir string, args ...string) error {
	command := exec.CommandContext(w.t.Context(), "git", args...)
	command.Dir = dir
	command.Env = w.env
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args, err, output)
	}
	return nil
}

func appendRule(file, rule string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	rules, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(rules, rule)
	return errors.Join(err, rules.Close())
}

// keepingTime runs an edit and then sets a path's modification time back.
func keepingTime(path string, edit func() error) error {
	before, err := os.Stat(path)
	if err != nil {
		return err
	}
	return errors.Join(edit(), os.Chtimes(path, before.ModTime(), before.ModTime()))
}
