package workspace

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/ports"
	"flow/internal/project"
	"flow/internal/stack"
	"flow/internal/task"
	"flow/ledger"
)

// launch is a stack that is about to be started.
type launch struct {
	stack     *stack.Stack
	model     *stack.Model
	running   []stack.Container // the stack's own, from an earlier start
	workspace ledger.Workspace  // with the stack's ports
	published []string          // the names of those ports
}

// planLaunch resolves a workspace's Compose files, and has allot find ports for what they publish.
func planLaunch(
	ctx context.Context, t *task.Session, source *stack.Source, in ledger.Workspace, allot func(*launch) error,
) (*launch, error) {
	own := stackOf(t.Project, t.ID, in)
	model, err := own.Read(ctx, source)
	if err != nil {
		return nil, err
	}
	running, err := own.Containers(ctx)
	if err != nil {
		return nil, err
	}
	l := &launch{stack: own, model: model, running: running, workspace: in}
	l.workspace.Ports = maps.Clone(in.Ports)
	if err := allot(l); err != nil {
		return nil, err
	}
	if maps.Equal(l.workspace.Ports, in.Ports) {
		return l, nil
	}
	// The files may use the ports' variables, so they are read again.
	l.stack.Env = stackOf(t.Project, t.ID, l.workspace).Env
	l.model, err = l.stack.Read(ctx, source)
	return l, err
}

// allotPorts fills in the launch's ports, stepping past those of every task.
func (l *launch) allotPorts(t *task.Session, identity ports.Identity) error {
	reserved, err := allReservedPorts(t)
	if err != nil {
		return err
	}
	for _, port := range l.workspace.Ports {
		reserved[port] = true
	}
	l.published, err = l.model.Allot(l.workspace.Ports, l.isTakenByOther, func(name string) (int, error) {
		port, err := identity.FreePort(name, reserved)
		reserved[port] = true
		return port, err
	})
	return err
}

// isTakenByOther reports whether something other than this stack listens on a port.
func (l *launch) isTakenByOther(port int) bool {
	ours := slices.ContainsFunc(l.running, func(container stack.Container) bool {
		return container.State != "exited" && container.State != "created" && slices.Contains(container.Ports, port)
	})
	return !ours && ports.InUse(port)
}

// save writes the Compose file that runs the files of tree.
func (l *launch) save(ctx context.Context, main *git.Repo, tree git.Hash) error {
	// A container still has the old folder mounted when a checkout is made again, so that counts as a change.
	checkoutMade := ""
	if link, err := os.Stat(filepath.Join(l.workspace.Worktree, ".git")); err == nil {
		checkoutMade = link.ModTime().UTC().String()
	}
	versionOf := func(path string) string {
		object, err := main.ObjectAt(ctx, tree, path)
		if err != nil { // so it counts as changed whenever anything has
			object = tree
		}
		return checkoutMade + string(object)
	}
	return l.stack.Save(l.model, stack.Plan{Ports: l.workspace.Ports, Version: versionOf})
}

// warnOfLeaks names the ways in which a check could reach something other than the task's own stack.
func (l *launch) warnOfLeaks(p *project.Project) {
	for _, warning := range l.model.Unisolated() {
		p.World.Warn(warning)
	}
	for _, stale := range l.model.StaleInEnvFiles(l.workspace.Ports) {
		if _, overridden := p.Config.Env[stale.Setting]; overridden {
			continue
		}
		p.Warnf("%s: %s names port %s, which is remapped to %d for this task; set %[2]s under env in %[5]s, with ${%s}",
			stale.Where, stale.Setting, stale.Port, stack.Ports(l.workspace.Ports).Of(stale.Name),
			project.ConfigFile, config.PortVariable(stale.Name))
	}
	for _, stale := range l.model.StaleInServices(l.workspace.Ports) {
		p.Warnf("the service %s: %s names port %s of the host, which is remapped to %d for this task, so it leads to "+
			"another stack; write ${%s:-%[3]s} in its place",
			stale.Where, stale.Setting, stale.Port, stack.Ports(l.workspace.Ports).Of(stale.Name), config.PortVariable(stale.Name))
	}
	for _, name := range p.Config.MentionedPorts() {
		listed := slices.ContainsFunc(p.Config.Worktrees.Ports, func(port string) bool { return stack.PortName(port) == name })
		if !listed && !slices.Contains(l.published, name) {
			p.Warnf("%s uses %s, and no service publishes that port", project.ConfigFile, config.PortVariable(name))
		}
	}
}
