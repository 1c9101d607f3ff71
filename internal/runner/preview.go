package runner

import (
	"context"

	"flow/internal/agent"
	"flow/internal/agentrun"
	"flow/internal/handler/status"
	"flow/internal/next"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// Preview is the first agent that a run would start.
type Preview struct {
	Task    ledger.TaskID    `json:"task"`
	State   sm.State         `json:"state"`
	Step    ledger.AgentStep `json:"step,omitempty"` // empty if it would start none
	Command string           `json:"command,omitempty"`
	Brief   string           `json:"brief,omitempty"`
}

// PreviewOf looks past a task's steps that need no agent, supposing that they succeed.
func PreviewOf(ctx context.Context, p *project.Project, id ledger.TaskID, render status.Render) (*Preview, error) {
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	if err := requireLabel(p.Config, &record.Task); err != nil {
		return nil, err
	}
	if err := task.RequireUnheld(&record.Task); err != nil {
		return nil, err
	}
	preview := &Preview{Task: id, State: record.State}
	if record.State == sm.Verifying && p.Config.Agents.Reviewer != nil {
		reviewer, err := agentrun.For(p, agentrun.Reviewer)
		if err != nil {
			return nil, err
		}
		preview.Step, preview.Command = ledger.ReviewWork, reviewer.CLI.CommandLine(agent.Judge)
		return preview, nil
	}
	preview.Step = skipToDeveloper(p, record)
	if preview.Step == "" {
		return preview, nil
	}
	developer, err := agentrun.For(p, agentrun.Developer)
	if err != nil {
		return nil, err
	}
	brief, err := status.BriefOf(ctx, p, record)
	if err != nil {
		return nil, err
	}
	preview.Command, preview.Brief = developer.CLI.CommandLine(agent.Work), render(brief)
	return preview, nil
}

// skipToDeveloper moves a record, in memory, to the first state in which the developer is needed, and returns that step.
// It returns "" for a task that is yet to be triaged, or is past developing.
func skipToDeveloper(p *project.Project, record *ledger.Record) ledger.AgentStep {
	onward := map[sm.State]sm.State{sm.Triaged: sm.Specified, sm.Specified: sm.Contracted, sm.Contracted: sm.Developing}
	for onward[record.State] != "" && stepForAgent(p, record) == "" {
		record.State = onward[record.State]
	}
	return next.ForAuthor(&record.Task)
}
