package workspace_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"

	"flow/internal/gate"
	"flow/internal/ports"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

func start(ctx context.Context, store *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return store.WithLock(ctx, id, func(s *task.Session) error {
		base, err := s.Project.Base(ctx)
		if err != nil {
			return err
		}
		return workspace.Start(ctx, s, base)
	})
}

// inSession takes a step on T-1 as a person, under the config as it is now.
func inSession(t *testing.T, r *projecttest.Repo, step func(context.Context, *task.Session) error) (task.Outcome, error) {
	return r.Store().WithLock(t.Context(), "T-1", func(s *task.Session) error { return step(t.Context(), s) })
}

func TestOneOfSeveralTasksGetsTheLastSlot(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "concurrency: 2")
	r.TaskIn("T-0", sm.Developing)
	ids := []ledger.TaskID{"T-1", "T-2", "T-3"}
	for _, id := range ids {
		r.TaskIn(id, sm.Contracted)
	}
	store := r.Store()
	errs := make([]error, len(ids))
	var group sync.WaitGroup
	for i, id := range ids {
		group.Go(func() { _, errs[i] = start(t.Context(), store, id) })
	}
	group.Wait()

	started := 0
	for i, id := range ids {
		record := r.Load(id)
		switch {
		case errs[i] == nil && record.State == sm.Developing:
			started++
		case !errors.Is(errs[i], workspace.ErrNoSlot), record.State != sm.Contracted, record.Worktree != "":
			t.Errorf("%s is %s in %q, after: %v", id, record.State, record.Worktree, errs[i])
		}
	}
	if started != 1 {
		t.Errorf("%d tasks started", started)
	}
}

// onStep is an observer that is called as each step begins.
type onStep func()

func (do onStep) Started(ledger.TaskID, gate.Step, string) { do() }
func (onStep) Finished(ledger.TaskID, ledger.Check)        {}

func TestASlotIsHeldDuringTheSetUpAndFreedIfThatFails(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.TaskIn("T-1", sm.Contracted)
	r.TaskIn("T-2", sm.Contracted)
	r.Configure("concurrency: 1")
	second := r.Store()
	r.Configure("concurrency: 1\nworktrees: {setup: 'exit 3'}")
	first := r.Store()
	var meanwhile error
	first.Project.World.Observer = onStep(func() { _, meanwhile = start(t.Context(), second, "T-2") })

	outcome, err := start(t.Context(), first, "T-1")
	if _, ok := errors.AsType[*workspace.SetupError](err); !ok || projecttest.KindOf(err) != problem.CannotRun {
		t.Errorf("the failed set-up gave %v", err)
	}
	if outcome.Task.State != sm.Contracted || len(outcome.Task.Attempts) > 0 {
		t.Errorf("the failed set-up left %+v", outcome.Task.Status)
	}
	if projecttest.KindOf(meanwhile) != problem.Refused || !strings.Contains(meanwhile.Error(), "T-1 (starting)") {
		t.Errorf("during the set-up, another start gave %v", meanwhile)
	}
	_, err = start(t.Context(), second, "T-2")
	r.Must(err)
}

func TestPorts(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "worktrees: {ports: [web]}")
	r.TaskIn("T-1", sm.Contracted)
	preferred := ports.Identity{Repository: r.Dir, Task: "T-1"}.PreferredPort("web")
	if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", preferred)); err == nil { // or it is taken already
		defer func() { _ = listener.Close() }()
	}
	outcome, err := start(t.Context(), r.Store(), "T-1")
	r.Must(err)
	web := outcome.Task.Ports["web"]
	if want := fmt.Sprintf("Port %d is taken, so web has %d.", preferred, web); strings.Join(outcome.Remarks, "\n") != want {
		t.Errorf("the remarks are %q, want %q", outcome.Remarks, want)
	}

	r.Configure("worktrees: {ports: [web, db]}")
	for _, wantEvents := range []int{1, 0} {
		outcome, err = inSession(t, r, workspace.TopUpPorts)
		r.Must(err)
		if got := outcome.Task.Ports; got["web"] != web || got["db"] == 0 || got["db"] == web || len(outcome.Events) != wantEvents {
			t.Errorf("topped up to %v in %d events", got, len(outcome.Events))
		}
	}
}

func TestATaskStepsPastAnotherTasksIdlePort(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "worktrees: {ports: [web]}")
	wanted := ports.Identity{Repository: r.Dir, Task: "T-2"}.PreferredPort("web")
	r.TaskIn("T-1", sm.Developing)
	_, err := inSession(t, r, func(ctx context.Context, s *task.Session) error {
		assigned := s.Record.Workspace
		assigned.Ports = map[string]int{"web": wanted}
		return s.Append(ctx, s.DecisionOf(sm.Bookkeeper, "another port", ledger.WorkspaceAssigned{Workspace: assigned}))
	})
	r.Must(err)
	if got := r.TaskIn("T-2", sm.Developing).Ports["web"]; got == wanted || got == 0 {
		t.Errorf("T-2 has the port %d, and T-1 has %d", got, wanted)
	}
}
