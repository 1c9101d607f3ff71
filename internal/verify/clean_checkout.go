package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/searchpath"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

const uncleanRemedy = "Bring what it needs into the task's files: copy it in, take it out of .gitignore, or declare the dependency " +
	"and update the lockfile. What is generated needs a gate or a set-up that makes it."

// runClean runs the set-up, the gates and the contract in a clean checkout, if the worktree left any doubt.
func (c *cleanRun) runClean(ctx context.Context) error {
	if len(c.doubts) == 0 {
		return nil
	}
	c.logf("Running everything again in a clean checkout, because %s", strings.Join(c.doubts, "; "))
	hidden, installed := c.installs, text.List(c.installs.Names())
	if installed != "" && c.declaresAnInstall() {
		hidden = searchpath.Installs{}
		c.cannotShowf("the task declares a dependency, so what was installed since the freeze was left in sight: %s", installed)
	}
	failure, err := c.tryClean(ctx, hidden)
	if err != nil {
		return err
	}
	if failure != nil && failure.onBaseToo && len(hidden.Paths()) > 0 {
		c.cannotShowf("the base too needs what was installed since the freeze, so that was left in sight: %s", installed)
		failure, err = c.tryClean(ctx, searchpath.Installs{})
		if err != nil {
			return err
		}
	}
	if failure == nil {
		c.concludef("it passes in a clean checkout too")
	} else {
		c.reportFailure(*failure)
	}
	return nil
}

// cleanFailure is what did not pass in a clean checkout.
type cleanFailure struct {
	check     ledger.Check
	onBaseToo bool // so the task is not the cause
}

func (c *cleanRun) reportFailure(failure cleanFailure) {
	check := failure.check
	c.logOutput(check)
	summary := fmt.Sprintf("%s does not pass in a clean checkout: %s (%s)", check.Name, check.Summary, strings.Join(c.doubts, "; "))
	finding := uncleanPass(c.run.change)
	switch {
	case check.Status == ledger.Flaky:
		c.result.Status, c.result.Summary = ledger.Flaky, "in a clean checkout, "+check.Name+" "+check.Summary
		c.result.NextAction = "Find what differs from run to run, such as time, order or shared state."
	case failure.onBaseToo:
		c.object(finding, ledger.Errored, summary, "Nor does it on the base. See that worktrees.setup in "+
			project.ConfigFile+" or .worktreeinclude gives a clean checkout all that it needs.")
	case check.ExitCode == nil, check.Status == ledger.Voided:
		c.object(finding, ledger.Errored, summary, "Remove that cause, then run it again.")
	default:
		c.object(finding, ledger.Failed, summary, uncleanRemedy)
	}
}

// tryClean runs the checks on the task's tree alone, with some installs out of sight. It returns nil if they pass.
func (c *cleanRun) tryClean(ctx context.Context, hidden searchpath.Installs) (*cleanFailure, error) {
	reveal, err := c.hide(ctx, hidden.WithFiles(c.outside.inHome))
	if err != nil {
		return nil, err
	}
	defer reveal()
	empty, err := os.MkdirTemp("", "flow-outside-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for the paths that leave the checkout: %w", err)
	}
	defer func() { _ = os.RemoveAll(empty) }() // it is a temporary one
	c.cleanTree, err = c.withoutOutsidePaths(ctx, empty)
	if err != nil {
		return nil, err
	}
	checks := c.checksToRepeat(ctx)
	results, err := c.runAfresh(ctx, c.cleanTree, hidden, checks)
	if err != nil {
		return nil, err
	}
	c.keep(results...)
	failed := ledger.Decisive(results)
	if failed == nil {
		return nil, nil
	}
	if failed.Kind == ledger.RequirementCheck { // which the base need not pass
		return &cleanFailure{check: *failed}, nil
	}

	c.logf("Running %s on the base, to rule out the checkout as the cause", failed.Name)
	upToFailure := checks[:slices.IndexFunc(checks, func(planned gate.Step) bool { return planned.Name == failed.Name })+1]
	gates := slices.DeleteFunc(slices.Clone(upToFailure), func(planned gate.Step) bool { return planned.Kind != ledger.GateCheck })
	baseTree, err := c.run.session.Project.TreeOf(ctx, c.run.change.Fork)
	if err != nil {
		return nil, err
	}
	onBase, err := c.runAfresh(ctx, baseTree, hidden, gates)
	return &cleanFailure{check: *failed, onBaseToo: ledger.Decisive(onBase) != nil}, err
}

// checksToRepeat returns the commands that have passed in the worktree, less those that must run only once.
func (c *cleanRun) checksToRepeat(ctx context.Context) []gate.Step {
	t, change := c.run.session, c.run.change
	checks := gateChecks(t.Project.Config, change.concerns)
	for _, requirement := range change.Terms.Contract.Requirements {
		checks = append(checks, requirementCheck(t, requirement, change.Binding))
	}
	checks = slices.DeleteFunc(checks, func(planned gate.Step) bool {
		before := c.inWorktree(planned)
		return planned.Judge != nil || planned.Skip != "" || planned.SideEffects || before.Status != ledger.Passed || before.HeldBack
	})
	for i, planned := range checks {
		checks[i] = c.run.asInWorktree(planned)
	}
	return append(firstSetup(ctx, t), checks...)
}

// runAfresh sets a tree up from nothing and runs checks on it. A set-up that is at fault is the only result.
func (c *cleanRun) runAfresh(
	ctx context.Context, tree git.Hash, hidden searchpath.Installs, checks []gate.Step,
) ([]ledger.Check, error) {
	t := c.run.session
	err := c.checkOutAfresh(ctx, tree)
	if failed, ok := errors.AsType[*workspace.SetupError](err); ok {
		return []ledger.Check{failed.Check}, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	if changed := c.scratch.SetupChanged; len(changed) > 0 && tree == c.cleanTree {
		return []ledger.Check{{
			Name: "setup", Kind: ledger.PreparationCheck, Status: ledger.Failed, ExitCode: new(0),
			Summary: "it changes " + text.List(changed) + ", which must be out of date",
		}}, nil
	}
	if err := hidden.HideFromNode(c.scratch.Runner.Dir); err != nil {
		return nil, fmt.Errorf("hide Node's new packages: %w", err)
	}
	battery := gate.Battery{Steps: checks}
	if tree != c.cleanTree {
		return c.scratch.Runner.Run(ctx, battery).Checks, ctx.Err()
	}
	report := runWatched(ctx, t, c.scratch.Runner, tree, sighting{}, battery)
	return report.Checks, errors.Join(c.scratch.StackError(), ctx.Err())
}

// hide puts installs out of sight of the scratch checkout, until reveal is called.
func (c *cleanRun) hide(ctx context.Context, installs searchpath.Installs) (reveal func(), err error) {
	if len(installs.Paths()) == 0 {
		return func() {}, nil
	}
	if err := c.open(ctx); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "flow-hidden-")
	if err != nil {
		return nil, fmt.Errorf("make a folder to hide the installs with: %w", err)
	}
	reveal = func() {
		c.scratch.Veil = nil
		_ = os.RemoveAll(folder)                           // it is a temporary one
		if err := c.scratch.ForgetSetup(ctx); err != nil { // what that made may lead into the folder
			c.run.session.Project.Warnf("%v", err)
		}
	}
	c.scratch.Veil, err = installs.Hide(c.run.runner.Env, folder)
	if err != nil {
		reveal()
		return nil, err
	}
	return reveal, nil
}
