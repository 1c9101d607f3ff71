package project

import (
	"cmp"
	"os"
	"path/filepath"

	"flow/internal/git"
	"flow/ledger"
	"flow/worktree"
)

// BranchFolder holds the tasks' branches.
const BranchFolder = "flow"

// CopiesFolder is where an agent finds writable copies of its task's files, from its working
// folder. Its sandbox may not let it write outside that. The folder ignores itself.
const CopiesFolder = ".flow-task"

// QuestionFile is where, in CopiesFolder, an agent may leave a question for a person.
const QuestionFile = "question.md"

// BranchOf returns the name of a task's branch, which need not exist yet.
func BranchOf(id ledger.TaskID) git.Branch { return git.Branch(BranchFolder + "/" + id) }

// LocalPath returns a path under .git/flow, where what flow keeps is in no diff and no trace.
func (p *Project) LocalPath(elements ...string) string {
	return filepath.Join(p.Main.CommonDir, "flow", filepath.Join(elements...))
}

// StacksDir returns the folder of the Compose files that flow generates.
func (p *Project) StacksDir() string { return p.LocalPath("stacks") }

// PromptPath returns where a project may keep a prompt of its own.
// That is in the main checkout, so that a task cannot write its own instructions.
func (p *Project) PromptPath(name string) string {
	return filepath.Join(p.Main.Dir, ledger.DirName, "prompts", name)
}

// WorktreeRoot returns the folder that holds the tasks' worktrees.
func (p *Project) WorktreeRoot() string {
	return worktree.Root(p.Main.Dir, p.Config.Worktrees.Dir, p.World.Env.Get("HOME"))
}

// DefaultWorktreeDir returns where a task's worktree goes, unless it was moved.
func (p *Project) DefaultWorktreeDir(id ledger.TaskID) string {
	return filepath.Join(p.WorktreeRoot(), string(id))
}

// WorktreeOf returns a task's worktree. For a task that has none here,
// it is one that never exists, so that the current folder is not taken for it.
func (p *Project) WorktreeOf(task *ledger.Task) worktree.Worktree {
	return worktree.Of(p.Main.Checkout, cmp.Or(task.Worktree, os.DevNull), git.Branch(task.Branch))
}

// ScratchOf returns a task's scratch checkout, which need not exist.
func (p *Project) ScratchOf(id ledger.TaskID) worktree.Scratch {
	return worktree.ScratchOf(p.Main.Checkout, p.WorktreeRoot(), string(id))
}
