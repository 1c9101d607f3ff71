package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
)

// trees runs checks on trees other than the worktree's own, in the task's scratch checkout.
// All steps of a run share it, so a tree is built once while it is out, and a command runs once on each tree.
type trees struct {
	session *task.Session
	outer   *gate.Runner

	scratch     *workspace.Scratch // nil until a check needs it
	current     git.Hash           // the tree that is checked out
	failedBuild *ledger.Check      // its build, if that did not pass
	ranAfter    []string           // the names of the steps that have run on it for a variant
	done        map[commandOnTree]ledger.Check
	unclaimed   []ledger.Check // what has run since the last call of takeRuns

	// restore is set while a check is under way in the scratch checkout, whose appeal may need another tree there.
	restore func(context.Context) error
}

var errNotRestored = errors.New("put the files back in the scratch checkout")

// variant is a tree to run checks on.
type variant struct {
	tree   git.Hash
	parent git.Hash // the commit that git shows it as a change to

	after []gate.Step // to run there after the build, for the files that they make. How they end does not matter
}

type commandOnTree struct {
	tree         git.Hash
	dir, command string
	overlay      string
	hasAppeal    bool
}

// run returns how a check ends on a variant. If that does not build, the build is the result, with the cause LoadError.
func (t *trees) run(ctx context.Context, on variant, planned gate.Step) (check ledger.Check, err error) {
	key := commandOnTree{tree: on.tree, dir: planned.Dir, command: planned.Command, overlay: planned.Overlay.Name, hasAppeal: planned.Appeal != nil}
	if earlier, found := t.done[key]; found && !planned.Uncached {
		earlier.Name, earlier.Kind = planned.Name, planned.Kind
		t.unclaimed = append(t.unclaimed, earlier)
		return earlier, nil
	}
	restore := t.restore
	defer func() {
		t.restore = restore
		if restore == nil {
			return
		}
		if failed := restore(ctx); failed != nil {
			err = fmt.Errorf("%w: %w", errNotRestored, failed)
		}
	}()
	t.restore = func(ctx context.Context) error { return t.prepare(ctx, on) }
	if err := t.prepare(ctx, on); err != nil {
		return ledger.Check{}, err
	}
	if t.failedBuild != nil {
		return *t.failedBuild, nil
	}
	check, err = t.runHere(ctx, planned)
	if err == nil {
		t.done[key] = check
	}
	return check, err
}

// takeRuns returns the checks that have run since it was last called, for the record of the step that asked for them.
func (t *trees) takeRuns() []ledger.Check {
	runs := t.unclaimed
	t.unclaimed = nil
	return runs
}

// close removes the scratch checkout's stack. The files stay, so that the next run finds them set up.
func (t *trees) close(ctx context.Context) {
	if t.scratch != nil {
		workspace.RemoveScratchStack(ctx, t.session)
	}
}

// prepare makes the scratch checkout ready for a check on a variant.
func (t *trees) prepare(ctx context.Context, on variant) error {
	if err := t.checkOutAndBuild(ctx, on); err != nil || t.failedBuild != nil {
		return err
	}
	for _, planned := range on.after {
		if slices.Contains(t.ranAfter, planned.Name) {
			continue
		}
		t.ranAfter = append(t.ranAfter, planned.Name)
		if _, err := t.runHere(ctx, planned); err != nil {
			return err
		}
	}
	return nil
}

func (t *trees) checkOutAndBuild(ctx context.Context, on variant) (err error) {
	if t.current == on.tree {
		return nil
	}
	if t.scratch == nil {
		t.scratch, err = workspace.OpenScratchWithin(ctx, t.session, t.outer)
		if err != nil {
			return err
		}
	}
	t.current, t.failedBuild, t.ranAfter = "", nil, nil
	if err := t.scratch.CheckOutTree(ctx, on.tree, on.parent); err != nil {
		return err
	}
	for _, build := range buildChecks(t.session.Project.Config) {
		check, err := t.runHere(ctx, build)
		if err != nil {
			return err
		}
		if check.Status != ledger.Passed {
			check.Cause = ledger.LoadError
			t.failedBuild = &check
			break
		}
	}
	t.current = on.tree
	return nil
}

// runHere runs a check in the scratch checkout, as that stands.
func (t *trees) runHere(ctx context.Context, planned gate.Step) (ledger.Check, error) {
	check := t.scratch.Runner.One(ctx, planned)
	check.Replay, check.NextAction = "", "" // they speak of the worktree
	t.unclaimed = append(t.unclaimed, check)

	// A stack that fails to build from these files is a result, like a test that fails to load.
	if err := t.scratch.StackError(); err != nil && check.Status != ledger.Failed {
		return check, err
	}
	return check, ctx.Err()
}
