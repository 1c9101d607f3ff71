package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"flow/internal/host"
	"flow/internal/proc"
)

// helpTimeout is for all of one check, and allows for a client that starts slowly.
const helpTimeout = 10 * time.Second

// FlagCheck is how a preset's flags compare with an installed client.
type FlagCheck struct {
	Unlisted []string // by its help. It may take them all the same, since no client documents every flag
	Rejected []string // those of them that it has refused
}

// CheckFlags compares the preset's flags, less the user's own arguments, with what its client prints for --help.
// It sends no prompt. The error says why the help shows nothing.
func (a Agent) CheckFlags(ctx context.Context, mode Mode, env proc.Env) (FlagCheck, error) {
	cli, _ := a.Preset.cli()
	dir, err := os.MkdirTemp("", "flow-help-")
	if err != nil {
		return FlagCheck{}, fmt.Errorf("make a folder for it: %w", err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeoutCause(ctx, helpTimeout, proc.ErrTimeout)
	defer cancel()

	line := a.sampleLine(cli, programOf(cli, env), mode, dir)
	listed, code, err := askForHelp(ctx, line[:slices.IndexFunc(line, isFlag)], dir, env)
	if err != nil {
		return FlagCheck{}, err
	}
	if code != 0 {
		return FlagCheck{}, fmt.Errorf("it exited with code %d", code)
	}
	flags := flagsIn(strings.Join(slices.DeleteFunc(slices.Clone(line), func(word string) bool { return !isFlag(word) }), " "))
	unlisted := slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return slices.Contains(listed, flag) })
	if len(unlisted) == len(flags) {
		return FlagCheck{}, errors.New("it printed no list of flags")
	}
	check := FlagCheck{Unlisted: unlisted}
	if len(unlisted) == 0 {
		return check, nil
	}
	if named, code, err := askForHelp(ctx, line, dir, env); err == nil && code != 0 { // a strict parser fails before it gets to --help
		check.Rejected = slices.DeleteFunc(named, func(flag string) bool { return !slices.Contains(unlisted, flag) })
	}
	return check, nil
}

// sampleLine returns a command line with every flag that the preset passes in a mode, and without its last arguments.
func (a Agent) sampleLine(cli host.CLI, program string, mode Mode, dir string) []string {
	launch := &host.Launch{Judge: mode == Judge, Dir: dir, TempDir: dir, Env: proc.Env{"HOME=" + dir}, Files: map[string][]byte{}}
	if mode == Work {
		launch.Hooks = []byte("{}")
	}
	_ = cli.Prepare(launch) // a start reports that, and the other flags are still worth a check
	if mode == Judge {
		launch.Args = append(launch.Args, schemaArgs(cli, launch, []byte("{}"))...)
	}
	a.Args, cli.LastArgs = nil, nil
	return a.line(cli, program, mode, launch.Args)
}

// askForHelp runs a command line with --help at its end, and returns the flags that its output names.
func askForHelp(ctx context.Context, line []string, dir string, env proc.Env) (flags []string, code int, err error) {
	output := &capture{limit: stdoutLimit}
	code, err = proc.Run(ctx, proc.Command{
		Args: append(slices.Clone(line), "--help"), Dir: dir, Env: env, Tethered: true, Stdout: output, Stderr: output,
	})
	return flagsIn(ansi.Strip(string(output.bytes()))), code, err
}

// flagsIn returns the flags in a text, sorted, each once.
func flagsIn(output string) []string {
	words := strings.FieldsFunc(output, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
	flags := slices.DeleteFunc(words, func(word string) bool { return !isFlag(word) })
	slices.Sort(flags)
	return slices.Compact(flags)
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }
