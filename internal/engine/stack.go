package engine

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/ports"
	"flow/internal/stack"
	"flow/ledger"
)

// stacksRoot is in git's own folder, so that what flow generates is in no diff and no trace.
func (e *Engine) stacksRoot() string { return filepath.Join(e.main.CommonDir, "flow", "stacks") }

// stackOf gives Compose flow's variables, but not the config's env: that is how the host sees the stack.
func (e *Engine) stackOf(id ledger.TaskID, workspace ledger.Workspace) *stack.Stack {
	return &stack.Stack{Project: workspace.ComposeProject, Root: e.stacksRoot(), Env: e.inherited().With(ownVariables(id, workspace))}
}

// composeIn returns a checkout's Compose files, or nil.
func (e *Engine) composeIn(ctx context.Context, dir string) *stack.Source {
	if e.config.Stack.Off {
		return nil
	}
	return stack.Search{
		Dir: dir, Main: e.main.Dir, Files: e.config.Stack.Files, Env: e.inherited(),
		IsPrivate: func(name string) bool {
			held, err := e.main.ObjectAt(ctx, git.Hash(git.Head), name)
			return err == nil && held == ""
		},
	}.Locate()
}

// launch is a stack that is ready to be started.
type launch struct {
	stack     *stack.Stack
	model     *stack.Model
	workspace ledger.Workspace // with the stack's ports
	published []string         // their names
}

// planLaunch resolves a workspace's Compose files, and has allot find ports for what they publish.
func (j *job) planLaunch(ctx context.Context, source *stack.Source, workspace ledger.Workspace, allot func(*launch, func(int) bool) error) (*launch, error) {
	l := &launch{stack: j.stackOf(j.task.ID, workspace), workspace: workspace}
	l.workspace.Ports = maps.Clone(workspace.Ports)
	var err error
	if l.model, err = l.stack.Read(ctx, source); err != nil {
		return nil, err
	}
	running, err := l.stack.Containers(ctx)
	if err != nil {
		return nil, err
	}
	isTaken := func(port int) bool {
		ours := slices.ContainsFunc(running, func(c stack.Container) bool {
			return c.State != "exited" && c.State != "created" && slices.Contains(c.Ports, port)
		})
		return !ours && ports.InUse(port)
	}
	if err := allot(l, isTaken); err != nil || maps.Equal(l.workspace.Ports, workspace.Ports) {
		return l, err
	}
	// The files may use the ports' variables.
	l.stack.Env = j.stackOf(j.task.ID, l.workspace).Env
	l.model, err = l.stack.Read(ctx, source)
	return l, err
}

// allotPorts fills in the launch's ports, stepping past those of every task.
func (j *job) allotPorts(l *launch, identity ports.Identity, isTaken func(int) bool) error {
	others, err := j.otherTasks()
	if err != nil {
		return err
	}
	reserved := reservedPorts(append(others, j.task))
	for _, port := range l.workspace.Ports {
		reserved[port] = true
	}
	l.published, err = l.model.Allot(l.workspace.Ports, isTaken, func(name string) (int, error) {
		port, err := identity.FreePort(name, reserved)
		reserved[port] = true
		return port, err
	})
	return err
}

// planOf is for running the files of tree.
func (j *job) planOf(ctx context.Context, l *launch, tree git.Hash) stack.Plan {
	made := "" // a container still has the old folder mounted when a checkout is made again
	if link, err := os.Stat(filepath.Join(l.workspace.Worktree, ".git")); err == nil {
		made = link.ModTime().UTC().String()
	}
	return stack.Plan{Ports: l.workspace.Ports, Version: func(path string) string {
		object, err := j.main.ObjectAt(ctx, tree, path)
		if err != nil { // in doubt, it has changed
			object = tree
		}
		return made + string(object)
	}}
}

func (j *job) runLaunch(ctx context.Context, l *launch, log io.Writer) error {
	return l.stack.Up(ctx, l.model, j.config.StackTimeout, log)
}

// stackResult makes a verdict only of a stack that is wrong as the project has written it.
func stackResult(err error) gate.Result {
	if broken, ok := errors.AsType[*stack.ProjectError](err); ok {
		return gate.Result{
			Status: ledger.Failed, Summary: broken.Error(),
			NextAction: "Fix the first error in the output. An ignored file that the stack needs belongs in .worktreeinclude.",
		}
	} else if errors.Is(err, context.Canceled) {
		return gate.Result{Status: ledger.Errored, Summary: gate.Interrupted, NextAction: "Run it again."}
	} else if err != nil {
		trouble := Explain(err)
		return gate.Result{Status: ledger.Errored, Summary: trouble.Message, NextAction: trouble.Hint}
	}
	return gate.Result{Status: ledger.Passed, Summary: "up and healthy"}
}

// prepareSteps is stack.prepare, if the config has it.
func (e *Engine) prepareSteps() []gate.Step {
	if e.config.Stack.Prepare == "" || e.config.Stack.Off {
		return nil
	}
	return []gate.Step{{Name: "prepare", Kind: ledger.PreparationCheck, Command: e.config.Stack.Prepare, Timeout: e.config.CheckTimeout}}
}

// wantedPorts returns the names that must have a port before a checkout is set
// up. Those that a stack will publish cannot be asked of Compose that early, so
// the ones that the config mentions are handed out ahead, for it to take over.
func (j *job) wantedPorts(ctx context.Context) []string {
	names := slices.Clone(j.config.Worktrees.Ports)
	mentioned := j.config.MentionedPorts()
	if len(mentioned) == 0 || j.composeIn(ctx, j.main.Dir) == nil && (j.task.Worktree == "" || j.composeIn(ctx, j.task.Worktree) == nil) {
		return names
	}
	for _, name := range mentioned {
		if !slices.ContainsFunc(names, func(listed string) bool { return config.PortVariable(listed) == config.PortVariable(name) }) {
			names = append(names, name)
		}
	}
	return names
}
