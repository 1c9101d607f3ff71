package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"flow/internal/lock"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/stack"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// ErrNoSlot is in the error for a task that cannot start until another has ended.
var ErrNoSlot = errors.New("no slot is free")

// AwaitSlot pauses before another try for a slot. It returns false if ctx ends meanwhile.
func AwaitSlot(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(time.Second):
		return true
	}
}

// Start gives a contracted task a slot, a worktree and a stack, and records that its development has started.
// Making a worktree ready can take minutes, so the slot is claimed first, by a lock that a crash releases.
func Start(ctx context.Context, t *task.Session, base project.Base) error {
	if err := requireBranchFolder(ctx, t.Project); err != nil {
		return err
	}
	if err := requireEngine(ctx, t, base); err != nil {
		return err
	}
	var slot claim
	defer slot.release()
	if err := t.Holding(ctx, slotsLock, func() error { return slot.take(ctx, t) }); err != nil {
		return err
	}

	if err := createWorktree(ctx, t, base); err != nil {
		return err
	}
	if err := startStack(ctx, t); err != nil {
		end := (*stack.Stack).Remove
		if t.Record.Developed { // its data is somebody's work
			end = (*stack.Stack).Down
		}
		endStack(ctx, t, t.Record.Workspace, end)
		return err
	}
	return t.Holding(ctx, slotsLock, func() error {
		return t.Append(ctx, t.Decision("on the branch "+t.Record.Branch, ledger.DevelopmentStarted{}))
	})
}

// requireBranchFolder refuses a repository in which a branch has the name of the folder of tasks' branches.
func requireBranchFolder(ctx context.Context, p *project.Project) error {
	rival, err := p.TipOf(ctx, project.BranchFolder)
	if err != nil {
		return err
	}
	if rival != "" {
		return problem.CannotRun.Errorf("git cannot have both the branch %s and branches under %[1]s/", project.BranchFolder).
			WithHint("Rename it: git branch -m %s NAME", project.BranchFolder)
	}
	return nil
}

// claim is a task's hold on a slot while it starts.
type claim struct {
	unlock func() // nil until a slot is taken
}

// take claims a free slot, and assigns the task's workspace. The caller holds slotsLock.
func (c *claim) take(ctx context.Context, t *task.Session) error {
	others, err := requireFreeSlot(ctx, t)
	if err != nil {
		return err
	}
	c.unlock, err = t.Locks.TryAcquire(startLock(t.ID))
	if err != nil {
		return err
	}
	return assign(ctx, t, others)
}

func (c *claim) release() {
	if c.unlock != nil {
		c.unlock()
	}
}

// startLock is held from the moment that a task claims its slot until it is in developing.
func startLock(id ledger.TaskID) lock.Name { return task.LockFor("start", id) }

// otherTasks returns every task but the session's. It reads the logs and not the index, which anyone can edit.
func otherTasks(t *task.Session) ([]*ledger.Record, error) {
	all, _, err := t.Project.LoadAll()
	return slices.DeleteFunc(all, func(other *ledger.Record) bool { return other.ID == t.ID }), err
}

// requireFreeSlot refuses with ErrNoSlot if the tasks that are active or starting take up the config's concurrency.
// Otherwise it returns all the other tasks. The caller holds slotsLock.
func requireFreeSlot(ctx context.Context, t *task.Session) ([]*ledger.Record, error) {
	others, err := otherTasks(t)
	if err != nil {
		return nil, err
	}
	lost, err := t.Project.Ledger.LoadLost(ctx) // their worktrees and ports are still there
	if err != nil {
		return nil, fmt.Errorf("read the tasks that only git has: %w", err)
	}
	others = append(others, lost...)
	var holders []string
	for _, other := range others {
		if other.HoldsSlot() {
			holders = append(holders, fmt.Sprintf("%s (%s)", other.ID, other.Standing()))
		} else if isStarting(t.Locks, other) {
			holders = append(holders, fmt.Sprintf("%s (starting)", other.ID))
		}
	}
	slots := t.Project.Config.Concurrency
	if len(holders) < slots {
		return others, nil
	}
	return nil, problem.Refused.Errorf("%w for %s: concurrency is %d, taken by %s", ErrNoSlot, t.ID, slots, text.List(holders)).
		WithHint("Land, park or abandon one of them, or raise `concurrency` in %s.", project.ConfigFile)
}

// isStarting reports whether a live command has claimed a slot for a task.
func isStarting(locks lock.Set, other *ledger.Record) bool {
	if other.State != sm.Contracted || other.Worktree == "" {
		return false
	}
	release, err := locks.TryAcquire(startLock(other.ID))
	if err == nil {
		release()
	}
	return errors.Is(err, lock.ErrBusy)
}
