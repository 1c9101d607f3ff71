package agentrun_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flow/internal/agent"
	"flow/internal/agentrun"
	"flow/internal/config"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestAnAgentsActor(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t, "actors: [gemini]").Project()
	tests := []struct {
		configured *config.Agent
		want       sm.Actor // empty for bad input
	}{
		{&config.Agent{Command: "cat"}, "script:reviewer"},
		{&config.Agent{Preset: "claude"}, "claude:reviewer"},
		{&config.Agent{Preset: "gemini"}, "gemini:reviewer"},
		{&config.Agent{Preset: "codex"}, "script:codex-reviewer"},
		{&config.Agent{Preset: "claude", Actor: "claude:second"}, "claude:second"},
		{&config.Agent{Command: "cat", Actor: "script:verify"}, ""},
		{&config.Agent{Command: "cat", Actor: "robot:x"}, ""},
		{nil, ""},
	}
	for _, test := range tests {
		p.Config.Agents.Reviewer = test.configured
		got, err := agentrun.For(p, agentrun.Reviewer)
		if got.Actor != test.want || (projecttest.KindOf(err) == problem.BadInput) != (test.want == "") {
			t.Errorf("%+v: got %q, %v; want %q", test.configured, got.Actor, err, test.want)
		}
	}
}

func TestAnAgentRunsTheMainCheckoutsScriptAsItself(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "agents: {reviewer: {command: sh review.sh}}")
	record := r.Triaged("T-1")
	dir := t.TempDir()
	r.Write("review.sh", "env\n")
	r.Write(filepath.Join(dir, "review.sh"), "echo the task wrote this one\n")
	p := r.Project()
	reviewer, err := agentrun.For(p, agentrun.Reviewer)
	r.Must(err)

	starters := proc.Env{"FLOW_ACTOR=human:ann", "FLOW_AGENT=claude:outer", "CLAUDECODE=1", "CURSOR_AGENT=1", "KEPT=yes"}
	answer, err := reviewer.Ask(t.Context(), p.World, &record.Task, ledger.ReviewWork, "artifacts", agent.Request{
		Mode: agent.Judge, Dir: dir, Env: slices.Concat(r.Env, starters),
	})
	r.Must(err)
	seen := proc.Env(strings.Split(answer.Text, "\n"))
	for name, want := range map[string]string{
		"FLOW_INSIDE": "agent", "FLOW_AGENT": "script:reviewer", "KEPT": "yes",
		"FLOW_ACTOR": "", "CLAUDECODE": "", "CURSOR_AGENT": "",
	} {
		if got := seen.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if log, err := os.ReadFile(record.Path(answer.Run.Log)); !strings.Contains(string(log), "KEPT=yes") {
		t.Errorf("the log is %q, %v", log, err)
	}
}

func TestRecordErrorSpendsNoAttemptAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "made-up-value-0123456789"
	r := projecttest.New(t, "max_attempts: 1")
	r.Env = append(r.Env, "API_TOKEN="+secret)
	r.Triaged("T-1")
	failure := &agent.Failure{Cause: "the key " + secret + " is wrong", Remedy: "Log in."}
	tests := []struct { // in this order on one task
		cause   error
		reason  string
		blocked bool
	}{
		{failure, "is wrong", false},
		{failure, "is wrong", false},
		{fmt.Errorf("ask: %w", context.Canceled), ledger.Interrupted, false},
		{errors.New("no answer"), "no answer", true},
	}
	for i, test := range tests {
		outcome, err := r.Store().WithLock(t.Context(), "T-1", func(s *task.Session) error {
			developer := agentrun.Agent{Actor: "script:developer"}
			return developer.RecordError(t.Context(), s, ledger.AgentRun{Step: ledger.WriteSpec}, test.cause)
		})
		if projecttest.KindOf(err) != problem.CannotRun || len(outcome.Events) == 0 {
			t.Fatalf("error %d: got %v and %d events", i, err, len(outcome.Events))
		}
		event := outcome.Events[0]
		reason := ledger.ReasonOf(event.Detail)
		if !strings.HasSuffix(reason, test.reason) || strings.Contains(reason+event.Summary+err.Error(), secret) {
			t.Errorf("error %d: recorded %q, and returned %v", i, reason, err)
		}
		if outcome.Task.Blocked != test.blocked || len(outcome.Task.Attempts) > 0 {
			t.Errorf("error %d: left %+v", i, outcome.Task.Status)
		}
	}
}

func TestLocalNamesTheSettingAtFault(t *testing.T) {
	t.Parallel()
	const wrong = "http://no such host"
	tests := []struct {
		name, settings string
		kind           problem.Kind
		message        string
	}{
		{"no model", "", problem.CannotRun, "no local model"},
		{"the variable", "agents: {local: {model: small}}", problem.BadInput, "OLLAMA_HOST: "},
		{"the config over the variable", "agents: {local: {model: small, url: 'http://localhost:1'}}", "", ""},
	}
	r := projecttest.New(t, "")
	r.Env = append(r.Env, "OLLAMA_HOST="+wrong)
	for _, test := range tests {
		r.Configure(test.settings)
		model, err := agentrun.Local(r.Project(), nil) // which contacts nothing
		if projecttest.KindOf(err) != test.kind || err != nil && !strings.HasPrefix(err.Error(), test.message) {
			t.Errorf("%s: got %v", test.name, err)
		}
		if err == nil && model.Actor != "ollama:small" {
			t.Errorf("%s: the actor is %s", test.name, model.Actor)
		}
	}
}
