package host

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"flow/internal/text"
)

// codex is OpenAI's Codex CLI.
var codex = Host{
	Name:            "codex",
	markers:         []string{"CODEX_THREAD_ID"},
	settingsDir:     ".codex",
	credentialFiles: []string{"**/.codex/auth.json"},

	CLI: CLI{
		Programs:     []string{"codex"},
		FirstArgs:    []string{"exec", "--json", "--skip-git-repo-check"},
		WorkArgs:     []string{"--sandbox", "workspace-write"},
		JudgeArgs:    []string{"--sandbox", "read-only", "--ephemeral", "--ignore-user-config", "--ignore-rules"},
		LastArgs:     []string{"-"},
		ModelFlag:    "--model",
		SchemaFlag:   "--output-schema",
		SchemaInFile: true,
		Login:        "Run `codex login`, or set CODEX_API_KEY",
		Read:         readCodexOutput,
	},

	hooks: &Hooks{
		File:            ".codex/hooks.json",
		UserFile:        "hooks.json",
		userDirVariable: "CODEX_HOME",
		Caveat:          "Codex skips a new or changed hook until you trust it in /hooks, and flow cannot see whether you have.",
		Events: []EventType{
			{Name: "SessionStart", Moment: AtStart},
			{Name: "UserPromptSubmit", Moment: AtPrompt},
			{Name: "PreToolUse", Moment: BeforeTool, Matcher: "Bash|" + codexPatchTool},
			{Name: "PostToolUse", Moment: AfterTool}, // after a failed call too
			{Name: "Stop", Moment: AtStop},
		},
		Tools:        []Tool{{"Bash", runsCommand}, {codexPatchTool, appliesPatch}},
		otherTools:   []Tool{{"shell", runsCommand}},
		switchFiles:  []string{codexProjectConfig},
		findSwitches: findCodexSwitches,
		matches:      codexMatches,
		protocol: protocol{
			read:         readCommonPayload,
			reply:        writeCommonReply,
			canAsk:       never,
			takesContext: func(event Event) bool { return event.Moment != BeforeTool }, // up to about 2,500 tokens
			sample:       writeCommonSample,
			judge:        judgeCodexReply,
		},
	},
}

const (
	codexPatchTool     = "apply_patch" // its only way to edit a file
	codexProjectConfig = ".codex/config.toml"
)

type codexMessage struct {
	Type, Message string
	Item          struct{ Type, Text string }
	Error         struct{ Message string }
	Usage         struct {
		Input  int64 `json:"input_tokens"` // cached ones included
		Output int64 `json:"output_tokens"`
	}
}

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
		case "item.completed":
			if message.Item.Type == "agent_message" {
				result.Text = message.Item.Text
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
		features, err := readCodexFeatures(file)
		if err != nil {
			faults = append(faults, Fault{Problem: fmt.Sprintf("%s: %v", file, err), Remedy: "correct the file"})
		}
		for _, key := range []string{"hooks", "codex_hooks"} {
			on, set := features[key].(bool)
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

// readCodexFeatures returns the [features] table of a config file. A missing file has none.
func readCodexFeatures(file string) (map[string]any, error) {
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var config struct {
		Features map[string]any `toml:"features"`
	}
	err = toml.Unmarshal(text.Normalize(content), &config)
	return config.Features, err
}
