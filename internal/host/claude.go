package host

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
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
		FirstArgs: []string{"-p", "--output-format", "stream-json", "--verbose"},
		WorkArgs:  []string{"--allowedTools", "Bash", "--permission-mode", "acceptEdits"},
		// --disallowedTools "*" would also deny the tool that gives structured output, and --bare would drop the login.
		JudgeArgs: []string{
			"--tools", "", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
		},
		ModelFlag:          "--model",
		SchemaFlag:         "--json-schema",
		MaxPromptBytes:     10 << 20,
		ReportsOnInterrupt: true,
		Login:              "Start `claude` and enter /login, or set ANTHROPIC_API_KEY",
		Prepare:            prepareClaude,
		Read:               readClaudeOutput,
	},

	hooks: &Hooks{
		File:            claudeLocalSettings,
		SharedFile:      ".claude/settings.json",
		UserFile:        "settings.json",
		userDirVariable: "CLAUDE_CONFIG_DIR",
		Arming:          AtLaunch,
		Events: []EventType{
			{Name: "SessionStart", Moment: AtStart},
			{Name: "UserPromptSubmit", Moment: AtPrompt},
			{Name: "PreToolUse", Moment: BeforeTool, Matcher: "^(Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|Read|Grep|mcp__.*)$"},
			{Name: "PostToolUse", Moment: AfterTool},
			{Name: "PostToolUseFailure", Moment: AfterTool, failure: true},
			{Name: "Stop", Moment: AtStop},
			{Name: "SubagentStop", Moment: AtSubagentStop},
		},
		Tools: []Tool{
			{"Bash", runsCommand}, {"PowerShell", runsCommand}, {"Monitor", mayRunCommand},
			{"Write", writesFile}, {"Edit", writesFile}, {"MultiEdit", writesFile}, {"NotebookEdit", writesFile},
			{"Read", readsFile}, {"Grep", readsFile}, {"mcp__server__tool", unknownTool},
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

// claudeAnswerTool is the tool by which the model gives an answer that has a schema.
const claudeAnswerTool = "StructuredOutput"

func prepareClaude(l *Launch) error {
	if l.Judge {
		l.setEnv("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")
		return nil
	}
	l.escapeMentions(atWordStart) // that variable would also cost a developer its skills and the CLAUDE.md of subfolders
	if l.Hooks != nil {
		l.Args = append(l.Args, "--settings", string(l.Hooks))
	}
	return nil
}

type claudeMessage struct {
	Type, Subtype    string
	IsError          bool `json:"is_error"`
	Result           *string
	Errors           []string
	StructuredOutput *json.RawMessage `json:"structured_output"`
	APIErrorStatus   int              `json:"api_error_status"`
	CostUSD          float64          `json:"total_cost_usd"`
	Usage            claudeUsage
	Denials          []struct {
		Tool  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	} `json:"permission_denials"`
	Message struct {
		ID      string
		Usage   claudeUsage
		Content []struct{ Type, Name string }
	}
}

type claudeUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u claudeUsage) input() int64 { return u.Input + u.CacheWrite + u.CacheRead }

// readClaudeOutput adds up the tokens of each of the model's messages, for a run whose result has no sum.
func readClaudeOutput(out Output) Result {
	result := Result{Flaw: "there is no result in claude's JSON format"}
	used := map[string]claudeUsage{} // a message comes in several events, which repeat its usage
	for message := range messages[claudeMessage](out.Stdout) {
		switch message.Type {
		case "assistant":
			used[cmp.Or(message.Message.ID, strconv.Itoa(len(used)))] = message.Message.Usage
			for _, block := range message.Message.Content {
				if strings.HasSuffix(block.Type, "tool_use") && block.Name != claudeAnswerTool {
					result.addCall(call{tool: block.Name})
				}
			}
		case "result":
			message.conclude(&result, out)
		}
	}
	if result.InputTokens+result.OutputTokens == 0 {
		for _, usage := range used {
			result.InputTokens += usage.input()
			result.OutputTokens += usage.Output
		}
	}
	return result
}

// conclude adds what the last message of a run says.
func (m claudeMessage) conclude(result *Result, out Output) {
	result.InputTokens, result.OutputTokens, result.CostUSD = m.Usage.input(), m.Usage.Output, m.CostUSD
	result.Text, result.Error, result.Flaw = *cmp.Or(m.Result, new("")), "", ""
	for _, denial := range m.Denials {
		result.addRefusal(call{denial.Tool, denial.Input})
	}
	switch {
	case m.IsError || strings.HasPrefix(m.Subtype, "error"): // the subtype "success" can be an error too
		result.Error = withStatus(cmp.Or(result.Text, strings.Join(m.Errors, "; "), m.Subtype, unexplained), m.APIErrorStatus)
	case out.WantsJSON && m.StructuredOutput != nil:
		result.Text = string(*m.StructuredOutput)
	case out.GaveSchema:
		result.Flaw = "claude gave no structured output for the schema"
	case m.Result == nil:
		result.Flaw = "claude's result has no text"
	}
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

// findClaudeSwitches finds allowManagedHooksOnly and disableAllHooks.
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
	return append(faults, findDisableAllHooks(levels)...)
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
