package engine

import (
	"errors"
	"strings"
	"time"

	"flow/internal/localmodel"
	problems "flow/internal/problem"
	"flow/internal/redact"
	"flow/ledger"
	sm "flow/statemachine"
)

const ollamaHostVariable = "OLLAMA_HOST"

// smallModel is the configured local model, for the length of one command.
type smallModel struct {
	*localmodel.Client
	actor    sm.Actor
	redactor *redact.Redactor
	started  time.Time
}

// smallModel contacts nothing.
func (e *Engine) smallModel(tell func(string)) (*smallModel, error) {
	configured := e.config.Agents.Local
	if configured == nil {
		return nil, problem(CannotRun, "no local model is configured").hint(
			"Install Ollama, run `ollama pull qwen3:8b`, and add to %s:\n  agents:\n    local: {model: \"qwen3:8b\"}\nEvery other command works without one.", configName)
	}
	actor, err := sm.ParseActor(string(sm.Ollama)+":"+configured.Model, nil)
	if err != nil {
		return nil, badInput("%s: agents.local.model: %v", configName, err)
	}
	source, address := configName+": agents.local.url", configured.URL
	if address == "" {
		source, address = ollamaHostVariable, e.world.Env.Get(ollamaHostVariable)
	}
	endpoint, err := localmodel.ParseEndpoint(address, localmodel.API(configured.API))
	if err != nil {
		return nil, badInput("%s: %v", source, err).hint("Write it as HOST, HOST:PORT or http://HOST:PORT.")
	}
	return &smallModel{actor: actor, redactor: redact.New(e.world.Env), started: e.world.Now(), Client: &localmodel.Client{
		Model: configured.Model, Endpoint: endpoint, Key: strings.TrimSpace(e.world.Env.Get(localmodel.KeyVariable)),
		Context: configured.Context, Timeout: configured.Timeout, Tell: tell,
	}}, nil
}

func (m *smallModel) explain(err error) error {
	if failure, ok := errors.AsType[*problems.Error](err); ok {
		return problem(CannotRun, "%s could not run: %s", m.actor, m.redactor.Text(failure.Message)).hint("%s\nNothing was recorded.", failure.Hint)
	}
	return err
}

func (m *smallModel) run(step ledger.AgentStep, now time.Time) *ledger.AgentRun {
	return &ledger.AgentRun{Step: step, DurationMS: now.Sub(m.started).Milliseconds(), InputTokens: m.InputTokens, OutputTokens: m.OutputTokens}
}
