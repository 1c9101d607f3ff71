// Package workspace gives a task the places where its commands run: a worktree,
// a scratch checkout, ports, a Compose stack, and the environment that leads to them.
package workspace

import (
	"context"

	"flow/internal/lock"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

const (
	// worktreesLock is held while a worktree is added or removed: git trips over
	// one that another git is halfway through.
	worktreesLock lock.Name = "worktrees"
	// slotsLock is held while slots are counted or ports are handed out.
	slotsLock lock.Name = "slots"
	// HooksLock is held while hooks are installed or removed.
	HooksLock lock.Name = "hooks"
)

// WithWorktreesLock runs do while no other command adds or removes a worktree.
func WithWorktreesLock(ctx context.Context, t *task.Session, do func() error) error {
	return t.Holding(ctx, worktreesLock, do)
}

// Ready gives a task that has started all of its ports and a worktree that is set up.
func Ready(ctx context.Context, t *task.Session) error {
	if !t.Record.Elsewhere { // one that is elsewhere gets its worktree by being taken over
		if err := requireWorktreeHere(t.Project, t.Task()); err != nil {
			return err
		}
	}
	if err := TopUpPorts(ctx, t); err != nil {
		return err
	}
	return RestoreWorktree(ctx, t)
}

func requireWorktreeHere(p *project.Project, owner *ledger.Task) error {
	switch {
	case owner.Worktree != "":
		return nil
	case owner.Elsewhere:
		return problem.Refused.Errorf("%s has its worktree on another machine", owner.ID).
			WithHint("To get one here, fetch the branch %s and run: flow exec %s -- git status", owner.Branch, owner.ID)
	}
	return problem.Refused.Errorf("%s is %s, and has no worktree", owner.ID, owner.State).WithHint("%s", next.For(p, owner))
}

// NamesOf returns the branch, the folders and the Compose projects that a task has unless it was moved.
func NamesOf(p *project.Project, id ledger.TaskID) []string {
	return []string{
		string(project.BranchOf(id)),
		p.DefaultWorktreeDir(id), identityOf(p, id).ComposeProject(),
		p.ScratchOf(id).Checkout().Dir, scratchIdentityOf(p, id).ComposeProject(),
	}
}

// trialLogsDir returns where the output of a task's last unrecorded run is kept, outside the ledger.
func trialLogsDir(p *project.Project, id ledger.TaskID) string {
	return p.LocalPath("trials", string(id))
}
