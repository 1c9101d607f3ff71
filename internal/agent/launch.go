package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"flow/internal/host"
	"flow/internal/proc"
)

// launch returns how the agent starts, with its whole command line as Args. It writes the files that the start needs,
// in tempDir or in a judge's own folder. A command of the user's gets the preset's variables, and none of its arguments.
func (a Agent) launch(cli host.CLI, request Request, tempDir string) (*host.Launch, error) {
	launch := &host.Launch{
		Judge: request.Mode == Judge, Dir: request.Dir, TempDir: tempDir, Hooks: request.Hooks, Readable: request.Readable,
		Prompt: request.Prompt, Env: request.Env, Files: map[string][]byte{},
	}
	if a.Preset == noPreset && a.Command == "" {
		return nil, &Failure{"it has no preset and no command", "Give it one of them in the config."}
	}
	if err := cli.Prepare(launch); err != nil {
		return nil, &Failure{"it was not started: " + err.Error(), "Correct that file, then run the command again."}
	}
	if err := checkSize(cli, launch.Prompt); err != nil {
		return nil, err
	}
	if a.Command != "" {
		launch.Args = proc.Shell(a.Command)
	} else {
		added := slices.Concat(launch.Args, schemaArgs(cli, launch, request.Schema))
		launch.Args = a.line(cli, programOf(cli, launch.Env), request.Mode, added)
	}
	for path, content := range launch.Files {
		if err := writeFile(path, content); err != nil {
			return nil, noTempFiles(err)
		}
	}
	return launch, nil
}

func schemaArgs(cli host.CLI, launch *host.Launch, schema []byte) []string {
	switch {
	case schema == nil || cli.SchemaFlag == "":
		return nil
	case cli.SchemaInFile:
		return []string{cli.SchemaFlag, launch.TempFile("schema.json", schema)}
	}
	return []string{cli.SchemaFlag, string(schema)}
}

// checkSize refuses a prompt that the client would not take whole. A reviewer could pass what it never saw.
func checkSize(cli host.CLI, prompt string) error {
	tooLong := func(size, limit int, unit string) error {
		return &Failure{
			fmt.Sprintf("its prompt has %d %s, and %s takes at most %d", size, unit, cli.Programs[0], limit),
			"Split the task, or give the agent another preset.",
		}
	}
	if cli.MaxPromptBytes > 0 && len(prompt) > cli.MaxPromptBytes {
		return tooLong(len(prompt), cli.MaxPromptBytes, "bytes")
	}
	if chars := utf8.RuneCountInString(prompt); cli.MaxPromptChars > 0 && chars > cli.MaxPromptChars {
		return tooLong(chars, cli.MaxPromptChars, "characters")
	}
	return nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

func noTempFiles(err error) *Failure {
	return &Failure{"its files could not be saved: " + err.Error(), "Point TMPDIR at a folder that can be written."}
}
