// Package confine turns a list of paths into a bubblewrap command line. A program that runs under it finds the
// machine as it is, with its network, its devices and its home folder, apart from what the list says.
package confine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/git"
	"flow/internal/proc"
	"flow/internal/text"
)

const program = "bwrap"

// Access is what a program may do with a path, and with all that is under it.
type Access int

// The kinds of access.
const (
	ReadOnly Access = iota
	Writable
	Hidden // a folder looks empty, and cannot be written
)

// Rule gives access to a path. Of two rules, the deeper path wins, and then the later rule.
// A rule for a path that does not exist has no effect.
type Rule struct {
	Path   string
	Access Access
	From   string // if set, this file or folder is shown at Path
}

// Each returns the same rule for several paths.
func Each(access Access, paths ...string) []Rule {
	rules := make([]Rule, len(paths))
	for i, path := range paths {
		rules[i] = Rule{Path: path, Access: access}
	}
	return rules
}

// Children returns the rules that show what a folder holds now, read-only, less the entries that keep refuses.
// It is for a folder that is hidden or replaced, in which nothing that is made later appears.
func Children(dir string, keep func(name string) bool) []Rule {
	entries, _ := os.ReadDir(dir) // a missing folder has none
	var rules []Rule
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); keep(entry.Name()) {
			rules = append(rules, Rule{Path: path, From: path})
		}
	}
	return rules
}

// rootKeeps are the capabilities that root keeps over its own files, as programs expect. None of them undoes a mount.
var rootKeeps = []string{"CHOWN", "DAC_OVERRIDE", "FOWNER", "SETFCAP"}

// Command returns the words to put before a program's own. It finds bubblewrap with env, which
// has to be flow's, since the program's PATH may lead to folders that the program can write.
//
// The program gets a user namespace, even as root, which closes /proc/PID/root of every process outside.
// It keeps the machine's process ids, so that a pid file means the same on both sides.
// bubblewrap is not told to die with its parent, since that would kill a program which was only asked to stop.
func Command(env proc.Env, rules []Rule) []string {
	args := []string{cmp.Or(env.Find(program), program), "--unshare-user", "--dev-bind", "/", "/"}
	if os.Geteuid() == 0 {
		args = append(args, "--cap-drop", "ALL")
		for _, capability := range rootKeeps {
			args = append(args, "--cap-add", "CAP_"+capability)
		}
	}
	var seals []string // a hidden folder is sealed last, once the rules under it have their places
	for _, rule := range withPins(resolve(rules)) {
		switch rule.Access {
		case ReadOnly:
			args = append(args, "--ro-bind-try", rule.From, rule.Path)
		case Writable:
			args = append(args, "--bind-try", rule.From, rule.Path)
		case Hidden:
			args = append(args, "--tmpfs", rule.Path)
			seals = append(seals, "--remount-ro", rule.Path)
		}
	}
	return slices.Concat(args, seals, []string{"--"})
}

// resolve returns the rules that have an effect, each with its source and without links in its path, outermost first.
func resolve(rules []Rule) []Rule {
	var resolved []Rule
	for _, rule := range rules {
		if !filepath.IsAbs(rule.Path) {
			continue
		}
		if rule.From == "" {
			rule.Path = git.Physical(rule.Path)
			rule.From = rule.Path
		} else {
			rule.Path = filepath.Join(git.Physical(filepath.Dir(rule.Path)), filepath.Base(rule.Path))
		}
		// A device such as /dev/null, which a git setting may name, would stop working under a mount.
		if info, err := os.Stat(rule.From); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			continue
		}
		resolved = slices.DeleteFunc(resolved, func(earlier Rule) bool { return earlier.Path == rule.Path })
		resolved = append(resolved, rule)
	}
	slices.SortStableFunc(resolved, func(a, b Rule) int { return cmp.Compare(len(a.Path), len(b.Path)) })
	return resolved
}

// withPins adds a mount for each writable folder on the way to a rule's path. A folder with a mount on it cannot
// be renamed, so no path can be moved aside and replaced. The pins above a path go deepest first: each then covers
// the one before, which still holds, and hard links and renames meet no new border below the outermost.
func withPins(rules []Rule) []Rule {
	pinsUnder := map[int][]Rule{} // by the index of the nearest rule above them, or -1
	for i, rule := range rules {
		above, top := -1, string(filepath.Separator)
		for j, outer := range rules[:i] {
			if text.IsWithin(rule.Path, outer.Path) {
				above, top = j, outer.Path
			}
		}
		if above >= 0 && (rules[above].Access != Writable || rules[above].From != top) {
			continue
		}
		for dir := filepath.Dir(rule.Path); len(dir) > len(top); dir = filepath.Dir(dir) {
			if pin := (Rule{Path: dir, From: dir, Access: Writable}); !slices.Contains(pinsUnder[above], pin) {
				pinsUnder[above] = append(pinsUnder[above], pin)
			}
		}
	}
	for _, pins := range pinsUnder {
		slices.SortStableFunc(pins, func(a, b Rule) int { return cmp.Compare(len(b.Path), len(a.Path)) })
	}
	all := pinsUnder[-1]
	for i, rule := range rules {
		all = append(append(all, rule), pinsUnder[i]...)
	}
	return all
}
