package host

import (
	"reflect"
	"strings"
	"testing"
)

func TestWhatAStreamShows(t *testing.T) {
	const (
		claudeDone  = `{"type":"result","result":"yes"}`
		codexDone   = `{"type":"turn.completed"}`
		geminiDone  = `{"type":"result","status":"success"}`
		copilotDone = `{"type":"result","exitCode":0}`
	)
	for name, test := range map[string]struct {
		host   Name
		events []string
		want   Result // its Flaw is any part of the real one
	}{
		"claude's tool for its answer": {"claude", []string{
			`{"type":"system","tools":["Read"]}`, `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"StructuredOutput"}]}}`, claudeDone,
		}, Result{Text: "yes"}},
		"claude searches": {"claude", []string{
			`{"type":"assistant","message":{"content":[{"type":"text"},{"type":"server_tool_use","name":"web_search"},{"type":"tool_use","name":"Read"}]}}`, claudeDone,
		}, Result{Text: "yes", Tools: []string{"web_search", "Read"}}},
		"claude is refused twice": {"claude", []string{
			`{"type":"result","result":"","permission_denials":[{"tool_name":"Edit","tool_input":{"file_path":".npmrc"}},{"tool_name":"Edit","tool_input":{"file_path":".npmrc"}}]}`,
		}, Result{Tools: []string{"Edit"}, Refused: []string{"Edit: .npmrc"}}},
		"claude is cut short": {"claude", []string{
			`{"type":"assistant","message":{"id":"a","usage":{"input_tokens":1,"cache_read_input_tokens":9,"output_tokens":1}}}`,
			`{"type":"assistant","message":{"id":"a","usage":{"input_tokens":1,"cache_read_input_tokens":9,"output_tokens":2}}}`,
			`{"type":"assistant","message":{"id":"b","usage":{"input_tokens":20,"output_tokens":3}}}`, `{"type":"assi`,
		}, Result{InputTokens: 30, OutputTokens: 5, Flaw: "no result"}},
		"cursor": {"cursor", []string{
			`{"type":"tool_call","tool_call":{"toolCallId":"1","readToolCall":{"args":{"path":"a"}}}}`,
			`{"type":"tool_call","tool_call":{"shellToolCall":{"args":{"command":"ls"},"result":{"rejected":{}}}}}`,
			`{"type":"tool_call","tool_call":{"function":{"name":"other"}}}`, claudeDone,
		}, Result{Text: "yes", Tools: []string{"read", "shell", "a tool"}, Refused: []string{"shell: ls"}}},
		"codex only thinks": {"codex", []string{
			`{"type":"item.completed","item":{"type":"reasoning","text":"hm"}}`, `{"type":"item.started","item":{"type":"todo_list"}}`, `{"type":"new"}`, codexDone,
		}, Result{}},
		"codex": {"codex", []string{
			`{"type":"item.started","item":{"type":"web_search"}}`, `{"type":"item.completed","item":{"type":"new_kind"}}`,
			`{"type":"item.completed","item":{"type":"command_execution","command":"rm a","status":"declined"}}`, codexDone,
		}, Result{Tools: []string{"web_search", "new_kind", "command_execution"}, Refused: []string{"command_execution: rm a"}}},
		"gemini": {"gemini", []string{
			`{"type":"message","role":"assistant","content":"I will look."}`,
			`{"type":"tool_use","tool_name":"write_file","tool_id":"1","parameters":{"file_path":"a"}}`,
			`{"type":"tool_result","tool_id":"1","status":"error","error":{"type":"policy_violation","message":"no"}}`,
			`{"type":"message","role":"assistant","content":"y"}`, `{"type":"message","role":"assistant","content":"es"}`, geminiDone,
		}, Result{Text: "yes", Tools: []string{"write_file"}, Refused: []string{"write_file: a"}}},
		"gemini's one object counts calls": {"gemini", []string{`{"response":"yes","stats":{"tools":{"totalCalls":1}}}`}, Result{Text: "yes", Tools: []string{"a tool"}}},
		"gemini's error comes first": {"gemini", []string{
			`{"type":"error","severity":"error","message":"empty"}`, `{"type":"error","severity":"warning","message":"loop"}`, `{"type":"result","status":"error"}`,
		}, Result{Error: "empty"}},
		"copilot": {"copilot", []string{
			`{"type":"assistant.message","data":{"toolRequests":[{"name":"view"}]}}`,
			`{"type":"tool.execution_start","data":{"toolCallId":"1","toolName":"bash","arguments":{"command":"ls"}}}`,
			`{"type":"tool.execution_complete","data":{"toolCallId":"1","error":{"code":"denied"}}}`,
			`{"type":"assistant.message","data":{"content":"yes"}}`, `{"type":"assistant.message","data":{"content":"sub","parentToolCallId":"2"}}`, copilotDone,
		}, Result{Text: "yes", Tools: []string{"view", "bash"}, Refused: []string{"bash: ls"}}},
		"copilot fails": {"copilot", []string{`{"type":"session.error","data":{"message":"slow","statusCode":429}}`, copilotDone}, Result{Error: "slow (status 429)"}},
	} {
		got := Find(test.host).CLI.Read(Output{Stdout: []byte(strings.Join(test.events, "\n"))})
		if test.want.Flaw != "" && strings.Contains(got.Flaw, test.want.Flaw) {
			got.Flaw = test.want.Flaw
		}
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, test.want)
		}
	}
}

func TestLastWords(t *testing.T) {
	const said = `{"type":"message","role":"assistant","content":"Testing"}` + "\n"
	for output, want := range map[string]string{
		said: "Testing",
		said + `{"type":"message","role":"user","content":"the prompt"}`:                         "Testing",
		said + `{"type":"user","message":{"content":[{"content":"a tool's output"}]}}`:           "Testing",
		said + `{"type":"assistant","message":{"content":[{"input":{"command":"go test"}}]}}`:    "go test",
		said + `{"type":"assistant.message","data":{"content":"one\ntwo"}}` + "\n" + `{"type":"`: "two",
	} {
		if got := LastWords(output); got != want {
			t.Errorf("%s: got %q, want %q", output, got, want)
		}
	}
}
