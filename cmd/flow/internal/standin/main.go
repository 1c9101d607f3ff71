// Command standin plays the coding clients in tests. The name that it is run under picks the client.
// Under any other name, it prints the names that it answers to.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// standIn plays a model's CLI. It refuses the command lines that the CLI is documented to refuse, then runs
// `sh $STANDIN_SCRIPT`, or else `sh $WORK/NAME.sh`, with the prompt on stdin, and wraps what that prints.
//
// The script's exit code picks the form: 0 an answer, 1 an error with its output as the message,
// 41 a missing login, 42 a rate limit. Any other is a crash with that code and no envelope.
type standIn struct {
	name, marker         string
	switches, options    string // flags without a value, and with one; NAME=a|b lists the only values allowed
	unknownFlag          string
	usageExit            int
	noLogin, rateLimited string
	refuse               func(standInFlags) string
	answer               func(flags standInFlags, text string)
	fail                 func(message string, scriptExit int) (exit int)
}

const (
	standInError       = 1
	standInNoLogin     = 41
	standInRateLimited = 42
)

// standInFlags maps each flag given to its value. The key "" has the first word that is no flag.
type standInFlags map[string]string

func (f standInFlags) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, given := f[name]; return given })
}

type wire = map[string]any

var standIns = map[string]standIn{
	"claude": {
		name: "claude", marker: "CLAUDECODE",
		switches: "-p --print --safe-mode --bare --strict-mcp-config --no-session-persistence --disable-slash-commands --dangerously-skip-permissions --verbose",
		options: `--output-format=json --json-schema --tools --allowedTools --disallowedTools --model --max-turns --max-budget-usd --settings --setting-sources
			--system-prompt --system-prompt-file --permission-mode=default|manual|acceptEdits|plan|auto|dontAsk|bypassPermissions`,
		unknownFlag: "error: unknown option '%s'", usageExit: 1,
		noLogin: "Not logged in · Please run /login", rateLimited: "You've hit your limit · resets 3pm",
		refuse: refuseAsClaude, answer: answerAsClaude, fail: failAsClaude,
	},
	"cursor-agent": {
		name: "cursor", marker: "CURSOR_AGENT",
		switches:    "-p --print -f --force --yolo --trust --approve-mcps",
		options:     "--output-format=json|stream-json --model --mode=plan|ask --workspace --sandbox=enabled|disabled --api-key",
		unknownFlag: "error: unknown option '%s'", usageExit: 1,
		noLogin: "Authentication required. Please run 'agent login' first.", rateLimited: "You've hit your usage limit",
		refuse: refuseAsCursor, answer: answerAsCursor, fail: failAsCursor,
	},
	"codex": {
		name: "codex", marker: "CODEX_THREAD_ID",
		switches:    "--json --ephemeral --skip-git-repo-check --ignore-user-config --ignore-rules --dangerously-bypass-approvals-and-sandbox",
		options:     "--sandbox=read-only|workspace-write|danger-full-access --output-schema --add-dir -m --model -c",
		unknownFlag: "error: unexpected argument '%s' found", usageExit: 2,
		noLogin: "unexpected status 401 Unauthorized", rateLimited: "exceeded retry limit, last status: 429 Too Many Requests",
		refuse: refuseAsCodex, answer: answerAsCodex, fail: failAsCodex,
	},
	"gemini": {
		name: "gemini", marker: "GEMINI_CLI",
		switches:    "--skip-trust --sandbox",
		options:     "-p -o=json --output-format=json --approval-mode=default|auto_edit|yolo|plan -m --model",
		unknownFlag: "Unknown argument: %s", usageExit: 1,
		noLogin: "Please set an Auth method or GEMINI_API_KEY", rateLimited: "Quota exceeded (RESOURCE_EXHAUSTED)",
		refuse: refuseAsGemini, answer: answerAsGemini, fail: failAsGemini,
	},
}

func main() {
	if client, ok := standIns[filepath.Base(os.Args[0])]; ok {
		client.run()
		return
	}
	for program := range standIns {
		fmt.Println(program)
	}
}

func (s standIn) run() {
	flags, err := s.parse(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(s.usageExit)
	}
	if refusal := s.refuse(flags); refusal != "" {
		fmt.Fprintln(os.Stderr, refusal)
		os.Exit(1)
	}
	switch text, code := s.runScript(); code {
	case 0:
		s.answer(flags, text)
	case standInError:
		os.Exit(s.fail(text, code))
	case standInNoLogin:
		os.Exit(s.fail(s.noLogin, code))
	case standInRateLimited:
		os.Exit(s.fail(s.rateLimited, code))
	default:
		os.Exit(code)
	}
}

func (s standIn) parse(args []string) (standInFlags, error) {
	options := map[string]string{}
	for option := range strings.FieldsSeq(s.options) {
		name, values, _ := strings.Cut(option, "=")
		options[name] = values
	}
	flags := standInFlags{}
	for i := 0; i < len(args); i++ {
		name, value, inline := strings.Cut(args[i], "=")
		allowed, isOption := options[name]
		switch {
		case name == "-" || !strings.HasPrefix(name, "-"):
			flags[""] = cmp.Or(flags[""], args[i])
			continue
		case slices.Contains(strings.Fields(s.switches), args[i]):
		case !isOption:
			return nil, fmt.Errorf(s.unknownFlag, name)
		case !inline && i+1 == len(args):
			return nil, fmt.Errorf("error: %s needs a value", name)
		case !inline:
			i++
			value = args[i]
		}
		if allowed != "" && !slices.Contains(strings.Split(allowed, "|"), value) {
			return nil, fmt.Errorf("error: invalid value '%s' for %s", value, name)
		}
		flags[name] = value
	}
	return flags, nil
}

func (s standIn) runScript() (text string, code int) {
	const crashed = 3
	prompt, err := io.ReadAll(os.Stdin) // like the real ones, it waits until stdin is closed
	path := cmp.Or(os.Getenv("STANDIN_SCRIPT"), filepath.Join(os.Getenv("WORK"), s.name+".sh"))
	script := exec.Command("sh", path)
	script.Env = append(os.Environ(), s.marker+"=1")
	script.Stdin, script.Stderr, script.WaitDelay = bytes.NewReader(prompt), os.Stderr, time.Second
	var printed []byte
	if err == nil {
		printed, err = script.Output()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		fmt.Fprintln(os.Stderr, err)
		code = crashed
	}
	return strings.TrimSuffix(string(printed), "\n"), code
}

func emitLines(messages ...wire) {
	for _, message := range messages {
		_ = json.NewEncoder(os.Stdout).Encode(message)
	}
}

func refuseAsClaude(flags standInFlags) string {
	var schema struct {
		Draft string `json:"$schema"`
	}
	switch {
	case !flags.has("-p", "--print") || !flags.has("--output-format"):
		return "The stand-in needs -p and --output-format json"
	case !flags.has("--json-schema"):
		return ""
	case json.Unmarshal([]byte(flags["--json-schema"]), &schema) != nil:
		return "Error: --json-schema is not valid JSON"
	case strings.Contains(schema.Draft, "/draft/20"):
		return "Error: --json-schema is not a valid JSON Schema: no schema with key or ref " + schema.Draft
	}
	return ""
}

func claudeResult(text string) wire {
	return wire{
		"type": "result", "subtype": "success", "is_error": false, "result": text, "session_id": "stand-in", "total_cost_usd": 0.25,
		"usage": wire{"input_tokens": 100, "cache_creation_input_tokens": 300, "cache_read_input_tokens": 600, "output_tokens": 200},
	}
}

func answerAsClaude(flags standInFlags, text string) {
	if flags.has("--bare") && os.Getenv("ANTHROPIC_API_KEY") == "" {
		os.Exit(failAsClaude("Not logged in · Please run /login", standInNoLogin))
	}
	result := claudeResult(text)
	if flags.has("--json-schema") && flags["--disallowedTools"] != "*" && json.Valid([]byte(text)) {
		result["result"], result["structured_output"] = "", json.RawMessage(text)
	}
	if flags.has("--verbose") {
		_ = json.NewEncoder(os.Stdout).Encode([]wire{{"type": "system", "subtype": "init"}, result})
		return
	}
	emitLines(result)
}

func failAsClaude(message string, scriptExit int) int {
	result := claudeResult(message)
	result["is_error"] = true
	switch scriptExit {
	case standInError:
		delete(result, "result")
		result["subtype"], result["errors"] = "error_during_execution", []string{message}
	case standInRateLimited:
		result["api_error_status"] = 429
	}
	emitLines(result)
	return 1
}

func refuseAsCursor(flags standInFlags) string {
	switch {
	case !flags.has("--trust", "-f", "--force", "--yolo"):
		return "Workspace Trust Required: pass --trust or --force"
	case !flags.has("--output-format"):
		return "The stand-in needs --output-format"
	}
	return ""
}

func answerAsCursor(flags standInFlags, text string) {
	const aside = "I will take a look."
	if flags["--output-format"] == "stream-json" {
		for _, said := range []string{aside, text} {
			emitLines(wire{"type": "assistant", "message": wire{"role": "assistant", "content": []wire{{"type": "text", "text": said}}}})
		}
	}
	emitLines(wire{
		"type": "result", "subtype": "success", "is_error": false, "result": aside + text, "session_id": "stand-in",
		"usage": wire{"inputTokens": 400, "cacheReadTokens": 600, "outputTokens": 200},
	})
}

func failAsCursor(message string, _ int) int {
	fmt.Fprintln(os.Stderr, "Error:", message)
	return 1
}

func refuseAsCodex(flags standInFlags) string {
	switch {
	case flags[""] != "exec" || !flags.has("--json"):
		return "The stand-in needs exec and --json"
	case !flags.has("--skip-git-repo-check") && exec.Command("git", "rev-parse", "--git-dir").Run() != nil:
		return "Not inside a trusted directory and --skip-git-repo-check was not specified."
	case !flags.has("--output-schema"):
		return ""
	}
	var schema strictSchema
	text, err := os.ReadFile(flags["--output-schema"])
	if err = cmp.Or(err, json.Unmarshal(text, &schema)); err != nil {
		return "Failed to read output schema file: " + err.Error()
	}
	if err := schema.check(); err != nil { // it is the server that refuses these
		os.Exit(failAsCodex("unexpected status 400: invalid_json_schema: "+err.Error(), standInError))
	}
	return ""
}

// strictSchema is the part of a JSON Schema that codex has rules for.
type strictSchema struct {
	Type                    json.RawMessage
	Ref                     string `json:"$ref"`
	AdditionalProperties    json.RawMessage
	Required                []string
	Properties, Definitions map[string]*strictSchema
	Items                   *strictSchema
}

func (s *strictSchema) check() error {
	switch {
	case s == nil || s.Ref != "":
		return nil
	case s.Type == nil:
		return errors.New("every schema needs a type")
	case bytes.Contains(s.Type, []byte("object")) && string(s.AdditionalProperties) != "false":
		return errors.New("additionalProperties must be false")
	}
	problems := []error{s.Items.check()}
	for name, property := range s.Properties {
		if !slices.Contains(s.Required, name) {
			return fmt.Errorf("%s must be required", name)
		}
		problems = append(problems, property.check())
	}
	for _, definition := range s.Definitions {
		problems = append(problems, definition.check())
	}
	return errors.Join(problems...)
}

func answerAsCodex(_ standInFlags, text string) {
	emitLines(
		wire{"type": "thread.started", "thread_id": "stand-in"},
		wire{"type": "turn.started"},
		wire{"type": "item.completed", "item": wire{"type": "agent_message", "text": "I will take a look."}},
		wire{"type": "item.completed", "item": wire{"type": "agent_message", "text": text}},
		wire{"type": "turn.completed", "usage": wire{"input_tokens": 1000, "cached_input_tokens": 600, "output_tokens": 200}},
	)
}

func failAsCodex(message string, _ int) int {
	emitLines(
		wire{"type": "thread.started", "thread_id": "stand-in"},
		wire{"type": "turn.started"},
		wire{"type": "error", "message": message},
		wire{"type": "turn.failed", "error": wire{"message": message}},
	)
	return 1
}

func refuseAsGemini(flags standInFlags) string {
	switch {
	case !flags.has("--skip-trust") && os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") != "true":
		return "This folder is not trusted: pass --skip-trust"
	case !flags.has("-o", "--output-format"):
		return "The stand-in needs --output-format json"
	}
	return ""
}

func emitIndented(to io.Writer, message wire) {
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(message)
}

func answerAsGemini(_ standInFlags, text string) {
	tokens := wire{"prompt": 1000, "cached": 600, "candidates": 150, "thoughts": 50, "total": 1200}
	emitIndented(os.Stdout, wire{"response": text, "stats": wire{"models": wire{"stand-in": wire{"tokens": tokens}}}})
}

func failAsGemini(message string, scriptExit int) int {
	envelope := wire{"error": wire{"type": "Error", "message": message}}
	if scriptExit == standInNoLogin {
		emitIndented(os.Stderr, envelope)
		return standInNoLogin
	}
	emitIndented(os.Stdout, envelope)
	return 1
}
