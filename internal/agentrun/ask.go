package agentrun

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"

	"flow/internal/agent"
	"flow/internal/gate"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// Answer is what an agent said, unchecked, and what its run took.
type Answer struct {
	Text string
	Run  ledger.AgentRun
}

// Ask runs the agent for a step of a task. Its output goes to a file in folder, which is one of the task's.
// The answer's Run is fit for the record even if there is an error.
func (a Agent) Ask(
	ctx context.Context, world project.World, owner *ledger.Task,
	step ledger.AgentStep, folder string, request agent.Request,
) (Answer, error) {
	run := ledger.AgentRun{Step: step, Log: path.Join(folder, "agent.log")}
	log, err := os.OpenFile(owner.Path(run.Log), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return Answer{Run: run}, fmt.Errorf("open the agent's log: %w", err)
	}
	defer func() { _ = log.Close() }() // nothing depends on the log
	request.Log = log
	return a.askObserved(ctx, world, owner, run, request)
}

// AskOffTheRecord is Ask for a run whose output belongs in no task's folder.
func (a Agent) AskOffTheRecord(
	ctx context.Context, world project.World, owner *ledger.Task, step ledger.AgentStep, request agent.Request,
) (Answer, error) {
	log, err := os.CreateTemp("", "flow-"+string(step)+"-*.log")
	if err != nil {
		return Answer{}, fmt.Errorf("create the agent's log: %w", err)
	}
	defer func() {
		_ = log.Close()
		_ = os.Remove(log.Name())
	}()
	request.Log = log
	return a.askObserved(ctx, world, owner, ledger.AgentRun{Step: step}, request)
}

// askObserved runs the agent, shows it at work as a check would be, and fills in what the run took.
// Every prompt leaves here, and so it is here that it loses its secrets.
func (a Agent) askObserved(
	ctx context.Context, world project.World, owner *ledger.Task, run ledger.AgentRun, request agent.Request,
) (Answer, error) {
	request.Prompt = a.project.Redactor(owner.Worktree).Document(request.Prompt)
	request.Env = a.Environment(request.Env)
	run.Confinement = a.Confinement(ctx)
	if run.Confined && request.Mode == agent.Judge {
		request.Under = workspace.Blindfold(a.project, a.namedFiles())
	}
	world.Observer.Started(owner.ID, gate.Step{Name: string(run.Step), Command: string(a.Actor)}, request.Log.Name())
	started := world.Now()
	done := a.project.Announce(ctx, project.Activity{Task: owner.ID, Step: run.Step, Actor: a.Actor, Started: started, Log: request.Log.Name()})
	disarm := a.arm(ctx, owner.ID, &request)
	reply, err := a.CLI.Ask(ctx, request)
	disarm()
	done()
	run.DurationMS = world.Now().Sub(started).Milliseconds()
	run.InputTokens, run.OutputTokens, run.CostUSD = reply.InputTokens, reply.OutputTokens, reply.CostUSD

	shown := ledger.Check{
		Name: string(run.Step), Status: ledger.Passed, Summary: string(a.Actor) + " has ended",
		DurationMS: run.DurationMS, Log: run.Log,
	}
	if err != nil {
		shown.Status, shown.Summary = ledger.Errored, string(a.Actor)+" could not run"
	}
	world.Observer.Finished(owner.ID, shown)
	run.Refused = a.reportRefused(owner.ID, a.project.Redactor(owner.Worktree), reply.Refused)
	return Answer{Text: reply.Text, Run: run}, err
}

// RecordError records that the agent gave no answer that can be used, which costs no attempt.
// It returns the error for that.
func (a Agent) RecordError(
	ctx context.Context, t *task.Session, run ledger.AgentRun, cause error, evidence ...ledger.Evidence,
) error {
	explained := problem.Explain(cause)
	why := t.Redactor().Output(explained.Message)
	if errors.Is(cause, context.Canceled) {
		why = ledger.Interrupted
	}
	errored := ledger.AgentErrored{Agent: run, Reason: why, Evidence: evidence}
	entry := t.DecisionOf(sm.Bookkeeper, string(a.Actor)+": "+why, errored)
	trouble := problem.CannotRun.Errorf("%s: %s could not run: %s", t.ID, a.Actor, why).
		WithHint("%s\nIts output is in %s\nNo attempt was spent.", explained.Hint, t.Record.Path(run.Log))
	return t.RecordNoVerdict(ctx, entry, trouble)
}
