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
	Judge             // it only answers, with tools and project context off where the CLI allows
)

// Request is one process's whole input.
type Request struct {
	Mode   Mode
	Prompt string
	Schema []byte // a draft-07 JSON Schema for the answer, every object closed and every property required; nil for free text
	Dir    string
	Env    proc.Env
	Log    *os.File // gets all that it prints, as it prints it
}

// Reply is the final answer, unchecked, and what it took.
type Reply struct {
	Text                      string
	InputTokens, OutputTokens int64
	CostUSD                   float64
}

// Ask runs the agent to its end. The error is a *Failure or the context's; the reply has the usage either way.
func (a Agent) Ask(ctx context.Context, request Request) (Reply, error) {
	cli, known := a.Preset.cli()
	if !known {
		return Reply{}, unknownPreset(a.Preset)
	}
	args, cleanUp, err := a.prepare(cli, request)
	if err != nil {
		return Reply{}, err
	}
	defer cleanUp()

	stdout, stderr := &capture{limit: stdoutLimit, log: request.Log}, &capture{limit: stderrLimit, log: request.Log}
	code, err := proc.Run(ctx, proc.Command{
		Args: args, Dir: request.Dir, Env: request.Env, Timeout: a.Timeout, Tethered: true,
		Stdin: strings.NewReader(request.Prompt), Stdout: stdout, Stderr: stderr,
	})
	result := a.read(cli, request, stdout, stderr)
	reply := Reply{InputTokens: result.InputTokens, OutputTokens: result.OutputTokens, CostUSD: result.CostUSD}
	switch {
	case err != nil && ctx.Err() != nil:
		return reply, ctx.Err()
	case err != nil:
		return reply, a.notFinished(cli, err)
	case code != 0 || result.Error != "":
		return reply, failed(cli, code, result.Error, a.lastWords(result, stderr))
	case result.Flaw != "":
		return reply, unreadable(result.Flaw)
	case request.Mode == Judge && strings.TrimSpace(result.Text) == "":
		return reply, unreadable("it is empty")
	}
	reply.Text = result.Text
	return reply, nil
}
