package host

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"flow/internal/proc"
)

func TestEveryHostIsComplete(t *testing.T) {
	if len(Names()) != len(all) || len(SettingsDirs()) != len(all) {
		t.Errorf("each host needs a name and a settings folder of its own: %v, %v", Names(), SettingsDirs())
	}
	for _, h := range all {
		if len(h.markers) == 0 {
			t.Errorf("%s has no marker, so its agent could pass for a person", h.Name)
		}
		if cli := h.CLI; len(cli.Programs) == 0 || cli.ModelFlag == "" || cli.Login == "" || cli.Prepare == nil || cli.Read == nil {
			t.Fatalf("%s has an incomplete CLI: %+v", h.Name, cli)
		}
		if result := h.CLI.Read(Output{Stdout: []byte("all is well\n")}); result.Flaw == "" {
			t.Errorf("%s takes stray text for an answer: %+v", h.Name, result)
		}
	}
}

func TestEveryHostsHooksAreComplete(t *testing.T) {
	for _, name := range WithHooks() {
		hooks, dir := name.Hooks(), Find(name).settingsDir
		for field, value := range reflect.ValueOf(hooks.protocol).Fields() {
			if value.IsNil() {
				t.Errorf("%s's protocol lacks %s", name, field.Name)
			}
		}
		for moment := AtStart; moment <= AtStop; moment++ {
			if !slices.ContainsFunc(hooks.Events, func(event EventType) bool { return event.Moment == moment }) {
				t.Fatalf("%s has no event for moment %d", name, moment)
			}
		}
		for _, tool := range hooks.Tools {
			if !hooks.Selects(hooks.EventAt(BeforeTool).Matcher, tool.Name) {
				t.Errorf("%s's matcher misses %s", name, tool.Name)
			}
		}
		for _, file := range append([]string{hooks.File, dir + "/" + hooks.UserFile}, hooks.switchFiles...) {
			if !strings.HasPrefix(file, dir+"/") && !strings.HasPrefix(file, ".github/") || !slices.Contains(HookFiles(), file) {
				t.Errorf("%s is not among the protected files in %s", file, dir)
			}
		}
	}
}

func TestHostsWithoutHooks(t *testing.T) {
	for _, name := range []Name{"opencode", "git", ""} {
		if name.Hooks() != nil || slices.Contains(WithHooks(), name) {
			t.Errorf("%q has hooks", name)
		}
	}
}

func TestMarkers(t *testing.T) {
	editor, agent := Marker{"CLAUDECODE", "claude"}, Marker{"GEMINI_CLI", "gemini"}
	for name, test := range map[string]struct {
		env        proc.Env
		atTerminal bool
		want       []Marker
	}{
		"empty":                       {proc.Env{"CURSOR_AGENT=", "HOME=/home/me"}, false, nil},
		"an agent's, at a terminal":   {proc.Env{"GEMINI_CLI=1"}, true, []Marker{agent}},
		"an editor's, at a terminal":  {proc.Env{"CLAUDECODE=1"}, true, nil},
		"the shared one, alone":       {proc.Env{"AI_AGENT=human", "CLAUDECODE=1"}, true, []Marker{SharedMarker}},
		"the shared one, with a name": {proc.Env{"AI_AGENT=1", "OPENCODE=1"}, true, []Marker{{"OPENCODE", "opencode"}}},
		"copilot in an editor":        {proc.Env{"COPILOT_AGENT=1"}, true, []Marker{{"COPILOT_AGENT", "copilot"}}},
		"an editor's comes last":      {proc.Env{"CLAUDECODE=1", "GEMINI_CLI=1"}, false, []Marker{agent, editor}},
	} {
		if got := MarkersIn(test.env, test.atTerminal); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
	if !IsMarker(editor.Variable) || !IsMarker(agent.Variable) || !IsMarker("AI_AGENT") || IsMarker("HOME") {
		t.Error("IsMarker disagrees with MarkersIn")
	}
}

func TestMatchersFollowEachHost(t *testing.T) {
	for _, test := range []struct {
		host          Name
		matcher, tool string
		want          bool
	}{
		{"claude", "", "Bash", true},
		{"claude", "*", "Bash", true},
		{"claude", "Bash, Edit", "Edit", true},
		{"claude", "Edit", "NotebookEdit", false},
		{"claude", ".*Edit", "NotebookEdit", true},
		{"claude", "bash", "Bash", false},
		{"claude", "(Bash", "Bash", false},
		{"cursor", "Bash", "Shell", false},
		{"codex", "^Edit$", codexPatchTool, true},
		{"codex", "Bash", codexPatchTool, false},
	} {
		if got := test.host.Hooks().Selects(test.matcher, test.tool); got != test.want {
			t.Errorf("%s: %q selects %s: %v, want %v", test.host, test.matcher, test.tool, got, test.want)
		}
	}
}
