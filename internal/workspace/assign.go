package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flow/internal/config"
	"flow/internal/ports"
	"flow/internal/project"
	"flow/internal/stack"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// identityOf returns what a task's ports and Compose project are derived from.
func identityOf(p *project.Project, id ledger.TaskID) ports.Identity {
	return ports.Identity{Repository: p.Main.Dir, Task: string(id)}
}

// scratchIdentityOf is identityOf for the task's scratch checkout.
func scratchIdentityOf(p *project.Project, id ledger.TaskID) ports.Identity {
	return identityOf(p, id+" scratch")
}

// TopUpPorts takes a task over if it is elsewhere, and gives it the ports that the config has gained since it started.
func TopUpPorts(ctx context.Context, t *task.Session) error {
	if err := TakeOver(ctx, t); err != nil {
		return err
	}
	if len(missingPorts(ctx, t)) == 0 {
		return nil
	}
	return lockAndAssign(ctx, t)
}

// lockAndAssign is assign for a caller that does not hold slotsLock.
func lockAndAssign(ctx context.Context, t *task.Session) error {
	return t.Holding(ctx, slotsLock, func() error {
		// A command that runs without the task's lock may have done it meanwhile.
		if err := t.Reload(); err != nil {
			return err
		}
		others, err := otherTasks(t)
		if err != nil {
			return err
		}
		return assign(ctx, t, others)
	})
}

// assign records whatever the task lacks of its branch, path, Compose project and ports. The caller holds slotsLock.
func assign(ctx context.Context, t *task.Session, others []*ledger.Record) error {
	missing := missingPorts(ctx, t)
	if t.Record.Worktree != "" && len(missing) == 0 && !t.Record.Elsewhere {
		return nil
	}
	identity := identityOf(t.Project, t.ID)
	assigned := t.Record.Workspace
	assigned.Ports = maps.Clone(assigned.Ports)
	if assigned.Worktree == "" {
		assigned.Worktree = t.Project.DefaultWorktreeDir(t.ID)
		assigned.Branch = string(project.BranchOf(t.ID))
		assigned.ComposeProject = identity.ComposeProject()
	}
	if err := identity.Assign(assigned.Ports, missing, reservedPorts(append(others, t.Record)...)); err != nil {
		return fmt.Errorf("assign ports: %w", err)
	}
	return recordWithPorts(ctx, t, assigned, missing)
}

// recordWithPorts records a workspace, and tells of each of the named ports that had to step aside.
func recordWithPorts(ctx context.Context, t *task.Session, assigned ledger.Workspace, names []string) error {
	known := reservedPorts(t.Record)
	for _, name := range names {
		port := assigned.Ports[name]
		wanted := cmp.Or(t.Record.Ports[name], identityOf(t.Project, t.ID).PreferredPort(name))
		if port != 0 && port != wanted && !known[port] {
			t.Remarkf("Port %d is taken, so %s has %d.", wanted, name, port)
		}
		known[port] = true
	}
	summary := assigned.Worktree
	if len(assigned.Ports) > 0 {
		summary += ", " + describePorts(assigned.Ports)
	}
	return t.Append(ctx, t.DecisionOf(sm.Bookkeeper, summary, ledger.WorkspaceAssigned{Workspace: assigned}))
}

func describePorts(byName map[string]int) string {
	var each []string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		each = append(each, fmt.Sprintf("%s on %d", name, byName[name]))
	}
	return cmp.Or(strings.Join(each, ", "), "no ports")
}

// reservedPorts returns the set of the tasks' ports.
func reservedPorts(records ...*ledger.Record) map[int]bool {
	reserved := map[int]bool{}
	for _, record := range records {
		for _, port := range record.Ports {
			reserved[port] = true
		}
	}
	return reserved
}

// allReservedPorts returns the set of every task's ports.
func allReservedPorts(t *task.Session) (map[int]bool, error) {
	others, err := otherTasks(t)
	return reservedPorts(append(others, t.Record)...), err
}

// missingPorts returns the names of the ports that the task should have and lacks.
func missingPorts(ctx context.Context, t *task.Session) []string {
	assigned := stack.Ports(t.Record.Ports)
	wanted := wantedPorts(ctx, t.Project, t.Task())
	return slices.DeleteFunc(wanted, func(name string) bool { return assigned.Of(name) != 0 })
}

// wantedPorts returns the names that must have a port before a checkout is set
// up. Those that a stack will publish cannot be asked of Compose that early, so
// the ones that the config mentions are handed out ahead, for it to take over.
func wantedPorts(ctx context.Context, p *project.Project, owner *ledger.Task) []string {
	names := slices.Clone(p.Config.Worktrees.Ports)
	mentioned := p.Config.MentionedPorts()
	if len(mentioned) == 0 {
		return names
	}
	if !HasCompose(ctx, p, p.Source().Dir) && !HasCompose(ctx, p, owner.Worktree) {
		return names
	}
	for _, name := range mentioned {
		sameVariable := func(listed string) bool { return config.PortVariable(listed) == config.PortVariable(name) }
		if !slices.ContainsFunc(names, sameVariable) {
			names = append(names, name)
		}
	}
	return names
}
