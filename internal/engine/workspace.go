package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/ports"
	"flow/internal/stack"
	"flow/ledger"
	sm "flow/statemachine"
	"flow/worktree"
)

// worktreesLock is held while a worktree is added or removed: git trips over
// one that another git is halfway through.
const worktreesLock ledger.Lock = "worktrees"

const branchFolder = "flow"

func (e *Engine) worktreeRoot() string {
	return worktree.Root(e.main.Dir, e.config.Worktrees.Dir, e.world.Env.Get("HOME"))
}

// worktreeOf a task that has none here is one that never exists, and not the current folder.
func (e *Engine) worktreeOf(task *ledger.Task) worktree.Worktree {
	return worktree.Of(e.main.Checkout, cmp.Or(task.Worktree, os.DevNull), git.Branch(task.Branch))
}

func (j *job) worktree() worktree.Worktree { return j.worktreeOf(&j.task.Task) }

func (j *job) usualWorktree() string { return filepath.Join(j.worktreeRoot(), string(j.task.ID)) }

func (j *job) identity() ports.Identity {
	return ports.Identity{Repository: j.main.Dir, Task: string(j.task.ID)}
}

// assignWorkspace records whatever the task lacks of its branch, path, project
// name and ports. The caller holds slotsLock.
func (j *job) assignWorkspace(ctx context.Context, others []*ledger.Record) error {
	missing := j.missingPorts(ctx)
	if j.task.Worktree != "" && len(missing) == 0 && !j.task.Elsewhere {
		return nil
	}
	workspace := j.task.Workspace
	workspace.Ports = maps.Clone(workspace.Ports)
	if workspace.Worktree == "" {
		workspace.Worktree = j.usualWorktree()
		workspace.Branch = branchFolder + "/" + string(j.task.ID)
		workspace.ComposeProject = j.identity().ComposeProject()
	}
	if err := j.identity().Assign(workspace.Ports, missing, reservedPorts(append(others, j.task))); err != nil {
		return err
	}
	return j.recordWorkspace(ctx, workspace, missing)
}

// recordWorkspace also tells of each of the named ports that had to step aside.
func (j *job) recordWorkspace(ctx context.Context, workspace ledger.Workspace, names []string) error {
	known := reservedPorts([]*ledger.Record{j.task})
	for _, name := range names {
		port, wanted := workspace.Ports[name], cmp.Or(j.task.Ports[name], j.identity().PreferredPort(name))
		if port != 0 && port != wanted && !known[port] {
			j.remark("Port %d is taken, so %s has %d.", wanted, name, port)
		}
		known[port] = true
	}
	summary := workspace.Worktree
	if len(workspace.Ports) > 0 {
		summary += ", " + describePorts(workspace.Ports)
	}
	return j.recordAssignment(ctx, workspace, summary)
}

func (j *job) recordAssignment(ctx context.Context, workspace ledger.Workspace, summary string) error {
	clone, err := j.ledger.Clone(ctx)
	if err != nil {
		return err
	}
	return j.record(ctx, j.found(sm.Bookkeeper, sm.WorkspaceAssigned, summary, ledger.Data{Workspace: &workspace, Clone: clone}))
}

func describePorts(ports map[string]int) string {
	var each []string
	for _, name := range slices.Sorted(maps.Keys(ports)) {
		each = append(each, fmt.Sprintf("%s on %d", name, ports[name]))
	}
	return cmp.Or(strings.Join(each, ", "), "no ports")
}

func reservedPorts(tasks []*ledger.Record) map[int]bool {
	reserved := map[int]bool{}
	for _, task := range tasks {
		for _, port := range task.Ports {
			reserved[port] = true
		}
	}
	return reserved
}

func (j *job) missingPorts(ctx context.Context) []string {
	return slices.DeleteFunc(j.wantedPorts(ctx), func(name string) bool { return stack.Ports(j.task.Ports).Of(name) != 0 })
}

// topUpPorts gives a task the ports that the config has gained since it started.
func (j *job) topUpPorts(ctx context.Context) error {
	if err := j.goOnHere(ctx); err != nil {
		return err
	}
	if len(j.missingPorts(ctx)) == 0 {
		return nil
	}
	return j.holding(ctx, slotsLock, func() error {
		task, err := j.Load(j.task.ID) // a command that runs alongside may have done it
		if err != nil {
			return err
		}
		j.task = task
		others, err := j.otherTasks()
		if err != nil {
			return err
		}
		return j.assignWorkspace(ctx, others)
	})
}
