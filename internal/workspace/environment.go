package workspace

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

// NewRunner returns a runner for checks in a workspace. Their output goes to a new folder among the task's artifacts.
func NewRunner(t *task.Session, in ledger.Workspace, occasion string) (*gate.Runner, error) {
	runner, err := newRunnerWithoutLogs(t, in)
	if err != nil {
		return nil, err
	}
	runner.LogRoot = t.Record.Dir
	runner.LogFolder, err = t.NewFolder(occasion)
	return runner, err
}

// NewTrialRunner returns a runner for an unrecorded run in the task's worktree.
// Its output replaces that of the last one.
func NewTrialRunner(t *task.Session) (*gate.Runner, error) {
	runner, err := newRunnerWithoutLogs(t, t.Record.Workspace)
	if err != nil {
		return nil, err
	}
	logs := trialLogsDir(t.Project, t.ID)
	// The folder itself stays, since a confined agent has it mounted.
	old, _ := os.ReadDir(logs)
	for _, entry := range old {
		_ = os.RemoveAll(filepath.Join(logs, entry.Name())) // a log that stays makes its check say so
	}
	if err := os.MkdirAll(logs, 0o777); err != nil {
		return nil, fmt.Errorf("make a folder for the logs: %w", err)
	}
	runner.LogFolder = filepath.ToSlash(logs)
	return runner, nil
}

func newRunnerWithoutLogs(t *task.Session, in ledger.Workspace) (*gate.Runner, error) {
	place, err := PlaceOf(t.Project, t.ID, in)
	if err != nil {
		return nil, err
	}
	world := t.Project.World
	return &gate.Runner{
		Task: t.ID, Place: place, Version: world.Version, Observer: world.Observer, Now: world.Now, Confine: confineChecks(t),
	}, nil
}

// PlaceOf returns the folder and the environment in which a task's commands run in a workspace.
func PlaceOf(p *project.Project, id ledger.TaskID, in ledger.Workspace) (gate.Place, error) {
	variables, err := variablesIn(p, id, in)
	if err != nil {
		return gate.Place{}, err
	}
	env := p.InheritedEnv().
		Without(func(name string) bool { return name == project.ActorVariable }).
		With(variables).
		With(map[string]string{project.InsideVariable: "gate"})
	return gate.Place{Dir: in.Worktree, Env: env, Variables: variables, PassedOn: p.PassedOn(), Redactor: p.Redactor(in.Worktree)}, nil
}

// identityVariables returns the variables that name a task, its Compose project and its ports.
func identityVariables(id ledger.TaskID, in ledger.Workspace) map[string]string {
	variables := map[string]string{project.TaskVariable: string(id), project.ComposeProjectVariable: in.ComposeProject}
	for name, port := range in.Ports {
		variables[config.PortVariable(name)] = strconv.Itoa(port)
	}
	return variables
}

// variablesIn returns all that flow adds to the environment of a task's commands in a workspace.
func variablesIn(p *project.Project, id ledger.TaskID, in ledger.Workspace) (map[string]string, error) {
	variables := identityVariables(id, in)
	if own := stackOf(p, id, in); own.Exists() && !p.Config.Stack.Off {
		variables[project.ComposeFileVariable] = own.File() // so that a gate's own compose command stays in this stack
	}
	configured, err := p.Config.ExpandEnv(p.InheritedEnv().With(variables).Lookup)
	if err != nil {
		return nil, problem.BadInput.InFile(project.ConfigPath(p.Main), err)
	}
	maps.Copy(variables, configured)
	maps.Copy(variables, routesInto(p, p.InheritedEnv().With(variables), in.Worktree))
	return variables, nil
}
