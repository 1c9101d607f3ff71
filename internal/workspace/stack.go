package workspace

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/stack"
	"flow/internal/task"
	"flow/ledger"
)

// StackSteps returns the step that brings the worktree's stack up to date with tree, or none if it has no stack.
// It settles the stack's ports at once, so it comes before a runner is made.
func StackSteps(ctx context.Context, t *task.Session, tree git.Hash) []gate.Step {
	source := findCompose(ctx, t.Project, t.Record.Worktree)
	if source == nil {
		endStack(ctx, t, t.Record.Workspace, (*stack.Stack).Down) // the work may have deleted the file
		return nil
	}
	planned, planErr := planTaskStack(ctx, t, source, tree)
	start := func(ctx context.Context, log io.Writer) (gate.Result, error) {
		if planErr != nil {
			return stackResult(planErr), nil
		}
		return stackResult(planned.stack.Up(ctx, planned.model, t.Project.Config.StackTimeout, log)), nil
	}
	return []gate.Step{{Name: StackCheck, Kind: ledger.PreparationCheck, Judge: start}}
}

// ServicesSteps returns the step that looks at the worktree's stack once the checks have run, or none if it has no stack.
func ServicesSteps(ctx context.Context, t *task.Session) []gate.Step {
	if !HasCompose(ctx, t.Project, t.Record.Worktree) {
		return nil
	}
	look := func(ctx context.Context, log io.Writer) (gate.Result, error) {
		if err := stackOf(t.Project, t.ID, t.Record.Workspace).LookAgain(ctx, log); err != nil {
			return stackResult(err), nil
		}
		return gate.Result{Status: ledger.Passed, Summary: "none has failed meanwhile"}, nil
	}
	return []gate.Step{{Judge: look}}
}

// planTaskStack plans the worktree's stack, and records any ports that it gains.
func planTaskStack(ctx context.Context, t *task.Session, source *stack.Source, tree git.Hash) (*launch, error) {
	planned, err := planLaunch(ctx, t, source, t.Record.Workspace, func(l *launch) error {
		return t.Holding(ctx, slotsLock, func() error {
			if err := l.allotPorts(t, identityOf(t.Project, t.ID)); err != nil {
				return err
			}
			if maps.Equal(l.workspace.Ports, t.Record.Ports) {
				return nil
			}
			return recordWithPorts(ctx, t, l.workspace, l.published)
		})
	})
	if err != nil {
		return nil, err
	}
	planned.warnOfLeaks(t.Project)
	return planned, planned.save(ctx, t.Project.Main, tree)
}

// requireEngine refuses to start a task that will need a stack and cannot have one, before anything is changed.
func requireEngine(ctx context.Context, t *task.Session, base project.Base) error {
	p := t.Project
	source := findCompose(ctx, p, p.Main.Dir)
	if source == nil {
		return nil
	}
	name, _ := filepath.Rel(p.Main.Dir, source.Files[0]) // one was joined to the other
	committed, err := p.Main.ObjectAt(ctx, base.Tip(), filepath.ToSlash(name))
	if err != nil {
		return fmt.Errorf("look for %s on %s: %w", name, base.Branch, err)
	}
	if committed == "" {
		p.Warnf("%s is not committed on %s, so the task will have no stack", name, base.Branch)
		return nil
	}
	return stackOf(p, t.ID, t.Record.Workspace).Reach(ctx)
}

// startStack starts the worktree's stack, if it has one. This is outside a verification, so no failure is a verdict.
func startStack(ctx context.Context, t *task.Session) error {
	if !HasCompose(ctx, t.Project, t.Record.Worktree) {
		return nil
	}
	tree, err := t.Worktree().Checkout().Snapshot(ctx, git.KeepObjects)
	if err != nil {
		return fmt.Errorf("read the worktree's files: %w", err)
	}
	steps := StackSteps(ctx, t, tree)
	runner, err := NewRunner(t, t.Record.Workspace, "stack")
	if err != nil {
		return err
	}
	checks := runner.Run(ctx, gate.Battery{Steps: steps}).Checks
	if failed := ledger.Decisive(checks); failed != nil {
		t.ShowChecks(checks...)
		return problem.CannotRun.Errorf("%s: the stack did not come up: %s", t.ID, failed.Summary).
			WithHint("%s\nNo attempt was spent.", failed.NextAction)
	}
	return nil
}
