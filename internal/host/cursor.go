package host

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"flow/internal/proc"
)

// cursor is Cursor's editor and its command-line agent.
var cursor = Host{
	Name:               "cursor",
	markers:            []string{"CURSOR_AGENT"},
	projectDirVariable: "CURSOR_PROJECT_DIR",
	settingsDir:        ".cursor",

	CLI: CLI{
		Programs:  []string{"cursor-agent", "agent"},
		FirstArgs: []string{"-p", "--output-format", "stream-json", "--trust"},
		WorkArgs:  []string{"--force"},
		JudgeArgs: []string{"--mode", "ask"},
		ModelFlag: "--model",
		Login:     "Run `cursor-agent login`, or set CURSOR_API_KEY",
		Prepare:   prepareCursor,
		Read:      readCursorOutput,
	},

	hooks: &Hooks{
		File:      ".cursor/hooks.json",
		UserFile:  "hooks.json",
		Flat:      true,
		Versioned: true,
		Borrows:   "claude",
		KnownEvents: []string{
			"sessionStart", "sessionEnd", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure",
			"beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution",
			"beforeReadFile", "afterFileEdit", "subagentStart", "subagentStop", "preCompact", "stop",
			"afterAgentResponse", "afterAgentThought", "beforeTabFileRead", "afterTabFileEdit", "workspaceOpen",
		},
		Events: []EventType{
			{Name: "sessionStart", Moment: AtStart},
			{Name: "beforeSubmitPrompt", Moment: AtPrompt},
			{Name: "preToolUse", Moment: BeforeTool, Matcher: "Shell|Write|StrReplace|Delete|Read|Grep|MCP:.*"},
			{Name: "postToolUse", Moment: AfterTool},
			{Name: "postToolUseFailure", Moment: AfterTool, failure: true},
			{Name: "stop", Moment: AtStop},
			{Name: "subagentStop", Moment: AtSubagentStop},
		},
		otherEvents: []EventType{
			{Name: "beforeShellExecution", Moment: BeforeTool},
			{Name: "beforeReadFile", Moment: BeforeTool},
			{Name: "afterShellExecution", Moment: AfterTool},
			{Name: "afterFileEdit", Moment: AfterTool},
		},
		Tools: []Tool{
			{"Shell", runsCommand}, {"Write", writesFile}, {"Delete", writesFile}, {"Read", readsFile}, {"Grep", readsFile},
			{"MCP:tool", unknownTool},
		},
		otherTools: []Tool{
			{"StrReplace", writesFile},
			// These events name no tool, so each stands for its own.
			{"beforeShellExecution", runsCommand}, {"afterShellExecution", runsCommand},
			{"beforeReadFile", readsFile}, {"afterFileEdit", writesFile},
		},
		isSender: func(members object, _ proc.Env) bool { return members.text("cursor_version") != "" },
		protocol: protocol{
			read:         readCursorPayload,
			reply:        writeCursorReply,
			canAsk:       func(event Event) bool { return event.Name == "beforeShellExecution" },
			takesContext: cursorTakesContext,
			sample:       writeCursorSample,
			judge:        judgeCursorReply,
		},
	},
}

// cursorNoTools is a workspace's config that makes each tool call fail, since no flag takes the tools away.
const cursorNoTools = `{"permissions": {"allow": [], "deny": [
  "Read(**)", "Read(/**)", "Write(**)", "Write(/**)", "Shell(*)", "WebFetch(*)", "Mcp(*:*)"
]}}
`

func prepareCursor(l *Launch) error {
	l.escapeMentions(atWordStart)
	if l.Judge {
		l.Files[filepath.Join(l.Dir, ".cursor", "cli.json")] = []byte(cursorNoTools)
		l.Prompt = "Call no tool. Each call fails here, and makes your answer void.\n\n" + l.Prompt // it is still offered them
	}
	return nil
}

type cursorMessage struct {
	Type, Subtype string
	IsError       bool `json:"is_error"`
	Result        string
	Message       struct{ Content []struct{ Text string } }
	Usage         struct{ InputTokens, CacheReadTokens, CacheWriteTokens, OutputTokens int64 }
	Call          map[string]struct { // under a key such as readToolCall
		Args   json.RawMessage
		Result object
	} `json:"tool_call"`
}

// readCursorOutput takes the stream's last message for the answer, because the result runs all of them together.
func readCursorOutput(out Output) Result {
	result := Result{Flaw: "there is no result in cursor's JSON format"}
	var last *string
	for message := range messages[cursorMessage](out.Stdout) {
		switch message.Type {
		case "assistant":
			if message.Message.Content != nil {
				last = new(message.text())
			}
		case "tool_call":
			message.addCall(&result)
		case "result":
			message.conclude(&result, last)
		}
	}
	return result
}

func (m cursorMessage) addCall(result *Result) {
	for key, made := range m.Call {
		if tool, found := strings.CutSuffix(key, "ToolCall"); found {
			result.addCall(call{tool: tool})
			if made.Result["rejected"] != nil || made.Result["permissionDenied"] != nil {
				result.addRefusal(call{tool, made.Args})
			}
			return
		}
	}
	result.addCall(call{})
}

func (m cursorMessage) text() string {
	var text strings.Builder
	for _, part := range m.Message.Content {
		text.WriteString(part.Text)
	}
	return text.String()
}

// conclude adds what the last message of a run says.
func (m cursorMessage) conclude(result *Result, last *string) {
	result.Text, result.Flaw = *cmp.Or(last, &m.Result), ""
	result.InputTokens = m.Usage.InputTokens + m.Usage.CacheReadTokens + m.Usage.CacheWriteTokens
	result.OutputTokens = m.Usage.OutputTokens
	if m.IsError || strings.HasPrefix(m.Subtype, "error") {
		result.Error = cmp.Or(m.Result, unexplained)
	}
}

func readCursorPayload(members object) payload {
	sent := readCommonPayload(members)
	sent.session = cmp.Or(sent.session, members.text("conversation_id"))
	sent.roots = member[[]string](members, "workspace_roots")
	sent.planMode = sent.planMode || members.text("composer_mode") == planMode
	sent.failed = members.text("status") == "aborted" || members.text("status") == "error"
	sent.subagent = cmp.Or(members.text("subagent_id"), members.text("subagent_type"))
	sent.lastMessage = cmp.Or(sent.lastMessage, member[*string](members, "summary"))
	sent.command = members.text("command")
	sent.file = members.text("file_path")
	sent.output += members.text("output") + members.text("tool_output")
	return sent
}

type cursorReply struct {
	Permission string `json:"permission,omitempty"`
	Continue   bool   `json:"continue,omitempty"`
	ForUser    string `json:"user_message,omitempty"`
	ForAgent   string `json:"agent_message,omitempty"`
	Context    string `json:"additional_context,omitempty"`
	FollowUp   string `json:"followup_message,omitempty"`
}

// writeCursorReply keeps to each event's own keys, since Cursor blocks on any other.
func writeCursorReply(event Event, answer Answer) any {
	mayNeedPermission := event.Moment == UnknownMoment && (event.Name == "" || strings.HasPrefix(event.Name, "before"))
	switch {
	case event.Moment == BeforeTool || mayNeedPermission:
		return cursorPermission(event, answer)
	case event.Moment == AtPrompt:
		return cursorReply{Continue: true}
	case event.Moment == AtStop || event.Moment == AtSubagentStop:
		return cursorReply{FollowUp: answer.HoldBack}
	case cursorTakesContext(event):
		return cursorReply{Context: answer.context()}
	}
	return cursorReply{}
}

func cursorPermission(event Event, answer Answer) cursorReply {
	objection := cmp.Or(answer.Deny, answer.Ask)
	reply := cursorReply{Permission: "allow", ForUser: cmp.Or(objection, answer.forUser())}
	if answer.Deny != "" {
		reply.Permission = "deny"
	} else if answer.Ask != "" {
		reply.Permission = "ask"
	}
	if event.Name != "beforeReadFile" {
		reply.ForAgent = objection
	}
	return reply
}

func cursorTakesContext(event Event) bool {
	return event.Moment == AtStart || strings.EqualFold(event.Name, "postToolUse")
}

type cursorSample struct {
	commonSample
	Conversation string   `json:"conversation_id,omitempty"`
	Version      string   `json:"cursor_version"`
	Roots        []string `json:"workspace_roots"`
	ComposerMode string   `json:"composer_mode,omitempty"`
	Status       string   `json:"status,omitempty"`
}

func writeCursorSample(act Act, common commonSample) any {
	sent := cursorSample{
		commonSample: common, Conversation: act.Session, Version: "probe", Roots: []string{act.Dir}, ComposerMode: common.Mode,
	}
	sent.Mode = ""
	sent.LastMessage = ""
	// Cursor passes no last message, so only a turn that was cut short is as sure to be let go as a question.
	if strings.HasSuffix(act.Finish, "?") {
		sent.Status = "aborted"
	} else if act.Finish != "" {
		sent.Status = "completed"
	}
	return sent
}

func judgeCursorReply(event EventType, response Response) Ruling {
	reply := response.members()
	switch permission := reply.text("permission"); {
	case event.Moment == AtStop: // the turn is over by then, so an exit code cannot block it
		return Ruling{Refuses: !response.Blocking && reply.text("followup_message") != ""}
	case response.Blocking || permission == "deny":
		return Ruling{Refuses: true}
	case response.Stdout == "":
		return Ruling{Missing: "answer"}
	case permission != "allow":
		return Ruling{Missing: `"permission" of "allow" or "deny"`}
	}
	return Ruling{}
}
