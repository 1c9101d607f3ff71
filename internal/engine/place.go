package engine

import (
	"os"
	"path/filepath"

	"flow/internal/git"
	"flow/ledger"
	"flow/worktree"
)

// Place is where a path lies, as far as flow has a say there.
type Place struct {
	Checkout string         // the main checkout, or a task's; empty if it is neither
	Path     string         // from there, with slashes
	Task     *ledger.Record // whose worktree or scratch checkout it is; nil in the main one
	Scratch  bool
	Damage   error // of that task's log, whose sound part Task then is
}

// IsMain reports whether the place is in the main checkout.
func (p Place) IsMain() bool { return p.Checkout != "" && p.Task == nil }

// PlaceOf locates a full path, which need not exist, by what its links lead to. It starts no process and reads at most one task.
func (e *Engine) PlaceOf(path string) Place {
	path = git.Physical(filepath.Clean(path))
	for dir := path; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			inside, _ := filepath.Rel(dir, path) // one is above the other
			place := Place{Checkout: dir, Path: filepath.ToSlash(inside)}
			if dir == e.main.Dir {
				return place
			}
			place.Task, place.Damage = e.ledger.Load(ledger.TaskID(filepath.Base(dir)))
			if task := place.Task; task != nil {
				place.Scratch = dir == worktree.ScratchOf(e.main.Checkout, e.worktreeRoot(), string(task.ID)).Checkout().Dir
				if place.Scratch || dir == task.Worktree || place.Damage != nil && dir == filepath.Join(e.worktreeRoot(), string(task.ID)) {
					return place
				}
			}
		}
		if dir == filepath.Dir(dir) {
			return Place{}
		}
	}
}
