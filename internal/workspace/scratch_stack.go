package workspace

import (
	"context"
	"fmt"
	"io"

	"flow/internal/gate"
	"flow/internal/problem"
	"flow/internal/stack"
	"flow/internal/task"
	"flow/ledger"
)

// RemoveScratchStack removes the stack of the task's scratch checkout, if it has one. The files stay.
func RemoveScratchStack(ctx context.Context, t *task.Session) {
	scratch := ledger.Workspace{ComposeProject: scratchIdentityOf(t.Project, t.ID).ComposeProject()}
	endStack(ctx, t, scratch, (*stack.Stack).Remove)
}

// StackError returns an error if a check had no stack to run against, and so has shown nothing by failing.
func (s *Scratch) StackError() error {
	if s.stackResult == nil || s.stackResult.Status == ledger.Passed {
		return nil
	}
	return problem.CannotRun.Errorf("%s: in a scratch checkout, %s", s.session.ID, s.stackResult.Summary).
		WithHint("%s", s.stackResult.NextAction)
}

// bringUp gives the files in the checkout a stack of their own, when the first check asks for one.
func (s *Scratch) bringUp(ctx context.Context, log io.Writer) gate.Result {
	if s.stackResult == nil {
		result := s.startAndPrepareStack(ctx, log)
		if result.Status != ledger.Passed {
			result.Summary = "its stack did not come up: " + result.Summary
			result.NextAction += "\nA gate or check that needs none can say `stack: false`."
		}
		s.stackResult = &result
	}
	return *s.stackResult
}

func (s *Scratch) startAndPrepareStack(ctx context.Context, log io.Writer) gate.Result {
	if err := s.startStack(ctx, log); err != nil {
		return stackResult(err)
	}
	for _, step := range PrepareSteps(s.session.Project.Config) {
		check := s.Runner.Within(s.Runner.Place).One(ctx, step)
		if check.Status != ledger.Passed {
			fmt.Fprintln(log, check.Excerpt)
			return gate.Result{
				Status: check.Status, Summary: "stack.prepare: " + check.Summary,
				NextAction: "Fix the first error in the output.",
			}
		}
	}
	return stackResult(nil)
}

func (s *Scratch) startStack(ctx context.Context, log io.Writer) error {
	t := s.session
	source := findCompose(ctx, t.Project, s.Workspace.Worktree)
	if source == nil {
		return nil
	}
	planned, err := planLaunch(ctx, t, source, s.Workspace, func(l *launch) error {
		return l.allotPorts(t, scratchIdentityOf(t.Project, t.ID))
	})
	if err != nil {
		return err
	}
	if err := planned.save(ctx, t.Project.Main, s.commit); err != nil {
		return err
	}
	planned.stack.Twin = t.Record.ComposeProject
	s.Workspace = planned.workspace
	if err := s.pointRunner(); err != nil {
		return err
	}
	return planned.stack.Up(ctx, planned.model, t.Project.Config.StackTimeout, log)
}
