package host

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
)

// codex is OpenAI's Codex CLI.
var codex = Host{
	Name:            "codex",
	markers:         []string{"CODEX_THREAD_ID"},
	settingsDir:     codexDir,
	credentialFiles: []string{"**/.codex/auth.json"},

	CLI: CLI{
		Programs:       []string{"codex"},
		FirstArgs:      []string{"exec", "--json", "--skip-git-repo-check"},
		WorkArgs:       []string{"--sandbox", "workspace-write"},
		JudgeArgs:      codexJudgeArgs(),
		LastArgs:       []string{"-"},
		ModelFlag:      "--model",
		SchemaFlag:     "--output-schema",
		SchemaInFile:   true,
		MaxPromptChars: 1 << 20,
		SandboxOff:     []string{"danger-full-access", "--dangerously-bypass-approvals-and-sandbox", "--yolo"},
		Login:          "Run `codex login`, or set CODEX_API_KEY",
		Prepare:        prepareCodex,
		Read:           readCodexOutput,
	},

	hooks: &Hooks{
		File:            codexHooksFile,
		UserFile:        "hooks.json",
		userDirVariable: codexHomeVariable,
		Caveat:          "Codex skips a new or changed hook until you trust it in /hooks, and flow cannot see whether you have.",
		Arming:          AtLaunch,
		FromMain:        true,
		Events: []EventType{
			{Name: "SessionStart", Moment: AtStart},
			{Name: "UserPromptSubmit", Moment: AtPrompt},
			{Name: "PreToolUse", Moment: BeforeTool, Matcher: "Bash|" + codexPatchTool + "|mcp__.*"},
			{Name: "PostToolUse", Moment: AfterTool}, // after a failed call too
			{Name: "Stop", Moment: AtStop},
			{Name: "SubagentStop", Moment: AtSubagentStop},
		},
		Tools:          []Tool{{"Bash", runsCommand}, {codexPatchTool, appliesPatch}, {"mcp__server__tool", unknownTool}},
		otherTools:     []Tool{{"shell", runsCommand}},
		switchFiles:    []string{codexProjectConfig},
		hidesWorkdir:   true,
		findUnapproved: findOtherCodexHooks,
		findSwitches:   findCodexSwitches,
		matches:        codexMatches,
		protocol: protocol{
			read:         readCommonPayload,
			reply:        writeCommonReply,
			canAsk:       never,
			takesContext: always, // up to about 2,500 tokens
			sample:       writeCommonSample,
			judge:        judgeCodexReply,
		},
	},
}

const (
	codexDir           = ".codex"
	codexHomeVariable  = "CODEX_HOME"
	codexHooksFile     = ".codex/hooks.json"
	codexPatchTool     = "apply_patch" // its only way to edit a file
	codexProjectConfig = ".codex/config.toml"
)

type codexMessage struct {
	Type, Message string
	Item          json.RawMessage
	Error         struct{ Message string }
	Usage         struct {
		Input  int64 `json:"input_tokens"` // cached ones included
		Output int64 `json:"output_tokens"`
	}
}

// codexNoCalls are the types of item that reach nothing outside the model. Any other counts as a tool call, a new one too.
var codexNoCalls = []string{"agent_message", "reasoning", "todo_list", "error"}

func readCodexOutput(out Output) Result {
	const unfinished = "there is no completed turn in codex's JSON Lines format"
	result := Result{Flaw: unfinished}
	for message := range messages[codexMessage](out.Stdout) {
		result.InputTokens += message.Usage.Input
		result.OutputTokens += message.Usage.Output
		switch message.Type {
		case "turn.started":
			result.Text = ""
			result.Flaw = unfinished
		case "item.started", "item.updated", "item.completed":
			var item struct{ Type, Text, Status string }
			_ = json.Unmarshal(message.Item, &item) // an item that cannot be read counts as a call
			switch {
			case item.Type == "agent_message" && message.Type == "item.completed":
				result.Text = item.Text
			case item.Status == "declined":
				result.addRefusal(call{item.Type, message.Item})
			case !slices.Contains(codexNoCalls, item.Type):
				result.addCall(call{tool: item.Type})
			}
		case "error", "turn.failed":
			result.Error = cmp.Or(message.Error.Message, message.Message, result.Error, unexplained)
		case "turn.completed": // any error before it was one that codex got over, such as a dropped connection
			result.Error = ""
			result.Flaw = ""
		}
	}
	return result
}

// codexMatches lets the patch tool also go by the names Edit and Write.
func codexMatches(matcher, tool string) bool {
	if tool == codexPatchTool {
		return matchesPattern(matcher, tool, "Edit", "Write")
	}
	return matchesPattern(matcher, tool)
}

// judgeCodexReply takes the blocking exit code for a refusal only if a reason comes with it.
func judgeCodexReply(event EventType, response Response) Ruling {
	if response.Blocking && response.Stderr == "" {
		return Ruling{}
	}
	return judgeCommonReply(event, response)
}

// findCodexSwitches finds the hooks feature turned off, in the highest config file that mentions it.
func findCodexSwitches(setup Setup) []Fault {
	var faults []Fault
	for _, file := range []string{filepath.Join(setup.Dir, codexProjectConfig), filepath.Join(setup.UserDir, "config.toml")} {
		config, err := readCodexConfig(file)
		if err != nil {
			faults = append(faults, Fault{Problem: fmt.Sprintf("%s: %v", file, err), Remedy: "correct the file"})
		}
		for _, key := range []string{"hooks", "codex_hooks"} {
			on, set := subtable(config, "features")[key].(bool)
			if !set {
				continue
			}
			if !on {
				problem := fmt.Sprintf("%s sets %s = false under [features]", file, key)
				faults = append(faults, Fault{Problem: problem, Remedy: "remove that key"})
			}
			return faults
		}
	}
	return faults
}

// findOtherCodexHooks finds the project's and the user's own hooks. Codex runs flow's unapproved only if it may run every hook so,
// outside its sandbox, and that is not for flow to allow.
func findOtherCodexHooks(setup Setup) []Fault {
	var faults []Fault
	add := func(file string) {
		faults = append(faults, Fault{
			Problem: file + " has other hooks, which would run without your approval too",
			Remedy:  "run `flow hooks install codex`, and approve its hooks in /hooks",
		})
	}
	for _, dir := range slices.Compact([]string{setup.UserDir, filepath.Join(setup.MainDir, codexDir), filepath.Join(setup.Dir, codexDir)}) {
		if level := setup.Read(filepath.Join(dir, filepath.Base(codexHooksFile))); level != nil && level.CallsOthers() {
			add(level.File())
		}
		file := filepath.Join(dir, filepath.Base(codexProjectConfig))
		config, err := readCodexConfig(file)
		hooks := subtable(config, "hooks")
		delete(hooks, "state") // Codex's record of what the user has approved
		if err != nil || len(hooks) > 0 {
			add(file)
		}
	}
	return faults
}
