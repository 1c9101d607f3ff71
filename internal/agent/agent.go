// Package agent starts a model's CLI as a fresh process, and reads its answer.
package agent

import (
	"context"
	"os"
	"strings"
	"time"

	"flow/internal/proc"
)

// Agent is a preset, a command, or a preset with its command line replaced.
type Agent struct {
	Preset  Preset
	Command string // for the shell; the prompt is on its standard input
	Args    []string
	Model   string
	Timeout time.Duration
}

// Mode is what a process may do.
type Mode int

// The modes.
const (
	Work  Mode = iota // it edits files and runs commands in its folder
	Judge             // it only answers, and an answer for which it called a tool is rejected
)

// Request is one process's whole input.
type Request struct {
	Mode   Mode
	Prompt string
	Schema []byte // a draft-07 JSON Schema for the answer, every object closed and every property required; nil for free text
	Dir    string
	Env    proc.Env
	Under  []string // the words that start it in a sandbox, if any
	Log    *os.File // gets all that it prints, as it prints it

	Hooks    []byte // settings with flow's hooks, for a client that takes them as it starts
	Readable string // a folder in Dir that git ignores, and that the agent must be able to read
}

// Reply is the final answer, unchecked, and what it took.
type Reply struct {
	Text                      string
	InputTokens, OutputTokens int64
	CostUSD                   float64
	Refused                   []string // the tool calls that the client refused an agent at work
}

// Ask runs the agent to its end. The error is a *Failure or the context's; the reply has the usage either way.
func (a Agent) Ask(ctx context.Context, request Request) (Reply, error) {
	cli, known := a.Preset.cli()
	if !known {
		return Reply{}, unknownPreset(a.Preset)
	}
	tempDir, err := os.MkdirTemp("", "flow-agent-")
	if err != nil {
		return Reply{}, noTempFiles(err)
	}
	defer func() { _ = os.RemoveAll(tempDir) }()
	launch, err := a.launch(cli, request, tempDir)
	if err != nil {
		return Reply{}, err
	}

	stdout, stderr := &capture{limit: stdoutLimit, log: request.Log}, &capture{limit: stderrLimit, log: request.Log}
	code, err := proc.Run(ctx, proc.Command{
		Args: launch.Args, Dir: request.Dir, Env: launch.Env, Timeout: a.Timeout, Tethered: true, Interrupt: cli.ReportsOnInterrupt,
		Stdin: strings.NewReader(launch.Prompt), Stdout: stdout, Stderr: stderr, Under: request.Under,
	})
	result := a.read(cli, request, stdout, stderr)
	reply := Reply{InputTokens: result.InputTokens, OutputTokens: result.OutputTokens, CostUSD: result.CostUSD}
	if request.Mode == Work {
		reply.Refused = result.Refused
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return reply, ctx.Err()
	case err != nil:
		return reply, a.notFinished(cli, err)
	case code != 0 || result.Error != "":
		return reply, failed(cli, code, result.Error, a.lastWords(result, stderr))
	case request.Mode == Judge && len(result.Tools) > 0:
		return reply, usedTools(result.Tools)
	case result.Flaw != "":
		return reply, unreadable(result.Flaw)
	case request.Mode == Judge && strings.TrimSpace(result.Text) == "":
		return reply, unreadable("it is empty")
	}
	reply.Text = result.Text
	return reply, nil
}
