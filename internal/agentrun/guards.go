package agentrun

import (
	"context"

	"flow/internal/agent"
	"flow/internal/host"
	"flow/internal/redact"
	"flow/internal/text"
	"flow/ledger"
)

// arm gives a developer flow's hooks for one run. An agent that cannot have them still starts, since guards only bring a verdict sooner.
func (a Agent) arm(ctx context.Context, id ledger.TaskID, request *agent.Request) (disarm func()) {
	name := host.Name(a.CLI.Preset)
	if request.Mode != agent.Work || name.Hooks() == nil {
		return func() {}
	}
	repository := a.project.Hooks()
	repository.Env = request.Env
	armed, err := repository.Arm(ctx, name, a.project.Main.At(request.Dir))
	if err != nil {
		a.project.Warnf("%s: flow's guards are not armed for %s: %v", id, a.Actor, err)
	}
	for _, fault := range armed.Faults {
		a.project.Warnf("%s: flow's guards are not armed for %s: %s; %s", id, a.Actor, fault.Problem, fault.Remedy)
	}
	request.Hooks = armed.Settings
	return armed.Disarm
}

// reportRefused tells the person which calls the client refused, since the work may be unfinished for want of them.
// It returns them as they go on the record.
func (a Agent) reportRefused(id ledger.TaskID, redactor *redact.Redactor, calls []string) []string {
	const most, longest = 20, 200
	var shown []string
	for _, call := range calls[:min(len(calls), most)] {
		line := text.Shorten(text.Line(redactor.Output(call)), longest)
		a.project.Warnf("%s: the client of %s refused a call: %s", id, a.Actor, line)
		shown = append(shown, line)
	}
	if len(calls) > most {
		a.project.Warnf("%s: it refused %d more, which are in the agent's log", id, len(calls)-most)
	}
	return shown
}
