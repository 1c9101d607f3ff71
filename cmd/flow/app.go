package main

import (
	"context"
	"crypto/rand"
	"os"
	"runtime/debug"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/redact"
	"flow/internal/ui"
)

const (
	promise       = "every task reaches you with a verdict that its author did not write"
	exitCodesHelp = "Exit codes: 0 done or passed, 1 failed, 2 bad input, 3 refused, 4 blocked, 5 could not run."
)

// app is one run of the command: its streams, its environment and its answer.
type app struct {
	stdin    *os.File
	stdout   *checkedOutput
	out, err ui.Screen
	env      proc.Env
	redactor *redact.Redactor // knows more once a project is open
	json     bool
	document []byte // what --json will print
}

func newApp(stdin, stdout, stderr *os.File, env proc.Env) *app {
	a := &app{stdin: stdin, stdout: &checkedOutput{file: stdout}, err: screenOn(stderr, env), env: env, redactor: redact.New(env)}
	a.out = screenOn(stdout, env)
	a.out.Out = a.stdout
	return a
}

// terminal returns the terminal that both standard input and standard output are, if they are one.
func (a *app) terminal() (_ ui.Terminal, found bool) {
	return ui.Terminal{Screen: a.out, In: a.stdin, Out: a.stdout.file, Env: a.env}, a.onTerminal() && a.out.Width > 0
}

func screenOn(file *os.File, env proc.Env) ui.Screen {
	screen := ui.Screen{Out: file, Now: time.Now}
	if term.IsTerminal(int(file.Fd())) && env.Get("TERM") != "dumb" {
		screen.Color, screen.Width = env.Get("NO_COLOR") == "", 80
		if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			screen.Width, screen.Height = width, height
		}
	}
	return screen
}

func (a *app) commands() []*cli.Command {
	var all []*cli.Command
	for _, group := range []struct {
		job      string
		commands []*cli.Command
	}{
		{"Start", []*cli.Command{a.initCommand(), a.demoCommand(), a.doctorCommand(), a.completionCommand(), a.manCommand(), a.schemaCommand()}},
		{"Move", []*cli.Command{a.doCommand(), a.ingestCommand(), a.triageCommand(), a.advanceCommand(), a.verifyCommand(), a.reviewCommand(), a.runCommand(), a.updateCommand(), a.landCommand()}},
		{"Write", []*cli.Command{a.specCommand(), a.contractCommand(), a.noteCommand(), a.askCommand(), a.summarizeCommand(), a.commentCommand()}},
		{"Decide", []*cli.Command{a.inboxCommand(), a.answerCommand(), a.resumeCommand(), a.parkCommand(), a.reviseCommand(), a.waiveCommand(), a.attestCommand(), a.approveCommand(), a.signCommand(), a.abandonCommand(), a.reopenCommand()}},
		{"Look", []*cli.Command{a.boardCommand(), a.showCommand(), a.diffCommand(), a.nextCommand(), a.logCommand(), a.reportCommand(), a.auditCommand()}},
		{"Guard", []*cli.Command{a.hygieneCommand(), a.hooksCommand(), a.hookCommand(), a.obligationsCommand()}},
		{"Work in", []*cli.Command{a.pathCommand(), a.envCommand(), a.execCommand(), a.stackCommand(), a.mcpCommand()}},
		{"Share", []*cli.Command{a.syncCommand(), a.ciCommand()}},
	} {
		for _, command := range group.commands {
			command.Category = group.job
			all = append(all, command)
		}
	}
	return all
}

func (a *app) run(ctx context.Context, args []string) error {
	root := &cli.Command{Name: "flow", Flags: boardFlags(), Subcommands: a.commands()}
	furnish(root)
	if len(args) > 0 && args[0] == completeWord {
		return a.suggest(ctx, root, args[1:])
	}
	a.json = asksForJSON(args)
	line, err := normalize(root, args)
	if err != nil {
		return err
	}
	program := &cli.App{
		Name:                  root.Name,
		CustomAppHelpTemplate: overview(root.Subcommands),
		Version:               version(),
		Commands:              root.Subcommands,
		Flags:                 root.Flags,
		Action:                a.board,
		Writer:                a.out.Out,
		ErrWriter:             a.err.Out,
		OnUsageError:          root.OnUsageError,
		ExitErrHandler:        func(*cli.Context, error) {}, // finish picks the exit code
	}
	return program.RunContext(ctx, line)
}

func (a *app) world(c *cli.Context) (project.World, error) {
	dir, err := os.Getwd()
	if err != nil {
		return project.World{}, &problem.Error{Kind: problem.BadInput, Message: "the current folder no longer exists", Hint: "Change to the main checkout."}
	}
	return project.World{
		Dir: dir, Env: a.env, Terminal: a.onTerminal(), Actor: c.String(actorFlag), Version: version(),
		Now: time.Now, Entropy: rand.Reader, Warn: a.err.Warning, Observer: &ui.Progress{Screen: a.err},
	}, nil
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
