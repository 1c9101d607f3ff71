package main

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"flow/cmd/flow/internal/clitest"
	"flow/internal/agent"
	"flow/internal/proc"
)

const closedSchema = `{"type":"object","additionalProperties":false,"required":["ok"],"properties":{"ok":{"type":"boolean"}}}`

func askStandIn(t *testing.T, tools string, who agent.Agent, mode agent.Mode, schema, script string) (agent.Reply, error) {
	t.Helper()
	home := t.TempDir()
	path := filepath.Join(home, "script.sh")
	if err := os.WriteFile(path, []byte(script), 0o666); err != nil {
		t.Fatal(err)
	}
	request := agent.Request{Mode: mode, Prompt: "the prompt", Dir: t.TempDir(), Env: proc.Env{"PATH=" + tools, "HOME=" + home, "STANDIN_SCRIPT=" + path}}
	if schema != "" {
		request.Schema = []byte(schema)
	}
	return who.Ask(t.Context(), request)
}

func wantFailure(t *testing.T, err error, cause string) {
	t.Helper()
	if failure, ok := errors.AsType[*agent.Failure](err); !ok || !strings.Contains(failure.Cause, cause) || failure.Remedy == "" {
		t.Errorf("got %v, want a failure with a remedy that says %q", err, cause)
	}
}

func TestPresetsSpeakToTheirStandIns(t *testing.T) {
	t.Parallel()
	tools := clitest.NewPathWithoutFlow(t)
	for _, client := range standIns {
		t.Run(client.name, func(t *testing.T) {
			who := agent.Agent{Preset: agent.Preset(client.name), Model: "some-model"}
			want := agent.Reply{Text: "1 the prompt: rate limit", InputTokens: 1000, OutputTokens: 200, CostUSD: map[string]float64{"claude": 0.25}[client.name]}
			if client.name == "copilot" {
				want.InputTokens = 0
			}
			if got, err := askStandIn(t, tools, who, agent.Work, "", `echo "$`+client.marker+` $(cat): rate limit"`); !reflect.DeepEqual(got, want) || err != nil {
				t.Errorf("work: got %+v, %v; want %+v", got, err, want)
			}
			want.Text = `{"ok":true}`
			if got, err := askStandIn(t, tools, who, agent.Judge, closedSchema, `ls; echo '{"ok":true}'`); !reflect.DeepEqual(got, want) || err != nil {
				t.Errorf("judge: got %+v, %v; want %+v", got, err, want)
			}
			for _, mode := range []agent.Mode{agent.Work, agent.Judge} {
				if check, err := who.CheckFlags(t.Context(), mode, proc.Env{"PATH=" + tools}); len(check.Unlisted) > 0 || err != nil {
					t.Errorf("its help lacks %v, %v", check.Unlisted, err)
				}
			}
			for script, cause := range map[string]string{
				"echo it broke; exit 1": "it broke", "exit 41": "it is not logged in", "exit 42": "rate or usage limit", "exit 7": "code 7", "true": "it is empty",
			} {
				_, err := askStandIn(t, tools, who, agent.Judge, "", script)
				wantFailure(t, err, cause)
			}
		})
	}
}

func TestStandInsRefuseWhatTheClientsDo(t *testing.T) {
	t.Parallel()
	tools := clitest.NewPathWithoutFlow(t)
	for _, test := range []struct {
		who           agent.Agent
		schema, cause string
	}{
		{agent.Agent{Preset: "claude", Args: []string{"--disallowedTools", "*"}}, closedSchema, "no structured output"},
		{agent.Agent{Preset: "claude", Args: []string{"--bare"}}, "", "not logged in"},
		{agent.Agent{Preset: "claude"}, `{"$schema":"https://json-schema.org/draft/2020-12/schema"}`, "not a valid JSON Schema"},
		{agent.Agent{Preset: "codex", Args: []string{"--full-auto"}}, "", "rejected its command line"},
		{agent.Agent{Preset: "codex"}, `{"type":"object"}`, "invalid_json_schema"},
		{agent.Agent{Preset: "codex", Command: "codex exec --json -"}, "", "--skip-git-repo-check"},
		{agent.Agent{Preset: "cursor", Command: "cursor-agent -p --output-format json"}, "", "Trust Required"},
		{agent.Agent{Preset: "gemini", Command: "GEMINI_CLI_TRUST_WORKSPACE= gemini -o json"}, "", "not trusted"},
		{agent.Agent{Preset: "gemini", Args: []string{"--nonsense"}}, "", "rejected its command line"},
	} {
		_, err := askStandIn(t, tools, test.who, agent.Judge, test.schema, `echo '{"ok":true}'`)
		wantFailure(t, err, test.cause)
	}
}
