package agent

import (
	"slices"
	"strings"

	"flow/internal/host"
	"flow/internal/proc"
	"flow/internal/text"
)

// CommandLine shows what Ask would run, less the arguments that depend on the request or on the user's settings.
func (a Agent) CommandLine(mode Mode) string {
	cli, _ := a.Preset.cli()
	if a.Command != "" || len(cli.Programs) == 0 {
		return a.Command
	}
	words := a.line(cli, cli.Programs[0], mode, nil)
	for i, word := range words {
		words[i] = text.ShellWord(word)
	}
	return strings.Join(words, " ")
}

func (a Agent) line(cli host.CLI, program string, mode Mode, added []string) []string {
	var model []string
	if a.Model != "" {
		model = []string{cli.ModelFlag, a.Model}
	}
	modeArgs := cli.WorkArgs
	if mode == Judge {
		modeArgs = cli.JudgeArgs
	}
	return slices.Concat([]string{program}, cli.FirstArgs, modeArgs, added, model, a.Args, cli.LastArgs)
}

// programOf returns the first of the client's names that is on the PATH, or else its usual one.
func programOf(cli host.CLI, env proc.Env) string {
	return cli.Programs[max(0, slices.IndexFunc(cli.Programs, env.Has))]
}
