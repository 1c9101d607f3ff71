package workspace

import (
	"context"
	"fmt"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/proc"
	"flow/internal/task"
	"flow/ledger"
)

// Scratch is the checkout in which a task's checks meet other files than its worktree's.
// It has ports and a Compose project of its own, so that no check there can
// reach what is running for the worktree. Those are not recorded.
type Scratch struct {
	Workspace    ledger.Workspace
	Runner       *gate.Runner
	SetupChanged []string // the files that the last set-up changed

	// Veil, if set, changes the environment of the commands from the next checkout on.
	Veil func(proc.Env) proc.Env

	session     *task.Session
	commit      git.Hash     // that is checked out
	stackResult *gate.Result // nil until a check of these files has asked for a stack
}

// OpenScratch returns the task's scratch checkout for an occasion of its own, such as the freeze.
func OpenScratch(ctx context.Context, t *task.Session, occasion string) (*Scratch, error) {
	s, err := newScratch(ctx, t)
	if err != nil {
		return nil, err
	}
	s.Runner, err = NewRunner(t, s.Workspace, occasion)
	return s, err
}

// OpenScratchWithin returns the task's scratch checkout for one step of another run.
func OpenScratchWithin(ctx context.Context, t *task.Session, outer *gate.Runner) (*Scratch, error) {
	s, err := newScratch(ctx, t)
	if err != nil {
		return nil, err
	}
	s.Runner = outer.Within(gate.Place{})
	return s, nil
}

func newScratch(ctx context.Context, t *task.Session) (*Scratch, error) {
	identity := scratchIdentityOf(t.Project, t.ID)
	s := &Scratch{session: t, Workspace: ledger.Workspace{
		Worktree: t.Project.ScratchOf(t.ID).Checkout().Dir, ComposeProject: identity.ComposeProject(),
		Ports: map[string]int{},
	}}
	names := wantedPorts(ctx, t.Project, t.Task())
	if len(names) == 0 {
		return s, nil
	}
	reserved, err := allReservedPorts(t)
	if err != nil {
		return nil, err
	}
	if err := identity.Assign(s.Workspace.Ports, names, reserved); err != nil {
		return nil, fmt.Errorf("assign ports to the scratch checkout: %w", err)
	}
	return s, nil
}

// CheckOut puts the files of a commit in the checkout, and sets it up.
func (s *Scratch) CheckOut(ctx context.Context, commit git.Hash) error {
	t := s.session
	if earlier := stackOf(t.Project, t.ID, s.Workspace); earlier.Exists() { // other files start with no data
		if err := earlier.Wipe(ctx); err != nil {
			return err
		}
	}
	s.commit = commit
	s.stackResult = nil
	if err := s.pointRunner(); err != nil {
		return err
	}
	if err := beforeCheckout(t); err != nil {
		return err
	}
	checkout := t.Project.ScratchOf(t.ID)
	if err := t.Holding(ctx, worktreesLock, func() error { return checkout.Ensure(ctx, commit) }); err != nil {
		return err
	}
	setup := SetupOf(t.Project.Config)
	setup.Run = func() ([]string, error) { return s.setUp(ctx) }
	changed, err := checkout.Switch(ctx, commit, setup)
	s.SetupChanged = changed
	return err
}

// ForgetSetup makes the next checkout start from its commit's files alone, and set them up again.
func (s *Scratch) ForgetSetup(ctx context.Context) error {
	if err := s.session.Project.ScratchOf(s.session.ID).ForgetSetup(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("reset the scratch checkout: %w", err)
	}
	return nil
}

// CheckOutTree is CheckOut for files that no commit holds.
func (s *Scratch) CheckOutTree(ctx context.Context, tree, parent git.Hash) error {
	commit, err := s.session.Project.Main.Shelve(ctx, tree, string(s.session.ID)+": files under proof\n", parent)
	if err != nil {
		return fmt.Errorf("make a commit of the files: %w", err)
	}
	return s.CheckOut(ctx, commit)
}

// pointRunner gives the runner the environment of the workspace as that is now.
func (s *Scratch) pointRunner() error {
	place, err := PlaceOf(s.session.Project, s.session.ID, s.Workspace)
	if err != nil {
		return err
	}
	// Python trusts a compiled file if its source has the same size and second, as two versions here can.
	place.Env = place.Env.With(map[string]string{"PYTHONDONTWRITEBYTECODE": "1"})
	if s.Veil != nil {
		place.Env = s.Veil(place.Env)
	}
	s.Runner.Place = place
	s.Runner.BringUp = s.bringUp
	return nil
}

func (s *Scratch) setUp(ctx context.Context) (changed []string, err error) {
	t := s.session
	warnOfLeftovers(t)
	checkout := t.Project.Main.At(s.Runner.Dir)
	if err := copyIncluded(ctx, t.Project, checkout); err != nil {
		return nil, err
	}
	return prepare(ctx, t, checkout, func() (*gate.Runner, error) { return s.Runner, s.pointRunner() })
}

func warnOfLeftovers(t *task.Session) {
	for _, folder := range t.Project.ScratchOf(t.ID).Leftovers() {
		t.Project.Warnf("files of a scratch checkout could not be deleted, and are set aside in %s; "+
			"delete that folder as their owner, or as root", folder)
	}
}

// BareScratch makes a new scratch checkout of a commit, with no set-up, for git to work in.
// The caller discards it, even after an error.
func BareScratch(ctx context.Context, t *task.Session, commit git.Hash) (git.Checkout, error) {
	if err := RemoveScratch(ctx, t); err != nil {
		return git.Checkout{}, err
	}
	if err := beforeCheckout(t); err != nil {
		return git.Checkout{}, err
	}
	scratch := t.Project.ScratchOf(t.ID)
	return scratch.Checkout(), t.Holding(ctx, worktreesLock, func() error { return scratch.Fresh(ctx, commit) })
}

// RemoveScratch deletes the task's scratch checkout and its stack, even after Ctrl-C.
func RemoveScratch(ctx context.Context, t *task.Session) error {
	RemoveScratchStack(ctx, t)
	ctx = context.WithoutCancel(ctx)
	return t.Holding(ctx, worktreesLock, func() error { return t.Project.ScratchOf(t.ID).Remove(ctx) })
}

// DiscardScratch is RemoveScratch where a failure must not stop the command.
func DiscardScratch(ctx context.Context, t *task.Session) {
	if err := RemoveScratch(ctx, t); err != nil {
		t.Project.Warnf("%s is left behind: %v", t.Project.ScratchOf(t.ID).Checkout().Dir, err)
	}
}
