package hooks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
)

func (p Project) defaultHooksDir() string { return filepath.Join(p.Main.CommonDir, "hooks") }

// defaultHook returns where git looks for a hook, and where the user's own is kept while flow's is there.
func (p Project) defaultHook(name string) (hook, kept string) {
	return filepath.Join(p.defaultHooksDir(), name), filepath.Join(p.Main.CommonDir, keptFolder, name)
}

func isFlows(hook string) bool {
	content, _ := os.ReadFile(hook) // what cannot be read is not flow's
	return bytes.Contains(content, []byte(signature))
}

// installGit writes into .git/hooks alone. Any other folder may be tracked, generated
// or shared between repositories, so git is sent through a relay that calls it.
func (p Project) installGit(ctx context.Context, program string, change *Change) error {
	installed, err := readReceipt(p.stateDir(), Git)
	if err != nil {
		return err
	}
	configured, err := p.ownHooksPaths(ctx, p.Main.Dir)
	if err != nil {
		return err
	}
	if own := p.defaultHooksDir(); len(configured) > 0 || physical(own) != own || p.usesHusky() {
		if err = p.unwrap(installed.Program, change); err == nil {
			err = p.relay(ctx, program, change)
		}
	} else if err = p.dropRelay(ctx, change); err == nil {
		installed.MadeDir = installed.MadeDir || !exists(own)
		err = p.wrap(program, installed.Program, change)
	}
	if err != nil {
		return err
	}
	installed.Program = program
	return installed.save()
}

func (p Project) uninstallGit(ctx context.Context, change *Change) error {
	installed, err := readReceipt(p.stateDir(), Git)
	if err != nil {
		return err
	}
	if err := errors.Join(p.dropRelay(ctx, change), p.unwrap(installed.Program, change)); err != nil {
		return err
	}
	if installed.MadeDir {
		_ = os.Remove(p.defaultHooksDir()) // unless the user has put something there
	}
	return installed.discard()
}

func writeScript(path string, script []byte, change *Change) error {
	if now, _ := os.ReadFile(path); !bytes.Equal(now, script) || !isExecutable(path) {
		change.Files = append(change.Files, path)
	}
	if err := writeFile(path, script, 0o755); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}

// wrap puts flow's scripts in .git/hooks, beside those of any manager.
func (p Project) wrap(program, earlierProgram string, change *Change) error {
	if err := p.joinLefthook(program, cmp.Or(earlierProgram, program), change); err != nil {
		return err
	}
	for _, name := range p.wantedHooks() {
		if p.isSettled(name, program) {
			continue
		}
		if err := p.release(name, earlierProgram, change); err != nil {
			return err
		}
		if err := p.occupy(name, program, change); err != nil {
			return err
		}
	}
	return nil
}

// runsThroughLefthook reports whether a hook is lefthook's, and calls flow in a checkout.
func runsThroughLefthook(hook, dir string) bool {
	return managerOf(hook) == lefthook && lefthookCalls(dir, filepath.Base(hook))
}

// isSettled reports whether a hook is as an installation would leave it.
func (p Project) isSettled(name, program string) bool {
	hook, kept := p.defaultHook(name)
	if managerOf(kept) == preCommit || lfsPart(kept) != nil || runsThroughLefthook(kept, p.Main.Dir) {
		return false // it can have its place back
	}
	slot := slotOf(hook)
	now, _ := os.ReadFile(slot)
	return runsThroughLefthook(hook, p.Main.Dir) || isExecutable(slot) && bytes.Equal(now, scriptFor(name, slot, kept, program))
}

// occupy writes flow's script for one hook, and keeps the user's that was there.
func (p Project) occupy(name, program string, change *Change) error {
	hook, kept := p.defaultHook(name)
	if runsThroughLefthook(hook, p.Main.Dir) {
		return nil
	}
	if managerOf(hook) == lefthook {
		change.note("lefthook's installer will replace flow's %s hook. To prevent that, have its local config run: %s hook git %[1]s {0}", name, program)
	}
	slot := slotOf(hook)
	if exists(slot) && lfsPart(slot) == nil {
		if exists(kept) {
			return fmt.Errorf("%s has replaced flow's hook, and your earlier one is still in %s: delete the one that you no longer want", slot, kept)
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(kept), 0o777), os.Rename(slot, kept)); err != nil {
			return err
		}
		change.note("Your own %s hook still runs, from %s.", name, kept)
	}
	return writeScript(slot, scriptFor(name, slot, kept, program), change)
}

// release takes flow's script for one hook out, wherever a manager has moved it. The hook that it kept takes its place.
func (p Project) release(name, program string, change *Change) error {
	hook, kept := p.defaultHook(name)
	home := slotOf(hook)
	for _, place := range slices.Backward(placesOf(hook)) {
		if !isFlows(place) {
			continue
		}
		home = place
		if err := saveEdits(place, scriptFor(name, place, kept, program), change); err != nil {
			return err
		}
		if err := removeScript(place); err != nil {
			return err
		}
		change.Files = append(change.Files, place)
	}
	switch {
	case isWrittenAnew(kept, hook), isWrittenAnew(kept, home):
		return os.Remove(kept)
	case exists(kept) && !exists(home):
		return os.Rename(kept, home)
	}
	return nil
}

// isWrittenAnew reports whether an installer has written a hook again, so that the kept one is of no more use.
func isWrittenAnew(kept, hook string) bool {
	old, err := os.ReadFile(kept)
	now, _ := os.ReadFile(hook)
	if err != nil || physical(hook) == physical(kept) {
		return false
	}
	m := managerOf(kept)
	return len(old) > 0 && bytes.Equal(old, now) || m != nil && m == managerOf(hook) || lfsPart(kept) != nil && lfsPart(hook) != nil
}

// removeScript deletes a hook of flow's, or only flow's part of one that is Git LFS's.
func removeScript(hook string) error {
	if lfs := lfsPart(hook); lfs != nil {
		return writeFile(hook, lfs, 0o755)
	}
	return os.Remove(hook)
}

// saveEdits copies a hook aside if it has more than flow wrote.
func saveEdits(hook string, written []byte, change *Change) error {
	content, found, err := readFile(hook)
	if !found || !hasAdditions(content, written) {
		return err
	}
	saved := hook + ".edited"
	for exists(saved) {
		saved += "~"
	}
	change.note("%s was edited since flow wrote it, and that version is saved as %s.", hook, saved)
	return writeFile(saved, content, 0o644)
}

// unwrap undoes wrap.
func (p Project) unwrap(program string, change *Change) error {
	for _, name := range gitHooks {
		if err := p.release(name, program, change); err != nil {
			return err
		}
	}
	folder := filepath.Join(p.Main.CommonDir, keptFolder)
	entries, _ := os.ReadDir(folder) // there is none if the user had no hooks
	for _, entry := range entries {
		hook, kept := p.defaultHook(entry.Name())
		var err error
		switch target, _ := os.Readlink(kept); {
		case target == "../hooks/"+entry.Name():
			err = os.Remove(kept)
		case exists(hook):
			change.note("%s has been replaced since, so your earlier one stays in %s.", hook, kept)
		default:
			err = os.Rename(kept, hook)
		}
		if err != nil {
			return err
		}
	}
	_ = os.Remove(folder) // unless something stays
	return p.leaveLefthook(program, change)
}

// MendGit installs flow's git hooks again if they were installed, and git would not run them in a worktree.
// A manager's installer may have pushed them out. It returns what the user should know.
func (p Project) MendGit(ctx context.Context, worktree git.Checkout) (notes []string, err error) {
	installed, err := readReceipt(p.stateDir(), Git)
	if err != nil || !installed.exists() {
		return nil, err
	}
	if strings.Contains(strings.ToLower(strings.Join(p.Env, " ")), "core.hookspath") { // it is set for this command alone
		return nil, nil
	}
	folder, err := worktree.HooksDir(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.wantedHooks(), func(name string) bool { return !callsFlow(filepath.Join(folder, name), worktree.Dir) }) {
		return nil, nil
	}
	var change Change
	p.Worktrees = []git.Checkout{worktree}
	err = p.installGit(ctx, installed.Program, &change)
	return change.Notes, err
}

// callsFlow reports whether a hook leads to flow in a checkout.
func callsFlow(hook, dir string) bool {
	return isFlows(slotOf(hook)) || runsThroughLefthook(hook, dir)
}
