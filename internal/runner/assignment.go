package runner

import (
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"flow/internal/agent"
	"flow/internal/agentrun"
	"flow/internal/handler/status"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// assignment is one step that the developer agent is started for.
type assignment struct {
	agent   agentrun.Agent
	step    ledger.AgentStep
	folder  string // for its brief and its log, among the task's artifacts
	request agent.Request
}

// writesTerms reports whether a step comes before the task has a worktree.
func writesTerms(step ledger.AgentStep) bool {
	return step == ledger.WriteSpec || step == ledger.WriteContract
}

// agentDir returns where a step's agent works: in the worktree or, before there is one, in a checkout of the base.
func agentDir(t *task.Session, step ledger.AgentStep) string {
	if writesTerms(step) {
		return t.Project.ScratchOf(t.ID).Checkout().Dir
	}
	return t.Record.Worktree
}

// assign makes ready all that the developer needs for a step, and records that it starts.
func assign(ctx context.Context, t *task.Session, step ledger.AgentStep, render status.Render) (*assignment, error) {
	developer, err := agentrun.For(t.Project, agentrun.Developer)
	if err != nil {
		return nil, err
	}
	ready, err := readyWorkspace(ctx, t, step)
	if err != nil {
		return nil, err
	}
	place, err := workspace.PlaceOf(t.Project, t.ID, ready)
	if err != nil {
		return nil, err
	}
	if err := hideCopies(ctx, t.Project, place.Dir); err != nil {
		return nil, err
	}
	copyVariables, err := makeCopies(t.Task(), place.Dir, step)
	if err != nil {
		return nil, err
	}
	brief, err := status.BriefOf(ctx, t.Project, t.Record)
	if err != nil {
		return nil, err
	}
	request := agent.Request{Mode: agent.Work, Prompt: render(brief), Dir: place.Dir, Env: place.Env.With(copyVariables)}
	request.Readable = project.CopiesFolder
	saved, err := t.SaveInNewFolder(string(step), "brief.md", []byte(request.Prompt))
	if err != nil {
		return nil, err
	}
	plan := terms.CheckpointsOf(t.Task())
	run := ledger.AgentRun{Step: step, Confinement: developer.Confinement(ctx)}
	started := ledger.AgentStarted{Agent: run, Checkpoints: &plan, Evidence: []ledger.Evidence{saved}}
	if err := t.Append(ctx, t.DecisionOf(sm.Bookkeeper, string(step)+" by "+string(developer.Actor), started)); err != nil {
		return nil, err
	}
	return &assignment{agent: developer, step: step, folder: path.Dir(saved.Path), request: request}, nil
}

// readyWorkspace makes ready the checkout in which a step's agent works.
func readyWorkspace(ctx context.Context, t *task.Session, step ledger.AgentStep) (ledger.Workspace, error) {
	if !writesTerms(step) {
		if _, err := terms.FrozenOrSendBack(ctx, t); err != nil {
			return ledger.Workspace{}, err
		}
		err := workspace.Ready(ctx, t)
		return t.Record.Workspace, err
	}
	if step == ledger.WriteContract {
		if err := terms.DraftForAgent(ctx, t); err != nil {
			return ledger.Workspace{}, err
		}
	}
	scratch, err := workspace.OpenScratch(ctx, t, "setup")
	if err != nil {
		return ledger.Workspace{}, err
	}
	start, err := t.Project.StartingPoint(ctx, t.ID)
	if err != nil {
		return ledger.Workspace{}, err
	}
	if err := scratch.CheckOut(ctx, start); err != nil {
		return ledger.Workspace{}, err
	}
	return scratch.Workspace, nil
}

// finish takes in what the agent wrote and records its end. What it answered is of no interest.
// A spec or a contract is judged at once, and work in the next turn.
func (a *assignment) finish(ctx context.Context, t *task.Session, run ledger.AgentRun, agentErr error) error {
	if err := importQuestion(ctx, t, a.request.Dir, a.agent.Actor); err != nil {
		return err
	}
	refusal, err := importCopies(t, a.request.Dir, a.step)
	if err != nil {
		return err
	}
	if agentErr != nil {
		err := a.agent.RecordError(ctx, t, run, agentErr)
		if t.Record.IsAsking() && ctx.Err() == nil { // a script may well end with an error once it has asked
			t.Project.Warnf("%s", problem.Explain(err).Message)
			return task.ExplainQuestion(t.Task())
		}
		return err
	}
	finished := t.DecisionOf(a.agent.Actor, string(a.step)+describeUsage(run), ledger.AgentFinished{Agent: run})
	if err := t.Append(ctx, finished); err != nil {
		return err
	}
	if err := task.RequireUnheld(t.Task()); err != nil {
		return err
	}
	switch state := t.Record.State; {
	case t.Record.History.OwesTurn(a.step): // its question was answered while it worked
		return nil
	case a.step == ledger.WriteSpec && state == sm.Triaged:
		return judgeSpec(ctx, t)
	case a.step == ledger.WriteContract && state == sm.Specified:
		return judgeContract(ctx, t, refusal)
	}
	return nil
}

func describeUsage(run ledger.AgentRun) string {
	usage := " in " + (time.Duration(run.DurationMS) * time.Millisecond).Round(time.Second).String()
	if tokens := run.InputTokens + run.OutputTokens; tokens > 0 {
		usage += fmt.Sprintf(", %d tokens", tokens)
	}
	if run.CostUSD > 0 {
		usage += fmt.Sprintf(", $%.2f", run.CostUSD)
	}
	if len(run.Refused) > 0 {
		usage += "; its client refused " + text.Shorten(strings.Join(run.Refused, ", "), 200)
	}
	return usage
}
