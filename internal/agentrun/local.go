package agentrun

import (
	"errors"
	"strings"
	"time"

	"flow/internal/localmodel"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/redact"
	"flow/ledger"
	sm "flow/statemachine"
)

const ollamaHostVariable = "OLLAMA_HOST"

// LocalModel is the configured small model, for the length of one command.
type LocalModel struct {
	Actor    sm.Actor
	Client   *localmodel.Client
	Redactor *redact.Redactor // for all that the model says

	now     func() time.Time
	started time.Time
}

// Local returns the project's local model, which reports its progress to tell. It contacts nothing.
func Local(p *project.Project, tell func(news string)) (*LocalModel, error) {
	configured, env := p.Config.Agents.Local, p.World.Env
	if configured == nil {
		return nil, problem.CannotRun.Errorf("no local model is configured").
			WithHint("Install Ollama, run `ollama pull qwen3:8b`, and add to %s:\n"+
				"  agents:\n    local: {model: \"qwen3:8b\"}\n"+
				"Every other command works without one.", project.ConfigFile)
	}
	actor, err := sm.ParseActor(string(sm.Ollama)+":"+configured.Model, nil)
	if err != nil {
		return nil, problem.BadInput.Errorf("%s: agents.local.model: %w", project.ConfigFile, err)
	}
	source, address := project.ConfigFile+": agents.local.url", configured.URL
	if address == "" {
		source, address = ollamaHostVariable, env.Get(ollamaHostVariable)
	}
	endpoint, err := localmodel.ParseEndpoint(address, localmodel.API(configured.API))
	if err != nil {
		return nil, problem.BadInput.Errorf("%s: %w", source, err).WithHint("Write it as HOST, HOST:PORT or http://HOST:PORT.")
	}
	redactor := p.Redactor("")
	client := &localmodel.Client{
		Model: configured.Model, Endpoint: endpoint, Key: strings.TrimSpace(env.Get(localmodel.KeyVariable)),
		Context: configured.Context, Timeout: configured.Timeout, Tell: tell, Redact: redactor.Document,
	}
	now := p.World.Now
	return &LocalModel{Actor: actor, Client: client, Redactor: redactor, now: now, started: now()}, nil
}

// Explain names the model in an error of its Client, and redacts that.
func (m *LocalModel) Explain(err error) error {
	failure, ok := errors.AsType[*problem.Error](err)
	if !ok {
		return err
	}
	return problem.CannotRun.Errorf("%s could not run: %s", m.Actor, m.Redactor.Output(failure.Message)).
		WithHint("%s\nNothing was recorded.", failure.Hint)
}

// Run returns what the model has taken so far, as the record of a step.
func (m *LocalModel) Run(step ledger.AgentStep) ledger.AgentRun {
	return ledger.AgentRun{
		Step: step, DurationMS: m.now().Sub(m.started).Milliseconds(),
		InputTokens: m.Client.InputTokens, OutputTokens: m.Client.OutputTokens,
	}
}
