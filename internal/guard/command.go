package guard

import (
	"flow/internal/guard/shell"
	"flow/ledger"
)

// actions reads the event's shell command.
func (s *scene) actions() shell.Actions {
	if s.Command == "" {
		return shell.Actions{}
	}
	if s.parsed == nil {
		s.parsed = new(shell.Shell{Dir: s.Dir, Lookup: s.hook.World.Env.Lookup, Worktree: s.worktreeOf}.Read(s.Command))
	}
	return *s.parsed
}

// worktreeOf returns the worktree of the task with an id, or without one of the task at dir. It is "" if there is none.
func (s *scene) worktreeOf(id, dir string) string {
	var task *ledger.Record
	if id == "" {
		task = s.project.LocationOf(dir).Task
	} else if s.project.HasTask(id) { // Load would list the tasks to suggest another
		task, _ = s.project.Load(ledger.TaskID(id)) // the sound part of a damaged log will do
	}
	if task == nil {
		return ""
	}
	return task.Worktree
}
