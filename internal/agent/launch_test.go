package agent

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestAJudgeMayCallNoTool(t *testing.T) {
	const stream = `{"type":"result","result":"yes","permission_denials":[{"tool_name":"Read"}]}`
	who := Agent{Preset: "claude", Command: "cat"}
	got, err := who.Ask(t.Context(), private(t, Request{Mode: Judge, Prompt: stream}, nil))
	check(t, got, err, Reply{}, "may use no tool and called: Read")
	got, err = who.Ask(t.Context(), private(t, Request{Prompt: stream}, nil))
	check(t, got, err, Reply{Text: "yes", Refused: []string{"Read"}}, "")
}

func TestTheClientsErrorComesBeforeItsExitCode(t *testing.T) {
	for command, cause := range map[string]string{
		`echo '{"error":{"message":"No.","code":429}}' >&2; exit 173`: "rate or usage limit: No.",
		`echo '{"error":{"message":"No model."}}'; exit 137`:          "No model.",
		`echo '{"error":{"message":"No model."}}'; exit 127`:          "code 127: No model.",
		`echo No model. >&2; exit 148`:                                "code 148: No model.",
	} {
		got, err := Agent{Preset: "gemini", Command: command}.Ask(t.Context(), private(t, Request{}, nil))
		check(t, got, err, Reply{}, cause)
	}
}

func TestClaudeReportsItsCostAtATimeout(t *testing.T) {
	const command = `trap 'echo "{\"type\":\"result\",\"total_cost_usd\":2}"; exit' INT; sleep 600`
	got, err := Agent{Preset: "claude", Command: command, Timeout: 2 * time.Second}.Ask(t.Context(), private(t, Request{}, nil))
	check(t, got, err, Reply{CostUSD: 2}, "timed out")
}

func TestAPromptPastTheClientsLimitIsNotSent(t *testing.T) {
	for _, test := range []struct {
		preset        Preset
		prompt, cause string
	}{
		{"codex", strings.Repeat("é", 1<<20), "no completed turn"},
		{"codex", strings.Repeat("é", 1<<20+1), "1048577 characters, and codex takes at most 1048576"},
		{"gemini", strings.Repeat("a", 8<<20-1) + "@b", "gemini takes at most"},
	} {
		got, err := Agent{Preset: test.preset, Command: "true"}.Ask(t.Context(), private(t, Request{Mode: Judge, Prompt: test.prompt}, nil))
		check(t, got, err, Reply{}, test.cause)
	}
}

func TestCheckFlags(t *testing.T) {
	const help = "echo '  -p, --print  --output-format <format>  --mode=<mode>  --trusted'"
	trust := []string{"--trust"}
	for script, want := range map[string]struct {
		check FlagCheck
		err   string
	}{
		help + " '[--trust]'": {check: FlagCheck{Unlisted: []string{}}},
		help:                  {check: FlagCheck{Unlisted: trust}},
		`[ $# = 1 ] || { echo "unknown option '--trust'; see --mode" >&2; exit 2; }; ` + help: {check: FlagCheck{Unlisted: trust, Rejected: trust}},
		"echo Hello":      {err: "no list of flags"},
		help + "; exit 3": {err: "code 3"},
	} {
		env := private(t, Request{}, map[string]string{"agent": script}).Env
		got, err := Agent{Preset: "cursor", Args: []string{"--undocumented"}}.CheckFlags(t.Context(), Judge, env)
		if !reflect.DeepEqual(got, want.check) || (err == nil) != (want.err == "") || err != nil && !strings.Contains(err.Error(), want.err) {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
}
