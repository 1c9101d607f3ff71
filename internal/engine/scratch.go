package engine

import (
	"context"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/ports"
	"flow/internal/stack"
	"flow/internal/testrun"
	"flow/ledger"
	"flow/worktree"
)

// scratch is the checkout in which a task's checks meet files other than its worktree's.
type scratch struct {
	job       *job
	workspace ledger.Workspace
	runner    *gate.Runner

	shown        git.Hash
	stackResult  *gate.Result // nil until a check of these files has asked for a stack
	setUpChanged []string     // the files that the last set-up changed
}

func (j *job) scratchCheckout() worktree.Scratch {
	return worktree.ScratchOf(j.main.Checkout, j.worktreeRoot(), string(j.task.ID))
}

func (j *job) scratchIdentity() ports.Identity {
	return ports.Identity{Repository: j.main.Dir, Task: string(j.task.ID) + " scratch"}
}

// newScratch has ports and a Compose project of its own, so that no check there
// can reach what is running for the worktree. They are not recorded.
func (j *job) newScratch(ctx context.Context) (*scratch, error) {
	s := &scratch{job: j, workspace: ledger.Workspace{
		Worktree: j.scratchCheckout().Checkout().Dir, ComposeProject: j.scratchIdentity().ComposeProject(), Ports: map[string]int{},
	}}
	names := j.wantedPorts(ctx)
	if len(names) == 0 {
		return s, nil
	}
	others, err := j.otherTasks()
	if err != nil {
		return nil, err
	}
	return s, j.scratchIdentity().Assign(s.workspace.Ports, names, reservedPorts(append(others, j.task)))
}

// openScratch is for an occasion of its own, such as the freeze.
func (j *job) openScratch(ctx context.Context, occasion string) (*scratch, error) {
	s, err := j.newScratch(ctx)
	if err == nil {
		s.runner, err = j.runner(s.workspace, occasion)
	}
	return s, err
}

// openScratchWithin is for a step of another run.
func (j *job) openScratchWithin(ctx context.Context, outer *gate.Runner) (*scratch, error) {
	s, err := j.newScratch(ctx)
	if err == nil {
		s.runner = outer.Within(gate.Place{})
	}
	return s, err
}

// enter points the runner at the workspace, as it is now.
func (s *scratch) enter() (err error) {
	s.runner.Place, err = s.job.placeOf(s.job.task.ID, s.workspace)
	// Python trusts a compiled file if its source has the same size and second, as two versions here can.
	s.runner.Env = s.runner.Env.With(map[string]string{"PYTHONDONTWRITEBYTECODE": "1"})
	s.runner.BringUp = s.bringUp
	return err
}

// show makes the checkout ready, with the files of commit.
func (s *scratch) show(ctx context.Context, commit git.Hash) error {
	j, place := s.job, s.job.scratchCheckout()
	if earlier := j.stackOf(j.task.ID, s.workspace); earlier.Exists() { // other files start with no data
		if err := earlier.Wipe(ctx); err != nil {
			return err
		}
	}
	s.shown, s.stackResult = commit, nil
	if err := s.enter(); err != nil {
		return err
	}
	if err := j.mayCheckOut(); err != nil {
		return err
	}
	if err := j.holding(ctx, worktreesLock, func() error { return place.Ensure(ctx, commit) }); err != nil {
		return err
	}
	command := j.config.Worktrees.Setup
	return place.Switch(ctx, commit, worktree.Setup{Command: command, Scripts: testrun.Scripts(command), Run: func() (err error) {
		s.setUpChanged, err = j.setUp(ctx, s.runner)
		return err
	}})
}

// showTree is show for files that no commit holds.
func (s *scratch) showTree(ctx context.Context, tree, parent git.Hash) error {
	commit, err := s.job.main.Shelve(ctx, tree, string(s.job.task.ID)+": files under proof\n", parent)
	if err != nil {
		return err
	}
	return s.show(ctx, commit)
}

func (j *job) retireScratchStack(ctx context.Context) {
	j.retireStack(ctx, ledger.Workspace{ComposeProject: j.scratchIdentity().ComposeProject()}, (*stack.Stack).Remove)
}

func (j *job) removeScratch(ctx context.Context) error {
	j.retireScratchStack(ctx)
	ctx = context.WithoutCancel(ctx)
	return j.holding(ctx, worktreesLock, func() error { return j.scratchCheckout().Remove(ctx) })
}

// discardScratch is removeScratch where a failure must not stop the command.
func (j *job) discardScratch(ctx context.Context) {
	if err := j.removeScratch(ctx); err != nil {
		j.warn("%s is left behind: %v", j.scratchCheckout().Checkout().Dir, err)
	}
}
