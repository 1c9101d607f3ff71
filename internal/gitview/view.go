// Package gitview gives a confined program a git folder of its own, which is shown in place of the repository's.
//
// git cannot work in a read-only folder: it locks a file beside the config even to finish a rebase. A writable one
// would open every branch, and a mount on a single file is lost when that file is replaced from outside. So a view
// has a copy of the refs, shares the objects, and passes on the moves of one branch alone. Commits that are left
// anywhere else in the copy are kept when the view closes.
package gitview

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"flow/internal/confine"
	"flow/internal/git"
	"flow/internal/lock"
	"flow/internal/problem"
)

// The entries of a view's folder. The program sees only what the rules show of the first three.
const (
	gitFolder    = "git"
	hooksFolder  = "hooks"
	pinnedFolder = "pinned" // the branches that are shown read-only
	givenFile    = "given"  // the refs as they were copied
	agreedFile   = "agreed" // holds View.agreed, for Recover
	openLock     = "open"   // held until the view is closed, or its process dies
)

// extraConfig keeps git from deleting objects, since a view lacks some of the refs that need them.
// It also has a fetch store loose objects, since the packs are read-only.
const extraConfig = `
[extensions]
	preciousObjects = true
[gc]
	auto = 0
[maintenance]
	auto = false
[fetch]
	unpackLimit = 2000000000
`

// leftOut are the refs that a view does not have. flow's own hold the ledger, with the held-back checks.
var leftOut = []string{"refs/flow/", "refs/stash", "refs/bisect/", "refs/worktree/", "refs/rewritten/"}

// closedRefs are the folders of refs that are read-only, so that an attempt on them fails rather than being dropped.
var closedRefs = []string{"refs/replace", "refs/flow"}

// own are the entries of the repository's git folder that a view does not share.
var own = []string{"config", "HEAD", packedRefs, "refs", "logs", "rr-cache", "flow"}

// Plan says what a view is for.
type Plan struct {
	Dir      string // a new folder for the view
	Checkout string // the linked worktree in which the program works
	Branch   git.Branch
	Base     git.Branch

	TaskPrefix string                           // begins the name of every task's branch
	Warnf      func(format string, args ...any) // is told where commits were kept

	// Scratchpad gives the program copies of the config and the hooks, which it may change to no effect.
	// A project's set-up often installs hooks, and would fail on read-only ones.
	Scratchpad bool
}

// View is one program's git folder.
type View struct {
	Rules []confine.Rule // that show it, and protect the settings that git obeys outside

	plan Plan
	main *git.Repo
	root *os.Root // of the git folder, which the program can fill with links

	unlock func()

	mutex  sync.Mutex
	agreed git.Hash // the branch's tip when both sides last had the same
	failed git.Hash // a tip that could not be passed on
	passed int      // entries of the branch's reflog
}

// Check returns why a repository can have no view, or nil.
func Check(main *git.Repo) error {
	if _, err := os.Stat(filepath.Join(main.CommonDir, "reftable")); err == nil {
		return problem.CannotRun.Errorf("the repository keeps its refs in a reftable").
			WithHint("To have them in files: git refs migrate --ref-format=files")
	}
	if os.Geteuid() == 0 && !main.IsOwn() { // root has no power over another user's files inside
		return problem.CannotRun.Errorf("flow runs as root in another user's repository").WithHint("Run it as that user.")
	}
	return nil
}

// Open makes a view. The caller closes it.
func Open(ctx context.Context, main *git.Repo, plan Plan) (*View, error) {
	unlock, err := lock.At(plan.Dir).Acquire(ctx, openLock)
	if err != nil {
		return nil, fmt.Errorf("make a view of the git folder: %w", err)
	}
	v := &View{plan: plan, main: main, unlock: unlock}
	if err := v.fill(ctx); err != nil {
		defer v.release()
		return nil, fmt.Errorf("make a view of the git folder: %w", errors.Join(err, os.RemoveAll(plan.Dir)))
	}
	return v, nil
}

func (v *View) fill(ctx context.Context) (err error) {
	if err := os.MkdirAll(v.private(""), 0o700); err != nil { // the config may hold credentials
		return err
	}
	if v.root, err = os.OpenRoot(v.private("")); err != nil {
		return err
	}
	v.show("", confine.Writable)
	v.Rules = append(v.Rules, confine.Children(v.main.CommonDir, func(name string) bool {
		return !slices.Contains(own, name) && !strings.HasSuffix(name, ".lock")
	})...)
	if err := v.copyRefs(ctx); err != nil {
		return err
	}
	settings, err := v.main.At(v.plan.Checkout).Settings(ctx)
	if err != nil {
		return err
	}
	v.protectSettings(settings)
	return errors.Join(v.copyConfig(), v.protectHooks(ctx), v.shareObjects(settings), v.openCheckout())
}

func (v *View) private(name string) string { return filepath.Join(v.plan.Dir, gitFolder, name) }

func (v *View) shared(name string) string { return filepath.Join(v.main.CommonDir, name) }

// show puts an entry of the view in place of the repository's.
func (v *View) show(name string, access confine.Access) {
	v.Rules = append(v.Rules, confine.Rule{Path: v.shared(name), From: v.private(name), Access: access})
}

// Put adds a read-only file to the view, before the program starts.
func (v *View) Put(name, content string) error {
	v.show(name, confine.ReadOnly)
	return v.write(name, content)
}

// write replaces a file of the view in one step.
func (v *View) write(name, content string) error {
	if err := v.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	const draft = "flow-draft"
	if err := v.root.WriteFile(draft, []byte(content), 0o666); err != nil {
		return err
	}
	return v.root.Rename(draft, name)
}

func (v *View) copyRefs(ctx context.Context) error {
	refs, err := v.main.RefsUnder(ctx, "refs")
	if err != nil {
		return err
	}
	var packed strings.Builder
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		if !slices.ContainsFunc(leftOut, func(prefix string) bool { return strings.HasPrefix(string(ref), prefix) }) {
			fmt.Fprintln(&packed, refs[ref], ref)
		}
	}
	failure := errors.Join(
		v.write(packedRefs, packed.String()),
		os.WriteFile(filepath.Join(v.plan.Dir, givenFile), []byte(packed.String()), 0o666),
		v.pin(v.plan.Base.Ref(), refs[v.plan.Base.Ref()]),
	)
	for _, folder := range closedRefs {
		failure = errors.Join(failure, v.root.MkdirAll(folder, 0o777))
		v.show(folder, confine.ReadOnly)
	}
	branch := v.plan.Branch.Ref()
	if refs[branch] == "" {
		return failure
	}
	for _, dir := range v.main.LinkedDirs() { // the other tasks that are under way
		if other := git.Ref(path.Join(path.Dir(string(branch)), filepath.Base(dir))); other != branch {
			failure = errors.Join(failure, v.pin(other, refs[other]))
		}
	}
	return errors.Join(failure, v.write(string(branch), string(refs[branch])+"\n"), v.write(logOf(branch), ""), v.agree(refs[branch]))
}

// pin shows a branch read-only, if it exists, so that an attempt on it fails. In the view's own folder it is an empty file.
func (v *View) pin(branch git.Ref, tip git.Hash) error {
	if tip == "" {
		return nil
	}
	file := v.pinned(branch)
	v.Rules = append(v.Rules, confine.Rule{Path: v.shared(string(branch)), From: file})
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(file, []byte(tip+"\n"), 0o666), v.write(string(branch), ""))
}

func (v *View) pinned(branch git.Ref) string {
	return filepath.Join(v.plan.Dir, pinnedFolder, string(branch))
}

func (v *View) copyConfig() error {
	config, configErr := os.ReadFile(v.shared("config"))
	head, headErr := os.ReadFile(v.shared("HEAD"))
	if err := errors.Join(configErr, headErr, v.Put("HEAD", string(head))); err != nil {
		return err
	}
	if v.plan.Scratchpad {
		return v.write("config", string(config)+extraConfig)
	}
	return v.Put("config", string(config)+extraConfig)
}

// shareObjects lets the program add objects. The packs stay read-only, unless git fetches more of them as it goes.
func (v *View) shareObjects(settings git.Settings) error {
	has := func(ending string) bool {
		return slices.ContainsFunc(settings.Keys, func(key string) bool { return strings.HasSuffix(key, ending) })
	}
	writable := []string{"objects"}
	if has("filter.lfs.clean") || has("filter.lfs.process") {
		writable = append(writable, "lfs")
	}
	for _, name := range append(writable, "objects/info") {
		if err := os.MkdirAll(v.shared(name), 0o777); err != nil {
			return err
		}
	}
	for _, name := range writable {
		v.Rules = append(v.Rules, confine.Rule{Path: v.shared(name), From: v.shared(name), Access: confine.Writable})
	}
	v.protect(v.shared("objects/info"))
	if !has(".promisor") {
		v.protect(v.shared("objects/pack"))
	}
	return nil
}

func (v *View) protect(paths ...string) {
	v.Rules = append(v.Rules, confine.Each(confine.ReadOnly, paths...)...)
}

// release lets go of the view's folder. What is left of it is then for Recover.
func (v *View) release() {
	if v.root != nil {
		_ = v.root.Close() // it only names a folder
	}
	v.unlock()
}
