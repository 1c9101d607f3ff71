package workspace

import (
	"context"
	"fmt"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
	"flow/worktree"
)

// SetupError is a run of worktrees.setup that did not pass. It is no verdict on the work.
type SetupError struct {
	Problem *problem.Error
	Check   ledger.Check
}

func (e *SetupError) Error() string { return e.Problem.Message }

// Unwrap returns the error as the user sees it.
func (e *SetupError) Unwrap() error { return e.Problem }

// setUpWorktree makes the task's worktree ready, and returns the files that this changed.
// Each step leaves alone what an earlier try finished. resumed says that the worktree was there before this command.
func setUpWorktree(ctx context.Context, t *task.Session, resumed bool) (changed []string, err error) {
	own := t.Worktree()
	empty, err := own.InitSubmodules(ctx)
	if err != nil {
		return nil, fmt.Errorf("check the submodules out: %w", err)
	}
	if len(empty) > 0 {
		t.Project.Warnf("submodules that the main checkout has not initialised stay empty: %s; "+
			"to have them, run in %s: git submodule update --init --recursive", text.List(empty), t.Record.Worktree)
	}
	if err := copyIncluded(ctx, t.Project, own.Checkout()); err != nil {
		return nil, err
	}
	hasOwnHooks, err := copyOwnHooks(ctx, t.Project, own.Checkout())
	if err != nil {
		return nil, err
	}
	hasHooks := installHooks(ctx, t)
	setup := SetupOf(t.Project.Config)
	setup.Resumed = resumed
	setup.AddsFiles = hasHooks || hasOwnHooks || isNested(t.Project) || worktree.HasIncludeFile(t.Project.Source().Dir)
	setup.Run = func() ([]string, error) {
		return prepare(ctx, t, own.Checkout(), func() (*gate.Runner, error) { return newSetupRunner(t) })
	}
	defer MendGitHooks(ctx, t) // a set-up often runs the installer of a hook manager
	return own.SetUp(ctx, setup)
}

// newSetupRunner returns the runner for the set-up of the task's worktree. The first is not confined:
// it runs no agent's code, and the hooks that it installs and the services that it starts have to last.
func newSetupRunner(t *task.Session) (*gate.Runner, error) {
	runner, err := NewRunner(t, t.Record.Workspace, "setup")
	if err == nil && !t.Record.Developed {
		runner.Confine = nil
	}
	return runner, err
}

// prepare runs worktrees.setup in a checkout, if the config has one, and keeps the checkout's tools on its own code.
// It returns the files that the set-up changed.
func prepare(
	ctx context.Context, t *task.Session, checkout git.Checkout, newRunner func() (*gate.Runner, error),
) (changed []string, err error) {
	if err := ignoreOwnCargoTarget(ctx, t.Project, checkout); err != nil {
		return nil, err
	}
	if t.Project.Config.Worktrees.Setup != "" {
		if err := layerVirtualenv(ctx, t.Project, checkout); err != nil {
			return nil, err
		}
		runner, err := newRunner()
		if err != nil {
			return nil, err
		}
		changed, err = runSetup(ctx, t, runner)
		if err != nil {
			return nil, err
		}
	}
	return changed, linkOwnPackages(ctx, t.Project, checkout)
}

// SetupOf describes the configured set-up to a checkout. A caller that wants it carried out adds Run.
func SetupOf(settings *config.Config) worktree.Setup {
	command := settings.Worktrees.Setup
	return worktree.Setup{Command: command, Scripts: testrun.Scripts(command)}
}

// runSetup runs worktrees.setup in a runner's checkout, and returns the files that it changed.
func runSetup(ctx context.Context, t *task.Session, runner *gate.Runner) (changed []string, err error) {
	settings := t.Project.Config
	checkout := t.Project.Main.At(runner.Dir)
	before, err := checkout.Snapshot(ctx, git.KeepObjects)
	if err != nil {
		return nil, fmt.Errorf("read the files before the set-up: %w", err)
	}
	check := runner.One(ctx, gate.Step{
		Name: "setup", Kind: ledger.PreparationCheck, Command: settings.Worktrees.Setup, Timeout: settings.CheckTimeout,
	})
	if check.Status != ledger.Passed {
		t.ShowChecks(check)
		failed := problem.CannotRun.Errorf("%s: worktrees.setup did not succeed: %s", t.ID, check.Summary).WithHint(
			"No attempt was spent. Remove the cause, or correct it in %s, and run the command again.", project.ConfigFile)
		return nil, &SetupError{Problem: failed, Check: check}
	}
	after, err := checkout.Snapshot(ctx, git.KeepObjects)
	if err != nil {
		return nil, fmt.Errorf("read the files after the set-up: %w", err)
	}
	changes, err := t.Project.Main.Diff(ctx, before, after)
	if err != nil {
		return nil, fmt.Errorf("list what the set-up changed: %w", err)
	}
	return changes.Paths(), nil
}

// copyIncluded copies the ignored files that .worktreeinclude names from the main checkout.
func copyIncluded(ctx context.Context, p *project.Project, to git.Checkout) error {
	included, err := worktree.FindIncluded(ctx, p.Source().Checkout, p.WorktreeRoot())
	if err != nil {
		return fmt.Errorf("find the included files: %w", err)
	}
	skipped, err := included.CopyTo(ctx, to)
	if len(skipped.Unignored) > 0 {
		p.Warnf("not copied to %s, where git would not ignore them: %s; commit the .gitignore that covers them",
			to.Dir, text.List(skipped.Unignored))
	}
	if len(skipped.Obstructed) > 0 {
		p.Warnf("not copied to %s, where a link, a file or a submodule stands in place of their folder: %s",
			to.Dir, text.List(skipped.Obstructed))
	}
	if err != nil {
		return fmt.Errorf("copy the included files: %w", err)
	}
	return nil
}

// installHooks gives the worktree the hooks that the main checkout has, and reports whether there are any.
// A failure is only a warning: a task can go on without hooks, since they are not the enforcement.
func installHooks(ctx context.Context, t *task.Session) bool {
	installed := t.Project.Hooks()
	if len(installed.Installed()) == 0 {
		return false
	}
	err := t.Holding(ctx, HooksLock, func() error {
		notes, err := installed.Equip(ctx, t.Worktree().Checkout())
		for _, note := range notes {
			t.Project.World.Warn(note)
		}
		return err
	})
	if err != nil {
		t.Project.Warnf("%s did not get flow's hooks: %v", t.Record.Worktree, err)
	}
	return true
}
