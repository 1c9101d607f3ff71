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
	"slices"
	"strings"
)

var standIns = map[string]standIn{
	"claude": {
		name: "claude", marker: "CLAUDECODE",
		switches: "-p --print --safe-mode --bare --strict-mcp-config --no-session-persistence --disable-slash-commands --dangerously-skip-permissions --verbose",
		options: `--output-format=json|stream-json --json-schema --tools --allowedTools --disallowedTools --model --max-turns --max-budget-usd --settings --setting-sources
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
		switches:    "--json --ephemeral --skip-git-repo-check --ignore-user-config --ignore-rules --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust",
		options:     "--sandbox=read-only|workspace-write|danger-full-access --output-schema --add-dir -m --model -c",
		unknownFlag: "error: unexpected argument '%s' found", usageExit: 2,
		noLogin: "unexpected status 401 Unauthorized", rateLimited: "exceeded retry limit, last status: 429 Too Many Requests",
		refuse: refuseAsCodex, answer: answerAsCodex, fail: failAsCodex,
	},
	"gemini": {
		name: "gemini", marker: "GEMINI_CLI",
		switches:    "--skip-trust --sandbox",
		options:     "-p -o=json --output-format=stream-json --approval-mode=default|auto_edit|yolo|plan -m --model -e --policy --allowed-mcp-server-names",
		unknownFlag: "Unknown argument: %s", usageExit: 1,
		noLogin: "Please set an Auth method or GEMINI_API_KEY", rateLimited: "Quota exceeded (RESOURCE_EXHAUSTED)",
		refuse: refuseAsGemini, answer: answerAsGemini, fail: failAsGemini,
	},
	"copilot": {
		name: "copilot", marker: "COPILOT_CLI",
		switches:    "--allow-all --no-ask-user --no-custom-instructions --disable-builtin-mcps",
		options:     "-p --output-format=json --model --available-tools --deny-tool --add-dir",
		unknownFlag: "error: unknown option '%s'", usageExit: 1,
		noLogin: "No authentication information found", rateLimited: "You have exceeded your quota",
		refuse: refuseAsCopilot, answer: answerAsCopilot, fail: failAsCopilot,
	},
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
	case flags["--output-format"] == "stream-json" && !flags.has("--verbose"):
		return "Error: When using --print, --output-format=stream-json requires --verbose"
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
	result, said := claudeResult(text), wire{"type": "text", "text": text}
	if flags.has("--json-schema") && flags["--disallowedTools"] != "*" && json.Valid([]byte(text)) {
		result["result"], result["structured_output"] = "", json.RawMessage(text)
		said = wire{"type": "tool_use", "name": "StructuredOutput", "input": json.RawMessage(text)}
	}
	if flags["--output-format"] == "stream-json" {
		emitLines(wire{"type": "system", "subtype": "init"}, wire{"type": "assistant", "message": wire{"content": []wire{said}}})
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

func answerAsGemini(flags standInFlags, text string) {
	if flags.has("-o") {
		tokens := wire{"prompt": 1000, "cached": 600, "candidates": 150, "thoughts": 50, "total": 1200}
		emitIndented(os.Stdout, wire{"response": text, "stats": wire{"models": wire{"stand-in": wire{"tokens": tokens}}}})
		return
	}
	emitLines(wire{"type": "init"}, wire{"type": "message", "role": "user", "content": "the prompt"})
	for _, piece := range strings.SplitAfter(text, " ") {
		emitLines(wire{"type": "message", "role": "assistant", "content": piece, "delta": true})
	}
	emitLines(wire{"type": "result", "status": "success", "stats": wire{"input_tokens": 1000, "output_tokens": 150, "total_tokens": 1200}})
}

func failAsGemini(message string, scriptExit int) int {
	failure := wire{"type": "Error", "message": message}
	if scriptExit == standInNoLogin { // which it finds before the stream starts
		emitIndented(os.Stderr, wire{"error": failure})
		return standInNoLogin
	}
	emitLines(wire{"type": "result", "status": "error", "error": failure})
	if scriptExit == standInRateLimited {
		return 429 % 256 // it exits with the HTTP status
	}
	return 1
}

func refuseAsCopilot(flags standInFlags) string {
	if !flags.has("--output-format") {
		return "The stand-in needs --output-format json"
	}
	return ""
}

func answerAsCopilot(_ standInFlags, text string) {
	for _, said := range []string{"I will take a look.", text} {
		emitLines(wire{"type": "assistant.message", "data": wire{"content": said, "toolRequests": []wire{}, "outputTokens": 100}})
	}
	emitLines(wire{"type": "result", "exitCode": 0, "usage": wire{"premiumRequests": 1}})
}

func failAsCopilot(message string, _ int) int {
	emitLines(wire{"type": "session.error", "data": wire{"message": message}}, wire{"type": "result", "exitCode": 1})
	return 1
}
