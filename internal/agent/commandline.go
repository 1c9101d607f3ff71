package agent

import (
	"errors"
	"os"
	"slices"
	"strings"

	"flow/internal/host"
	"flow/internal/proc"
	"flow/internal/text"
)

// CommandLine shows what Ask would run, for a request without a schema.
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

func (a Agent) line(cli host.CLI, program string, mode Mode, schema []string) []string {
	var model []string
	if a.Model != "" {
		model = []string{cli.ModelFlag, a.Model}
	}
	modeArgs := cli.WorkArgs
	if mode == Judge {
		modeArgs = cli.JudgeArgs
	}
	return slices.Concat([]string{program}, cli.FirstArgs, modeArgs, schema, model, a.Args, cli.LastArgs)
}

// prepare returns the arguments to run, and a function that removes the files that they name.
func (a Agent) prepare(cli host.CLI, request Request) (args []string, cleanUp func(), err error) {
	cleanUp = func() {}
	switch {
	case a.Command != "":
		return proc.Shell(a.Command), cleanUp, nil
	case a.Preset == noPreset:
		return nil, nil, &Failure{"it has no preset and no command", "Give it one of them in the config."}
	}
	var schema []string
	switch {
	case request.Schema == nil || cli.SchemaFlag == "":
	case cli.SchemaInFile:
		path, err := saveSchema(request.Schema)
		if err != nil {
			return nil, nil, &Failure{"its schema could not be saved: " + err.Error(), "Point TMPDIR at a folder that can be written."}
		}
		schema = []string{cli.SchemaFlag, path}
		cleanUp = func() { _ = os.Remove(path) }
	default:
		schema = []string{cli.SchemaFlag, string(request.Schema)}
	}
	program := cli.Programs[max(0, slices.IndexFunc(cli.Programs, request.Env.Has))]
	return a.line(cli, program, request.Mode, schema), cleanUp, nil
}

// saveSchema uses a temporary file, since a judge's own folder has to stay empty.
func saveSchema(schema []byte) (string, error) {
	file, err := os.CreateTemp("", "flow-schema-*.json")
	if err != nil {
		return "", err
	}
	_, err = file.Write(schema)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}
