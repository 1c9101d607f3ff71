package setup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"flow/internal/hooks"
	"flow/internal/host"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/workspace"
)

// InstallHooks makes a host call flow, in the main checkout and in every task's worktree.
func InstallHooks(ctx context.Context, s *task.Store, name host.Name) (*hooks.Change, error) {
	program, onPath, err := s.Project.Hooks().Program()
	if err != nil {
		return nil, err
	}
	if !onPath {
		s.Project.Warnf("flow is not on the PATH, so the hooks call %s; install them again if it moves", program)
	}
	return changeHooks(ctx, s, func(checkouts hooks.Project) (*hooks.Change, error) {
		return checkouts.Install(ctx, name, program)
	})
}

// UninstallHooks undoes InstallHooks.
func UninstallHooks(ctx context.Context, s *task.Store, name host.Name) (*hooks.Change, error) {
	return changeHooks(ctx, s, func(checkouts hooks.Project) (*hooks.Change, error) { return checkouts.Uninstall(ctx, name) })
}

func changeHooks(ctx context.Context, s *task.Store, change func(hooks.Project) (*hooks.Change, error)) (*hooks.Change, error) {
	release, err := s.Locks.Acquire(ctx, workspace.HooksLock)
	if err != nil {
		return nil, err
	}
	defer release()
	checkouts, err := allCheckouts(s.Project)
	if err != nil {
		return nil, err
	}
	return change(checkouts)
}

// allCheckouts returns the main checkout and the tasks' worktrees, as places for hooks.
func allCheckouts(p *project.Project) (hooks.Project, error) {
	checkouts := p.Hooks()
	records, _, err := p.LoadAll()
	for _, record := range records {
		if p.WorktreeOf(&record.Task).Exists() {
			checkouts.Worktrees = append(checkouts.Worktrees, p.Main.At(record.Worktree))
		}
	}
	return checkouts, err
}

// ProbeHooks tries each of a host's guards in a throwaway repository. session marks the events as a probe's.
func ProbeHooks(ctx context.Context, p *project.Project, name host.Name, session string) (*hooks.Report, error) {
	checkouts, err := allCheckouts(p)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "flow-probe-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for the probe: %w", err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	return checkouts.Probe(ctx, hooks.Probe{
		Host: name, Session: session, Off: p.Config.Hooks.Disabled,
		Sandbox: func(ctx context.Context) (*hooks.Sandbox, error) { return buildSandbox(ctx, p, dir) },
	})
}

// QuickProbe is ProbeHooks for the checkout at hand, without a throwaway repository.
// It finds no fault with a host whose hooks were never installed.
func QuickProbe(ctx context.Context, p *project.Project, name host.Name, session string) ([]host.Fault, error) {
	if !slices.Contains(p.Hooks().Installed(), name) {
		return nil, nil
	}
	dir := cmp.Or(p.LocationOf(p.Here.Dir).Checkout, p.Main.Dir)
	result, err := p.Hooks().Probe(ctx, hooks.Probe{Host: name, Session: session, Off: p.Config.Hooks.Disabled, Dir: dir})
	if err != nil {
		return nil, err
	}
	return result.Faults, nil
}
