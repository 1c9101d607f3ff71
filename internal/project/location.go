package project

import (
	"os"
	"path/filepath"

	"flow/internal/git"
	"flow/ledger"
)

// Location is where a path lies among the project's checkouts.
type Location struct {
	Checkout string         // the main checkout, or a task's; empty if it is neither
	Path     string         // from there, with slashes
	Task     *ledger.Record // whose worktree or scratch checkout it is; nil in the main one
	Scratch  bool
	Damage   error // of that task's log, whose sound part Task then is
}

// IsMain reports whether the path is in the main checkout.
func (l Location) IsMain() bool { return l.Checkout != "" && l.Task == nil }

// LocationOf locates a full path, which need not exist, by what its links lead to.
// Hooks call it for every file, so it starts no process.
func (p *Project) LocationOf(path string) Location {
	path = git.Physical(filepath.Clean(path))
	for dir := path; ; dir = filepath.Dir(dir) {
		if location, found := p.checkoutAt(dir); found {
			inside, _ := filepath.Rel(dir, path) // one is above the other
			location.Path = filepath.ToSlash(inside)
			return location
		}
		if dir == filepath.Dir(dir) {
			return Location{}
		}
	}
}

// checkoutAt returns the checkout whose root is dir, if it is the main one or a task's.
func (p *Project) checkoutAt(dir string) (Location, bool) {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		return Location{}, false
	}
	if dir == p.Main.Dir {
		return Location{Checkout: dir}, true
	}
	task, damage := p.Ledger.Load(ledger.TaskID(filepath.Base(dir)))
	if task == nil {
		return Location{}, false
	}
	isScratch := dir == p.ScratchOf(task.ID).Checkout().Dir
	// A damaged log may have lost the event that names its worktree.
	isWorktree := dir == task.Worktree || damage != nil && dir == p.DefaultWorktreeDir(task.ID)
	return Location{Checkout: dir, Task: task, Scratch: isScratch, Damage: damage}, isScratch || isWorktree
}

// TaskHere returns the task whose worktree the command was given in, or "".
func (p *Project) TaskHere() ledger.TaskID {
	if p.Here.Dir == p.Main.Dir {
		return ""
	}
	task, _ := p.Ledger.Task(ledger.TaskID(filepath.Base(p.Here.Dir))) // a damaged task is still this task
	if task == nil || task.Worktree != p.Here.Dir {
		return ""
	}
	return task.ID
}
