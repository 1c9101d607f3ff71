package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/agent"
	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/review"
)

// isolatedRequest returns a request that starts a reviewer where nothing leads back to the work.
// cleanUp removes its folder.
func isolatedRequest(
	ctx context.Context, p *project.Project, input string,
) (request agent.Request, cleanUp func(), err error) {
	schema, err := review.Schema()
	if err != nil {
		return agent.Request{}, nil, fmt.Errorf("load the schema of the answer: %w", err)
	}
	dir, err := emptyFolder(ctx, p.World.Env)
	if err != nil {
		return agent.Request{}, nil, err
	}
	request = agent.Request{Mode: agent.Judge, Prompt: input, Schema: schema, Dir: dir, Env: isolatedEnv(p)}
	return request, func() { _ = os.RemoveAll(dir) }, nil
}

// emptyFolder makes a folder outside every checkout, since a client looks for its project in the folders above it.
func emptyFolder(ctx context.Context, env proc.Env) (string, error) {
	for _, parent := range []string{os.TempDir(), "/tmp"} {
		_, err := git.Open(ctx, parent, env)
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if errors.Is(err, git.ErrNoRepository) && filepath.IsAbs(parent) {
			return os.MkdirTemp(parent, "flow-review-")
		}
	}
	return "", problem.CannotRun.
		Errorf("the reviewer needs an empty folder outside every git repository, and %s cannot hold one", os.TempDir()).
		WithHint("Set TMPDIR to a folder that is in no repository.")
}

// pointerVariables returns those by which shells, launchers, hosts and flow itself point at a checkout or a task.
func pointerVariables() []string {
	return append(host.ProjectDirVariables(), "OLDPWD", "PWD", "INIT_CWD", "DIRENV_DIR",
		project.TaskVariable, project.ComposeProjectVariable, project.ComposeFileVariable)
}

// isolatedEnv returns flow's environment without whatever leads to a checkout or a task.
// That includes what the config derives from a task, which is set when flow runs under `flow exec`.
func isolatedEnv(p *project.Project) proc.Env {
	hidden := slices.Concat(pointerVariables(), derivedFromTask(p.Config))
	return p.InheritedEnv().Without(func(name string) bool { return slices.Contains(hidden, name) })
}

// derivedFromTask returns the configured variables whose values depend on the task.
// It finds them by expanding the config for two tasks.
func derivedFromTask(settings *config.Config) []string {
	pointers := pointerVariables()
	expandFor := func(id string) map[string]string {
		variables, _ := settings.ExpandEnv(func(name string) (string, bool) { // every name has a value, so it cannot fail
			if strings.HasPrefix(name, "FLOW_") || slices.Contains(pointers, name) {
				return id, true
			}
			return name, true
		})
		return variables
	}
	var names []string
	other := expandFor("other")
	for name, value := range expandFor("one") {
		if value != other[name] && name != "PATH" {
			names = append(names, name)
		}
	}
	return names
}
