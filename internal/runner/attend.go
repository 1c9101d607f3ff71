package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"flow/internal/agentrun"
	"flow/internal/config"
	"flow/internal/obligation"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/relay"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// The exit codes of a request that reaches no command.
const (
	exitRefused   = 3
	exitCannotRun = 5
)

// attendant does for an agent at work what it cannot do from inside a sandbox, be that flow's or its client's.
type attendant struct {
	*assignment
	project   *project.Project
	id        ledger.TaskID
	enclosure *workspace.Enclosure // nil if it is not confined
}

// carryOut runs the assignment's agent, confined if it can be, and attends to it until it has gone.
func (a *assignment) carryOut(ctx context.Context, p *project.Project, owner *ledger.Task) (_ agentrun.Answer, err error) {
	at, request := attendant{assignment: a, project: p, id: owner.ID}, a.request
	request.Env = request.Env.With(map[string]string{project.RelayVariable: filepath.Join(request.Dir, project.RelayFolder)})
	if a.agent.Confinement(ctx).Confined {
		if at.enclosure, err = workspace.EncloseAgent(ctx, p, owner, request.Dir); err != nil {
			return agentrun.Answer{Run: ledger.AgentRun{Step: a.step}}, err
		}
		defer func() { err = errors.Join(err, at.enclosure.Close(ctx)) }()
		request.Under = at.enclosure.Command()
	}

	attending, stop := context.WithCancel(ctx)
	var duties sync.WaitGroup
	defer duties.Wait()
	defer stop()
	duties.Go(func() {
		if err := relay.Serve(attending, request.Dir, project.RelayFolder, at.handle); err != nil {
			p.Warnf("%s: %v", at.id, err)
		}
	})
	duties.Go(func() {
		for at.enclosure != nil && attending.Err() == nil {
			at.syncBranch(attending)
			time.Sleep(relay.Poll)
		}
	})
	return a.agent.Ask(ctx, p.World, owner, a.step, a.folder, request)
}

// syncBranch brings the task's branch and a confined agent's view of it together.
func (at attendant) syncBranch(ctx context.Context) {
	if at.enclosure != nil {
		_ = at.enclosure.Sync(ctx) // Close tries again, and reports it
	}
}

// handle carries out a request as the agent, and for its task alone.
func (at attendant) handle(ctx context.Context, request relay.Request, stdout, stderr io.Writer) (code int) {
	var err error
	switch {
	case project.MayRelay(request):
		code, err = at.runCommand(ctx, request, stdout, stderr)
	case request.Command == project.RelayedDenial:
		err = at.recordDenial(ctx, request.Text)
	case request.Command == project.RelayedObligation:
		err = at.openObligation(ctx, string(request.Text))
	default:
		_, _ = fmt.Fprintln(stderr, "flow: flow run does not carry that out for an agent")
		return exitRefused
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "flow:", problem.Explain(err).Message)
		return exitCannotRun
	}
	return code
}

// world is flow run's own, as the agent. It takes nothing from the agent's environment, whose PATH leads into the worktree.
func (at attendant) world() project.World {
	world := at.project.World
	world.Actor, world.Terminal = "", false
	world.Env = at.agent.Environment(world.Env).With(map[string]string{
		project.TaskVariable: string(at.id), project.StepVariable: string(at.step), project.RelayVariable: "",
	})
	return world
}

func (at attendant) runCommand(ctx context.Context, request relay.Request, stdout, stderr io.Writer) (int, error) {
	self, err := os.Executable()
	if err != nil {
		return 0, fmt.Errorf("find flow's own program: %w", err)
	}
	args := append([]string{self}, strings.Fields(request.Command)...)
	for _, flag := range request.Flags {
		args = append(args, "--"+flag)
	}
	args = append(args, "--", string(at.id))
	if request.Command == "note" || request.Command == "ask" {
		args = append(args, "-")
	}
	at.syncBranch(ctx)
	defer at.syncBranch(ctx)
	return proc.Run(ctx, proc.Command{
		Args: args, Dir: at.project.World.Dir, Env: at.world().Env, Tethered: true,
		Stdin: bytes.NewReader(request.Text), Stdout: stdout, Stderr: stderr,
	})
}

func (at attendant) store() *task.Store { return task.NewStore(at.project.In(at.world())) }

func (at attendant) recordDenial(ctx context.Context, encoded []byte) error {
	var denied ledger.Denied
	if err := json.Unmarshal(encoded, &denied); err != nil {
		return fmt.Errorf("read the denial: %w", err)
	}
	_, err := at.store().WithoutLock(ctx, at.id, func(t *task.Session) error {
		return t.Append(ctx, t.DecisionOf(sm.Bookkeeper, denied.Guard+": "+denied.Action, denied))
	})
	return err
}

func (at attendant) openObligation(ctx context.Context, name string) error {
	configured := at.project.Config.Obligations
	i := slices.IndexFunc(configured, func(o config.Obligation) bool { return o.Name == name && o.AfterCommand != "" })
	if i < 0 {
		return fmt.Errorf("no command opens an obligation %q", name)
	}
	return obligation.Open(ctx, at.store(), at.id, configured[i])
}
