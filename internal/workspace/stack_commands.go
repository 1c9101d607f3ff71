package workspace

import (
	"context"

	"flow/internal/project"
	"flow/internal/stack"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// StackUp builds what has changed, starts a task's stack and waits until it is healthy.
func StackUp(ctx context.Context, s *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if t.Record.Parked {
			return task.ExplainBlock(t.Task())
		}
		if err := Ready(ctx, t); err != nil {
			return err
		}
		if !HasCompose(ctx, t.Project, t.Record.Worktree) {
			t.Remarkf("%s has no stack: its worktree has no Compose file, or the config turns stacks off.", id)
			return nil
		}
		if err := startStack(ctx, t); err != nil {
			return err
		}
		t.Remarkf("The stack %s is up, with %s.", t.Record.ComposeProject, describePorts(t.Record.Ports))
		return nil
	})
}

// StackDown removes a task's containers and networks.
// Its data and images go too if volumes is set, or if the task is closed.
func StackDown(ctx context.Context, s *task.Store, id ledger.TaskID, volumes bool) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
		RemoveScratchStack(ctx, t)
		own := stackOf(t.Project, id, t.Record.History.LastWorkspace)
		if !own.Exists() {
			t.Remarkf("%s has no stack.", id)
			return nil
		}
		if err := own.Reach(ctx); err != nil {
			return err
		}
		end, outcome := own.Down, "is down; its volumes and ports are kept"
		if volumes || t.Record.State == sm.Closed {
			end, outcome = own.Remove, "is removed, with its volumes and images"
		}
		if err := end(ctx); err != nil {
			return err
		}
		t.Remarkf("The stack %s %s.", own.Project, outcome)
		return nil
	})
}

// StackStatus is a task's stack as the container engine reports it.
type StackStatus struct {
	Task       ledger.TaskID     `json:"task"`
	Project    string            `json:"compose_project"`
	Up         bool              `json:"up"` // a service is running, and none is faulty or still starting
	Ports      map[string]int    `json:"ports"`
	Containers []stack.Container `json:"services"`
}

// StatusOfStack asks the container engine about a task's stack.
func StatusOfStack(ctx context.Context, p *project.Project, id ledger.TaskID) (*StackStatus, error) {
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	own := stackOf(p, id, record.History.LastWorkspace)
	status := &StackStatus{Task: id, Project: own.Project, Ports: record.Ports, Containers: []stack.Container{}}
	if !own.Exists() && !HasCompose(ctx, p, record.Worktree) {
		return status, nil
	}
	if err := own.Reach(ctx); err != nil {
		return nil, err
	}
	status.Containers, err = own.Containers(ctx)
	if err != nil {
		return nil, err
	}
	status.Up = stack.IsUp(status.Containers)
	return status, nil
}
