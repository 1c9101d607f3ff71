package host

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// claude is Anthropic's Claude Code.
var claude = Host{
	Name:               "claude",
	markers:            []string{"CLAUDE_CODE_CHILD_SESSION"},
	editorMarkers:      []string{"CLAUDECODE"},
	projectDirVariable: "CLAUDE_PROJECT_DIR",
	settingsDir:        ".claude",
	credentialFiles:    []string{"**/.credentials.json"},

	CLI: CLI{
		Programs:  []string{"claude"},
		FirstArgs: []string{"-p", "--output-format", "json"},
		WorkArgs:  []string{"--allowedTools", "Bash", "--permission-mode", "acceptEdits"},
		// --disallowedTools "*" would also deny the tool that gives structured output, and --bare would drop the login.
		JudgeArgs: []string{
			"--tools", "", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
		},
		ModelFlag:  "--model",
		SchemaFlag: "--json-schema",
		Login:      "Start `claude` and enter /login, or set ANTHROPIC_API_KEY",
		Read:       readClaudeOutput,
	},

	hooks: &Hooks{
		File:            claudeLocalSettings,
		SharedFile:      ".claude/settings.json",
		UserFile:        "settings.json",
		userDirVariable: "CLAUDE_CONFIG_DIR",
		Events: []EventType{
			{Name: "SessionStart", Moment: AtStart},
			{Name: "UserPromptSubmit", Moment: AtPrompt},
			{Name: "PreToolUse", Moment: BeforeTool, Matcher: "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|Read|Grep"},
			{Name: "PostToolUse", Moment: AfterTool},
			{Name: "PostToolUseFailure", Moment: AfterTool, failure: true},
			{Name: "Stop", Moment: AtStop},
		},
		Tools: []Tool{
			{"Bash", runsCommand}, {"PowerShell", runsCommand}, {"Monitor", mayRunCommand},
			{"Write", writesFile}, {"Edit", writesFile}, {"MultiEdit", writesFile}, {"NotebookEdit", writesFile},
			{"Read", readsFile}, {"Grep", readsFile},
		},
		findSwitches: findClaudeSwitches,
		matches:      claudeMatches,
		protocol: protocol{
			read:         readCommonPayload,
			reply:        writeCommonReply,
			canAsk:       always,
			takesContext: always, // up to 10,000 characters
			sample:       writeCommonSample,
			judge:        judgeClaudeReply,
		},
	},
}

const claudeLocalSettings = ".claude/settings.local.json"

type claudeMessage struct {
	Type, Subtype    string
	IsError          bool `json:"is_error"`
	Result           *string
	Errors           []string
	StructuredOutput *json.RawMessage `json:"structured_output"`
	APIErrorStatus   int              `json:"api_error_status"`
	CostUSD          float64          `json:"total_cost_usd"`
	Usage            struct {
		Input      int64 `json:"input_tokens"`
		CacheWrite int64 `json:"cache_creation_input_tokens"`
		CacheRead  int64 `json:"cache_read_input_tokens"`
		Output     int64 `json:"output_tokens"`
	}
}

func readClaudeOutput(out Output) Result {
	result := Result{Flaw: "there is no result in claude's JSON format"}
	for message := range messages[claudeMessage](out.Stdout) {
		if message.Type == "result" {
			result = message.result(out)
		}
	}
	return result
}

func (m claudeMessage) result(out Output) Result {
	result := Result{
		InputTokens:  m.Usage.Input + m.Usage.CacheWrite + m.Usage.CacheRead,
		OutputTokens: m.Usage.Output,
		CostUSD:      m.CostUSD,
	}
	if m.Result != nil {
		result.Text = *m.Result
	}
	switch {
	case m.IsError || strings.HasPrefix(m.Subtype, "error"): // the subtype "success" can be an error too
		result.Error = cmp.Or(result.Text, strings.Join(m.Errors, "; "), m.Subtype, unexplained)
		if m.APIErrorStatus != 0 {
			result.Error += fmt.Sprintf(" (status %d)", m.APIErrorStatus)
		}
	case out.WantsJSON && m.StructuredOutput != nil:
		result.Text = string(*m.StructuredOutput)
	case out.GaveSchema:
		result.Flaw = "claude gave no structured output for the schema"
	case m.Result == nil:
		result.Flaw = "claude's result has no text"
	}
	return result
}

// claudeMatches takes a matcher of plain words as a list of whole names, and any other as a regular expression.
func claudeMatches(matcher, tool string) bool {
	if !regexp.MustCompile(`^[\w ,|-]+$`).MatchString(matcher) {
		return matchesPattern(matcher, tool)
	}
	names := strings.Split(strings.ReplaceAll(matcher, ",", "|"), "|")
	return slices.ContainsFunc(names, func(name string) bool { return strings.TrimSpace(name) == tool })
}

func judgeClaudeReply(event EventType, response Response) Ruling {
	allows := member[object](response.members(), "hookSpecificOutput").text("permissionDecision") == "allow"
	if allows && !response.Blocking && event.Moment != AtStop {
		return Ruling{Harm: `answers "allow", which skips your own permission prompt`}
	}
	return judgeCommonReply(event, response)
}

// findClaudeSwitches finds allowManagedHooksOnly, and disableAllHooks in the highest level that has the key.
func findClaudeSwitches(setup Setup) []Fault {
	levels := slices.Clone(setup.Levels)
	if setup.Dir != setup.MainDir { // the main checkout's personal file applies in a worktree, and wins
		levels = append(levels, setup.Read(filepath.Join(setup.MainDir, claudeLocalSettings)))
	}
	var faults []Fault
	if managed := setup.Read(cmp.Or(setup.Env.Get("FLOW_CLAUDE_MANAGED_SETTINGS"), claudeManagedSettings())); managed != nil {
		levels = append(levels, managed)
		if on, _ := managed.Flag("allowManagedHooksOnly"); on && !managed.CallsFlow() {
			faults = append(faults, Fault{
				Problem: managed.File() + " sets allowManagedHooksOnly",
				Remedy:  "ask your administrator to add flow's hooks there",
			})
		}
	}
	for _, level := range slices.Backward(levels) {
		if level == nil {
			continue
		}
		on, set := level.Flag("disableAllHooks")
		if on {
			faults = append(faults, Fault{Problem: level.File() + " sets disableAllHooks", Remedy: "remove that key"})
		}
		if set {
			break
		}
	}
	return faults
}

// claudeManagedSettings returns the usual place of an administrator's settings, which rank above all others.
func claudeManagedSettings() string {
	switch runtime.GOOS {
	case "linux":
		return "/etc/claude-code/managed-settings.json"
	case "darwin":
		return "/Library/Application Support/ClaudeCode/managed-settings.json"
	case "windows":
		return `C:\Program Files\ClaudeCode\managed-settings.json`
	}
	return ""
}
