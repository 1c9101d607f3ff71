package host

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestReadEvent(t *testing.T) {
	for name, test := range map[string]struct {
		called     Name
		input, err string
		want       Event
	}{
		"a command as words, in its own folder": {
			called: "codex",
			input:  `{"hook_event_name":"PreToolUse","tool_name":"shell","tool_input":{"command":["ls","a b"],"workdir":"sub"}}`,
			want:   Event{Host: "codex", Name: "PreToolUse", Moment: BeforeTool, Dir: "/here/sub", OwnDir: "/here", Command: "ls 'a b'"},
		},
		"a search for secrets": {
			called: "claude",
			input:  `{"hook_event_name":"PreToolUse","cwd":"/repo","tool_name":"Grep","tool_input":{"path":"web","glob":"**/.env*"}}`,
			want:   Event{Host: "claude", Name: "PreToolUse", Moment: BeforeTool, Dir: "/repo", Reads: []string{"web", "web/.env"}},
		},
		"cursor runs claude's hook": {
			called: "claude",
			input:  `{"hook_event_name":"stop","cursor_version":"2","conversation_id":"c","workspace_roots":["/a"],"status":"error"}`,
			want:   Event{Host: "cursor", Name: "stop", Moment: AtStop, Session: "c", Dir: "/a", Roots: []string{"/a"}, Failed: true},
		},
		"another host's names": {
			called: "cursor",
			input:  `{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"file_path":"a"}}`,
			want:   Event{Host: "cursor", Name: "PreToolUse", Moment: BeforeTool, Dir: "/here", Writes: []string{"a"}},
		},
		"an event without a tool": {
			called: "cursor",
			input:  `{"hook_event_name":"afterShellExecution","command":"ls","output":"a"}`,
			want: Event{
				Host: "cursor", Name: "afterShellExecution", Moment: AfterTool, Dir: "/here", Command: "ls", Output: "a", Duplicate: true,
			},
		},
		"a byte order mark and a mistyped field": {
			called: "claude",
			input:  "\ufeff" + `{"hook_event_name":"PostToolUseFailure","session_id":7,"error":"no"}`,
			want:   Event{Host: "claude", Name: "PostToolUseFailure", Moment: AfterTool, Dir: "/here", Output: "no", Failed: true},
		},
		"codex names no workdir": {
			called: "codex",
			input:  `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}`,
			want:   Event{Host: "codex", Name: "PreToolUse", Moment: BeforeTool, Dir: "/here", DirIsGuess: true, Command: "ls"},
		},
		"gemini's command, in its own folder": {
			called: "gemini",
			input:  `{"hook_event_name":"AfterTool","timestamp":"t","tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"sub"},"tool_response":{"error":{}}}`,
			want:   Event{Host: "gemini", Name: "AfterTool", Moment: AfterTool, Dir: "/here/sub", OwnDir: "/here", Command: "ls", Output: `{"error":{}}`, Failed: true},
		},
		"gemini reads many files": {
			called: "gemini",
			input:  `{"hook_event_name":"BeforeTool","tool_name":"read_many_files","tool_input":{"include":["/a/b.txt","held/**","web/**/.env*"]}}`,
			want:   Event{Host: "gemini", Name: "BeforeTool", Moment: BeforeTool, Dir: "/here", Reads: []string{"/a/b.txt", "held", "web/.env"}},
		},
		"copilot runs claude's hook for a patch": {
			called: "claude",
			input:  `{"hook_event_name":"PreToolUse","timestamp":"t","tool_name":"Edit","tool_input":"*** Begin Patch"}`,
			want:   Event{Host: "copilot", Name: "PreToolUse", Moment: BeforeTool, Dir: "/here", Patch: "*** Begin Patch"},
		},
		"cursor's sub-agent": {
			called: "cursor",
			input:  `{"hook_event_name":"subagentStop","subagent_type":"shell","summary":"Done."}`,
			want:   Event{Host: "cursor", Name: "subagentStop", Moment: AtSubagentStop, Dir: "/here", Subagent: "shell", LastMessage: new("Done.")},
		},
		"cut short": {
			called: "claude", input: `{"hook_event_name":"Stop","last_assis`, err: "unexpected end",
			want: Event{Host: "claude", Name: "Stop", Moment: AtStop, Dir: "/here"},
		},
		"no event": {called: "claude", input: `null`, err: "no hook_event_name", want: Event{Host: "claude", Dir: "/here"}},
		"no command": {
			called: "claude", input: `{"hook_event_name":"PreToolUse","tool_name":"Bash"}`, err: "names no command",
			want: Event{Host: "claude", Name: "PreToolUse", Moment: BeforeTool, Dir: "/here"},
		},
	} {
		got, err := ReadEvent(test.called, []byte(test.input), "/here", nil)
		got.Call = "" // only ever compared with another call's
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, test.want)
		}
		if (err == nil) != (test.err == "") || err != nil && !strings.Contains(err.Error(), test.err) {
			t.Errorf("%s: error %v, want %q", name, err, test.err)
		}
	}
}

func TestEveryHostReadsItsOwnSamples(t *testing.T) {
	for _, name := range WithHooks() {
		read := func(moment Moment, act Act) Event {
			act.Session, act.Dir = "s", "/repo"
			input, _ := name.Hooks().Sample(name.Hooks().EventAt(moment), act)
			event, err := ReadEvent(name, input, "/elsewhere", nil)
			if err != nil || event.Host != name || event.Moment != moment || event.Session != "s" || event.Dir != "/repo" {
				t.Errorf("%s: %s is read as %+v, %v", name, input, event, err)
			}
			return event
		}
		if event := read(BeforeTool, Act{Shell: "ls", Planning: true}); event.Command != "ls" || !event.PlanMode {
			t.Errorf("%s: a command in plan mode is %+v", name, event)
		}
		if event := read(BeforeTool, Act{Write: "/a"}); !slices.Contains(event.Writes, "/a") && !strings.Contains(event.Patch, "/a") {
			t.Errorf("%s: a write is %+v", name, event)
		}
		if event := read(BeforeTool, Act{Read: "/a"}); !slices.Contains(event.Reads, "/a") && event.Command != "cat /a" {
			t.Errorf("%s: a read is %+v", name, event)
		}
		if event := read(AtStop, Act{Finish: "Done."}); event.Failed || event.LastMessage != nil && *event.LastMessage != "Done." {
			t.Errorf("%s: the end of a turn is %+v", name, event)
		}
	}
}

func TestEveryHostUnderstandsFlowsReplies(t *testing.T) {
	for _, name := range WithHooks() {
		for _, test := range []struct {
			moment  Moment
			answer  Answer
			refuses bool
		}{
			{BeforeTool, Answer{}, false},
			{BeforeTool, Answer{Context: []string{"note"}, ForUser: []string{"warning"}}, false},
			{BeforeTool, Answer{Deny: "no"}, true},
			{AtStop, Answer{}, false},
			{AtStop, Answer{HoldBack: "go on"}, true},
		} {
			eventType := name.Hooks().EventAt(test.moment)
			reply := Event{Host: name, Name: eventType.Name, Moment: test.moment}.Reply(test.answer)
			if got := name.Hooks().Judge(eventType, Response{Stdout: string(reply)}); got != (Ruling{Refuses: test.refuses}) {
				t.Errorf("%s takes %s as %+v", name, reply, got)
			}
		}
	}
}

func TestAQuestionIsADenialWhereTheHostCannotAsk(t *testing.T) {
	for _, test := range []struct {
		host        Name
		event, want string
	}{
		{"claude", "PreToolUse", `"permissionDecision":"ask"`},
		{"codex", "PreToolUse", `"permissionDecision":"deny"`},
		{"cursor", "preToolUse", `"permission":"deny"`},
		{"cursor", "beforeShellExecution", `"permission":"ask"`},
	} {
		reply := Event{Host: test.host, Name: test.event, Moment: BeforeTool}.Reply(Answer{Ask: "May I?"})
		if !strings.Contains(string(reply), test.want) {
			t.Errorf("%s, %s: %s lacks %s", test.host, test.event, reply, test.want)
		}
	}
}

func TestJudge(t *testing.T) {
	const specific = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",`
	for _, test := range []struct {
		host     Name
		moment   Moment
		response Response
		want     Ruling
	}{
		{"claude", BeforeTool, Response{Blocking: true}, Ruling{Refuses: true}},
		{"claude", BeforeTool, Response{Stdout: specific + `"PermissionDecision":"deny"}}`}, Ruling{}},
		{"claude", BeforeTool, Response{Stdout: specific + `"permissionDecision":"allow"}}`},
			Ruling{Harm: `answers "allow", which skips your own permission prompt`}},
		{"claude", AtStop, Response{Stdout: `{"decision":"block"}`}, Ruling{}},
		{"codex", BeforeTool, Response{Blocking: true}, Ruling{}},
		{"codex", BeforeTool, Response{Blocking: true, Stderr: "no"}, Ruling{Refuses: true}},
		{"cursor", BeforeTool, Response{Blocking: true}, Ruling{Refuses: true}},
		{"cursor", BeforeTool, Response{}, Ruling{Missing: "answer"}},
		{"cursor", BeforeTool, Response{Stdout: `{}`}, Ruling{Missing: `"permission" of "allow" or "deny"`}},
		{"cursor", AtStop, Response{Blocking: true}, Ruling{}},
	} {
		hooks := test.host.Hooks()
		if got := hooks.Judge(hooks.EventAt(test.moment), test.response); got != test.want {
			t.Errorf("%s takes %+v as %+v, want %+v", test.host, test.response, got, test.want)
		}
	}
}

func TestClosingWords(t *testing.T) {
	for said, want := range map[string]string{
		"All tests pass.\n\n- a\n- b\nLet me know if you want more.": "All tests pass.\n\n- a\n- b\nLet me know if you want more.",
		"The tests pass. Now I will add it.I could not finish that.": "I could not finish that.",
		"Two tests fail. Let me fix them.All tests pass.":            " Let me fix them.All tests pass.",
		"Tests pass." + strings.Repeat("é", 1000):                    strings.Repeat("é", 1000),
	} {
		if got := closingWords(said); got != want {
			t.Errorf("%.60q ends in %.60q", said, got)
		}
	}
}
