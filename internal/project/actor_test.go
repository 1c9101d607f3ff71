package project_test

import (
	"slices"
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/projecttest"
	sm "flow/statemachine"
)

func TestCaller(t *testing.T) {
	r := projecttest.New(t, "actors: [gemini]")
	opened := r.Project()
	tests := []struct {
		name, env, claim string
		terminal         bool
		want             sm.Actor
		kind             problem.Kind
		message          string
	}{
		{name: "a terminal", terminal: true, want: "human:Owner"},
		{name: "no terminal", want: "script:shell"},
		{name: "the variable", env: "FLOW_ACTOR=human:ann", want: "human:ann"},
		{name: "the flag over the variable", env: "FLOW_ACTOR=human:ann", claim: "script:ci", want: "script:ci"},

		{name: "a marker at a terminal", env: "CURSOR_AGENT=1", terminal: true, want: "cursor:agent"},
		{name: "an editor's marker at a terminal", env: "CLAUDECODE=1", terminal: true, want: "human:Owner"},
		{name: "an editor's marker elsewhere", env: "CLAUDECODE=1", want: "claude:agent"},
		{name: "the surer of two markers", env: "CLAUDECODE=1 CURSOR_AGENT=1", want: "cursor:agent"},
		{name: "a declared host", env: "GEMINI_CLI=1", want: "gemini:agent"},
		{name: "an undeclared host", env: "CODEX_THREAD_ID=1", want: "script:codex"},
		{name: "the shared marker at a terminal", env: "AI_AGENT=human", terminal: true, want: "script:agent"},
		{name: "the shared marker lets an agent name itself", env: "AI_AGENT=1", claim: "script:mine", want: "script:mine"},
		{name: "an agent names itself", env: "CURSOR_AGENT=1", claim: "cursor:two", want: "cursor:two"},

		{name: "a gate at a terminal", env: "FLOW_INSIDE=gate", terminal: true, want: "script:shell"},
		{name: "an agent of flow's", env: "FLOW_INSIDE=agent FLOW_AGENT=script:developer", want: "script:developer"},
		{name: "FLOW_AGENT outside flow", env: "FLOW_AGENT=human:ann", want: "script:shell"},

		{
			name: "an agent claims a person", env: "CURSOR_AGENT=1", claim: "human:ann",
			kind: problem.Refused, message: "an agent's shell (CURSOR_AGENT is set)",
		},
		{
			name: "the shared marker rules out a person", env: "AI_AGENT=1", claim: "human:ann",
			kind: problem.Refused, message: "an agent's shell (AI_AGENT is set)",
		},
		{
			name: "a gate claims a person", env: "FLOW_INSIDE=gate", claim: "human:ann",
			kind: problem.Refused, message: "flow started this gate",
		},
		{
			name: "FLOW_AGENT names a person", env: "FLOW_INSIDE=agent FLOW_AGENT=human:ann",
			kind: problem.Refused, message: "flow started this agent",
		},
		{name: "flow's own name", claim: "script:Verify", kind: problem.Refused, message: "flow's own name"},
		{name: "an unknown prefix", claim: "robot:x", kind: problem.BadInput, message: "unknown prefix"},
		{name: "no prefix", claim: "ann", kind: problem.BadInput, message: "prefix:name"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := *opened
			p.World.Env = slices.Concat(r.Env, strings.Fields(test.env))
			p.World.Actor = test.claim
			p.World.Terminal = test.terminal
			got, err := p.Caller(t.Context())
			if got != test.want || projecttest.KindOf(err) != test.kind {
				t.Fatalf("got %q, %v; want %q, %q", got, err, test.want, test.kind)
			}
			if err != nil && !strings.Contains(err.Error(), test.message) {
				t.Errorf("%q lacks %q", err, test.message)
			}
		})
	}
}

func TestAHookActsForItsHostWhateverIsClaimed(t *testing.T) {
	p := projecttest.New(t, "").Project()
	p.ActForHost("cursor")
	if got, err := p.Caller(t.Context()); got != "cursor:agent" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestInheritedEnvDropsWhatPointsAtAnotherTask(t *testing.T) {
	p := projecttest.New(t, "").Project()
	for variable, kept := range map[string]bool{
		"EDITOR=vi":           true,
		"GIT_DIR=/other":      false,
		"FLOW_PORT_WEB=20001": false,
		project.ComposeFileVariable + "=own.yaml":                     true,
		project.ComposeFileVariable + "=" + p.StacksDir() + "/a.json": false,
	} {
		p.World.Env = []string{variable}
		if got := slices.Contains(p.InheritedEnv(), variable); got != kept {
			t.Errorf("%s: kept is %t", variable, got)
		}
	}
}
