package host

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// gemini is Google's Gemini CLI.
var gemini = Host{
	Name:               "gemini",
	markers:            []string{geminiMarker},
	projectDirVariable: "GEMINI_PROJECT_DIR",
	settingsDir:        ".gemini",
	credentialFiles:    []string{"**/.gemini/oauth_creds.json"},
	restoreEnv:         restoreGeminiGitConfig,

	CLI: CLI{
		Programs:  []string{"gemini"},
		FirstArgs: []string{"--output-format", "stream-json"},
		WorkArgs:  []string{"--approval-mode", "yolo"},
		// An empty list of servers would allow them all.
		JudgeArgs:      []string{"--approval-mode", "default", "-e", "none", "--allowed-mcp-server-names", "no-such-server"},
		ModelFlag:      "--model",
		MaxPromptBytes: 8 << 20,
		Login:          "Start `gemini` and sign in, or set GEMINI_API_KEY",
		Prepare:        prepareGemini,
		Read:           readGeminiOutput,
	},

	hooks: &Hooks{
		File:        ".gemini/settings.json",
		UserFile:    "settings.json",
		Comments:    true,
		TimeoutUnit: time.Millisecond,
		Caveat:      "Gemini CLI runs a project's hooks only in a trusted folder, and each worktree is a folder of its own.",
		Arming:      AtLaunch,
		Events: []EventType{
			{Name: "SessionStart", Moment: AtStart},
			{Name: "BeforeAgent", Moment: AtPrompt},
			{Name: "BeforeTool", Moment: BeforeTool, Matcher: "^(run_shell_command|write_file|replace|read_file|read_many_files|grep_search|mcp_.*)$"},
			{Name: "AfterTool", Moment: AfterTool}, // after a failed call too
			{Name: "AfterAgent", Moment: AtStop},
		},
		Tools: []Tool{
			{"run_shell_command", runsCommand}, {"write_file", writesFile}, {"replace", writesFile},
			{"read_file", readsFile}, {"read_many_files", readsFile}, {"grep_search", readsFile}, {"mcp_server_tool", unknownTool},
		},
		hidesPlanMode: true,
		findSwitches:  findGeminiSwitches,
		protocol: protocol{
			read:         readGeminiPayload,
			reply:        writeGeminiReply,
			canAsk:       never,
			takesContext: func(event Event) bool { return event.Moment != BeforeTool },
			sample:       writeGeminiSample,
			judge:        judgeGeminiReply,
		},
	},
}

const geminiMarker = "GEMINI_CLI"

// geminiMessage is an event of the stream, or the one object of --output-format json, which has no type.
type geminiMessage struct {
	Type, Role, Content       string
	Status, Severity, Message string
	Tool                      string `json:"tool_name"`
	ToolID                    string `json:"tool_id"`
	Parameters                json.RawMessage
	Response                  *string
	Error                     *struct {
		Type, Message string
		Code          int
	}
	Stats struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
		Total  int64 `json:"total_tokens"` // thoughts included
		Calls  int   `json:"tool_calls"`
		Models map[string]struct {
			Tokens struct{ Prompt, Candidates, Thoughts int64 }
		}
		Tools struct {
			TotalCalls int
			ByName     object
		}
	}
}

// readGeminiOutput takes what was said since the last tool call for the answer.
// It turns to stderr when stdout has no result, since an error's envelope may be printed there.
func readGeminiOutput(out Output) Result {
	result := Result{Flaw: "there is no response in gemini's JSON format"}
	var said strings.Builder
	var lastError string
	calls := map[string]call{}
	for message := range messages[geminiMessage](out.Stdout) {
		switch {
		case message.Type == "message" && message.Role == "assistant":
			said.WriteString(message.Content)
		case message.Type == "tool_use":
			said.Reset()
			calls[message.ToolID] = call{message.Tool, message.Parameters}
			result.addCall(calls[message.ToolID])
		case message.Type == "tool_result" && message.Error != nil && message.Error.Type == "policy_violation":
			result.addRefusal(calls[message.ToolID])
		case message.Type == "error" && message.Severity != "warning":
			lastError = message.Message
		case message.Type == "result", message.Type == "" && (message.Response != nil || message.Error != nil):
			message.conclude(&result, said.String(), lastError)
		}
	}
	if result.Flaw == "" {
		return result
	}
	result.Error = lastError
	for message := range messages[geminiMessage](out.Stderr) {
		if message.Error != nil {
			message.conclude(&result, "", "")
		}
	}
	return result
}

// conclude adds what the last message of a run says.
func (m geminiMessage) conclude(result *Result, said, lastError string) {
	result.Text, result.Flaw = *cmp.Or(m.Response, &said), ""
	result.InputTokens = m.Stats.Input
	result.OutputTokens = max(m.Stats.Output, m.Stats.Total-m.Stats.Input)
	for _, model := range m.Stats.Models {
		result.InputTokens += model.Tokens.Prompt
		result.OutputTokens += model.Tokens.Candidates + model.Tokens.Thoughts
	}
	for _, tool := range slices.Sorted(maps.Keys(m.Stats.Tools.ByName)) {
		result.addCall(call{tool: tool})
	}
	if len(result.Tools) == 0 && m.Stats.Calls+m.Stats.Tools.TotalCalls > 0 {
		result.addCall(call{})
	}
	if m.Error != nil {
		result.Error = withStatus(cmp.Or(m.Error.Message, m.Error.Type, unexplained), m.Error.Code)
	} else if m.Status == "error" {
		result.Error = cmp.Or(lastError, unexplained)
	}
}

func readGeminiPayload(members object) payload {
	sent := readCommonPayload(members)
	failure := string(member[object](members, "tool_response")["error"])
	sent.failed = failure != "" && failure != "null"
	if said := member[*string](members, "prompt_response"); said != nil {
		sent.lastMessage = new(closingWords(*said))
	}
	return sent
}

// closingWords returns the part of all that was said in a turn that stands for its last message.
// That is its end, from the last sentence that takes up more work or admits a failure.
func closingWords(said string) string {
	const length = 2000
	said = said[max(0, len(said)-length):]
	goesOn := regexp.MustCompile(`(?i)[^.!?\n]*\b((could|can|did|have) ?n[o'’]?t (finish|complete|fix|get|make)|can['’]t|unable to|not (yet )?(done|finished|complete)` +
		`|(still|now|tests?|suite|build) (is |are )?(fails?|failing|broken)|(now|next),? i( will|['’]ll)|i( will|['’]ll) now|let me [^k\W]\w*)\b`)
	if found := goesOn.FindAllStringIndex(said, -1); found != nil {
		said = said[found[len(found)-1][0]:]
	}
	return strings.ToValidUTF8(said, "")
}

// writeGeminiReply always prints an object, since Gemini CLI takes stderr for the answer if stdout is empty.
// Only a call that is yet to be made is ever denied: after one, a denial would hide its output.
func writeGeminiReply(event Event, answer Answer) any {
	reply := commonReply{ForUser: answer.forUser(), Reason: cmp.Or(answer.Deny, answer.HoldBack)}
	if reply.Reason != "" {
		reply.Decision = "deny"
	} else if context := answer.context(); context != "" {
		reply.Specific = &commonSpecific{Event: event.Name, Context: context}
	}
	return reply
}

func writeGeminiSample(act Act, common commonSample) any {
	common.LastMessage = ""
	return struct {
		commonSample
		Response string `json:"prompt_response,omitempty"`
	}{common, act.Finish}
}

func judgeGeminiReply(_ EventType, response Response) Ruling {
	decision := response.members().text("decision")
	return Ruling{Refuses: response.Blocking || decision == "deny" || decision == "block"}
}

// findGeminiSwitches finds hooksConfig.enabled turned off, in the highest level that has the key.
func findGeminiSwitches(setup Setup) []Fault {
	for _, level := range slices.Backward(setup.Levels) {
		switch on, set := level.Flag("hooksConfig", "enabled"); {
		case on:
			return nil
		case set:
			return []Fault{{Problem: level.File() + " sets hooksConfig.enabled to false", Remedy: "remove that key"}}
		}
	}
	return nil
}
