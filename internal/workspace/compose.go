package workspace

import (
	"context"
	"errors"
	"os"
	"strings"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/stack"
	"flow/internal/task"
	"flow/ledger"
)

// The names of the checks that make a stack ready, and of the one that looks at it afterwards.
const (
	StackCheck    = "stack"
	PrepareCheck  = "prepare"
	ServicesCheck = "services"
)

// stackOf returns a workspace's stack, which need not exist. Compose gets flow's
// variables but not the config's env, which is how the host sees the stack.
func stackOf(p *project.Project, id ledger.TaskID, in ledger.Workspace) *stack.Stack {
	env := p.InheritedEnv().With(identityVariables(id, in))
	return &stack.Stack{Project: in.ComposeProject, Root: p.StacksDir(), Env: env}
}

// findCompose returns a checkout's Compose files, or nil if it has none or the config turns stacks off.
func findCompose(ctx context.Context, p *project.Project, dir string) *stack.Source {
	if p.Config.Stack.Off || dir == "" {
		return nil
	}
	return stack.Search{
		Dir: dir, Main: p.Main.Dir, Files: p.Config.Stack.Files, Env: p.InheritedEnv(),
		IsPrivate: func(name string) bool { // not committed, so no worktree has it
			committed, err := p.Main.ObjectAt(ctx, git.Hash(git.Head), name)
			return err == nil && committed == ""
		},
	}.Locate()
}

// HasCompose reports whether the checkout in dir would get a stack.
func HasCompose(ctx context.Context, p *project.Project, dir string) bool {
	return findCompose(ctx, p, dir) != nil
}

// ComposeFiles returns the files of the stack that a task would get, as the main checkout has them.
func ComposeFiles(ctx context.Context, p *project.Project) (files []string) {
	if source := findCompose(ctx, p, p.Main.Dir); source != nil {
		for _, file := range source.Files {
			files = append(files, strings.TrimPrefix(file, p.Main.Dir+string(os.PathSeparator)))
		}
	}
	return files
}

// ReachEngine returns an error unless Compose is installed and its engine answers.
func ReachEngine(ctx context.Context, p *project.Project) error {
	return stackOf(p, "", ledger.Workspace{}).Reach(ctx)
}

// Stacks returns the stacks that flow started and has not removed.
func Stacks(p *project.Project) []*stack.Stack {
	var stacks []*stack.Stack
	folders, _ := os.ReadDir(p.StacksDir()) // there may be none
	for _, folder := range folders {
		if started := stackOf(p, "", ledger.Workspace{ComposeProject: folder.Name()}); started.Exists() {
			stacks = append(stacks, started)
		}
	}
	return stacks
}

// PrepareSteps returns the step that runs stack.prepare, or none if the config has none.
func PrepareSteps(settings *config.Config) []gate.Step {
	if settings.Stack.Prepare == "" || settings.Stack.Off {
		return nil
	}
	return []gate.Step{
		{Name: PrepareCheck, Kind: ledger.PreparationCheck, Command: settings.Stack.Prepare, Timeout: settings.CheckTimeout},
	}
}

// stackResult turns the start of a stack into a check's result.
// Only a stack that is wrong as the project has written it is a failure.
func stackResult(err error) gate.Result {
	if err == nil {
		return gate.Result{Status: ledger.Passed, Summary: "up and healthy"}
	}
	if broken, ok := errors.AsType[*stack.ProjectError](err); ok {
		return gate.Result{
			Status: ledger.Failed, Summary: broken.Error(),
			NextAction: "Fix the first error in the output. An ignored file that the stack needs belongs in .worktreeinclude.",
		}
	}
	if errors.Is(err, context.Canceled) {
		return gate.Result{Status: ledger.Errored, Summary: ledger.Interrupted, NextAction: "Run it again."}
	}
	trouble := problem.Explain(err)
	return gate.Result{Status: ledger.Errored, Summary: trouble.Message, NextAction: trouble.Hint}
}

// stackEnding is (*stack.Stack).Down, which keeps a stack's data, or (*stack.Stack).Remove.
type stackEnding func(*stack.Stack, context.Context) error

// endStack stops or removes a workspace's stack, if it has one, even after Ctrl-C. A failure is only a warning.
func endStack(ctx context.Context, t *task.Session, in ledger.Workspace, end stackEnding) {
	started := stackOf(t.Project, t.ID, in)
	if !started.Exists() {
		return
	}
	if err := end(started, context.WithoutCancel(ctx)); err != nil {
		t.Project.Warnf("the stack %s is left behind: %v; remove it with: flow stack down %s --volumes",
			started.Project, err, t.ID)
	}
}
