package host

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"flow/internal/proc"
)

// copilot is GitHub Copilot: its CLI, and the agent in VS Code.
var copilot = Host{
	Name:            "copilot",
	markers:         []string{"COPILOT_CLI", "COPILOT_AGENT", "COPILOT_AGENT_SESSION_ID"},
	settingsDir:     copilotDir,
	credentialFiles: []string{"**/.copilot/config.json"},

	CLI: CLI{
		Programs:  []string{"copilot"},
		FirstArgs: []string{"--output-format", "json", "--no-ask-user"},
		WorkArgs:  []string{"--allow-all"},
		// An empty list would leave every tool on.
		JudgeArgs: []string{"--no-custom-instructions", "--disable-builtin-mcps", "--available-tools=no-such-tool"},
		ModelFlag: "--model",
		Login:     "Start `copilot` and enter /login, or set COPILOT_GITHUB_TOKEN, which it tries before GH_TOKEN and GITHUB_TOKEN",
		Prepare:   prepareCopilot,
		Read:      readCopilotOutput,
	},

	hooks: &Hooks{
		File:            ".github/hooks/flow.json",
		UserFile:        "settings.json",
		userDirVariable: copilotHomeVariable,
		Flat:            true,
		Versioned:       true,
		Caveat:          "Copilot runs a project's hooks only in a trusted folder, and denies every tool call while it cannot find flow.",
		Borrows:         "claude",
		// An event with a capital letter gets the payload, and the tools' names, of Claude Code.
		Events: []EventType{
			{Name: "SessionStart", Moment: AtStart},
			{Name: "UserPromptSubmit", Moment: AtPrompt},
			{Name: "PreToolUse", Moment: BeforeTool},
			{Name: "PostToolUse", Moment: AfterTool},
			{Name: "PostToolUseFailure", Moment: AfterTool, failure: true},
			{Name: "Stop", Moment: AtStop},
			{Name: "SubagentStop", Moment: AtSubagentStop},
		},
		Tools:            []Tool{{"Bash", runsCommand}, {"Write", writesFile}, {"Edit", writesFile}, {"Read", readsFile}, {"Grep", readsFile}},
		switchFiles:      copilotSettings,
		hidesPlanMode:    true,
		hidesLastMessage: true,
		isSender:         isCopilotPayload,
		findSwitches:     findCopilotSwitches,
		matches:          claudeMatches,
		protocol: protocol{
			read:         readCopilotPayload,
			reply:        writeCopilotReply,
			canAsk:       always,
			takesContext: func(event Event) bool { return event.Moment == AtStart || event.Moment == AfterTool },
			sample:       writeCopilotSample,
			judge:        judgeCopilotReply,
		},
	},
}

const (
	copilotDir          = ".copilot"
	copilotHomeVariable = "COPILOT_HOME"
)

// copilotSettings are a project's files of settings, the lowest in rank first.
var copilotSettings = []string{".github/copilot/settings.json", ".github/copilot/settings.local.json"}

func prepareCopilot(l *Launch) error {
	l.escapeMentions(atWordStart)
	if !l.Judge {
		l.setEnv("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS", "true") // a new worktree is no trusted folder
	}
	// It would try a token that was set for flow's tracker before the login that it has stored.
	config, _ := os.ReadFile(filepath.Join(userDir(l.Env, copilotHomeVariable, copilotDir), "config.json")) // none, no login
	if regexp.MustCompile(`(?i)"logged_?in_?users"\s*:\s*\[\s*\{`).Match(config) {
		l.Env = l.Env.Without(func(name string) bool { return name == "GH_TOKEN" || name == "GITHUB_TOKEN" })
	}
	return nil
}

type copilotMessage struct {
	Type     string
	ExitCode int
	Data     struct {
		Content, Message     string
		StatusCode           int
		OutputTokens         int64
		ParentToolCallID     string // of a sub-agent's message
		ToolCallID, ToolName string
		Arguments            json.RawMessage
		ToolRequests         []struct{ Name string }
		Error                struct{ Code string }
	}
}

func readCopilotOutput(out Output) Result {
	result := Result{Flaw: "there is no result in copilot's JSON Lines format"}
	calls := map[string]call{}
	for message := range messages[copilotMessage](out.Stdout) {
		switch data := message.Data; message.Type {
		case "assistant.message":
			result.OutputTokens += data.OutputTokens
			for _, request := range data.ToolRequests {
				result.addCall(call{tool: request.Name})
			}
			if data.ParentToolCallID == "" {
				result.Text = data.Content
				result.Error = "" // it got over any that came before
			}
		case "tool.execution_start":
			calls[data.ToolCallID] = call{data.ToolName, data.Arguments}
			result.addCall(calls[data.ToolCallID])
		case "tool.execution_complete":
			result.addCall(calls[data.ToolCallID])
			if data.Error.Code == "denied" || data.Error.Code == "rejected" {
				result.addRefusal(calls[data.ToolCallID])
			}
		case "session.error":
			result.Error = withStatus(cmp.Or(data.Message, unexplained), data.StatusCode)
		case "result":
			result.Flaw = ""
			if message.ExitCode != 0 {
				result.Error = cmp.Or(result.Error, fmt.Sprintf("its result has the exit code %d", message.ExitCode))
			}
		}
	}
	return result
}

// isCopilotPayload tells Copilot's payloads from Claude Code's, which have no time stamp and come with its own marker set.
func isCopilotPayload(members object, env proc.Env) bool {
	if env.Get("COPILOT_CLI") != "" && env.Get("CLAUDECODE") == "" {
		return true
	}
	return members["timestamp"] != nil && members["permission_mode"] == nil
}

func readCopilotPayload(members object) payload {
	sent := readCommonPayload(members)
	sent.output += string(members["tool_result"])
	return sent
}

// copilotReply has a decision at the top, where the CLI reads it, and nested too, where VS Code does.
type copilotReply struct {
	commonReply
	Permission string `json:"permissionDecision,omitempty"`
	Why        string `json:"permissionDecisionReason,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
}

func writeCopilotReply(event Event, answer Answer) any {
	common, speaks := writeCommonReply(event, answer).(commonReply)
	if !speaks {
		return nil
	}
	nested := cmp.Or(common.Specific, &commonSpecific{})
	return copilotReply{commonReply: common, Permission: nested.Decision, Why: nested.Reason, Context: nested.Context}
}

func writeCopilotSample(_ Act, common commonSample) any {
	common.LastMessage = ""
	return common
}

func judgeCopilotReply(event EventType, response Response) Ruling {
	reply := response.members()
	if event.Moment == AtStop { // where an exit code is only a warning
		return Ruling{Refuses: reply.text("decision") == "block"}
	}
	return Ruling{Refuses: response.Blocking || reply.text("permissionDecision") == "deny"}
}

func findCopilotSwitches(setup Setup) []Fault {
	levels := slices.Clone(setup.Levels)
	for _, file := range copilotSettings {
		levels = append(levels, setup.Read(filepath.Join(setup.Dir, file)))
	}
	return findDisableAllHooks(levels)
}
