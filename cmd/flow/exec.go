package main

import (
	"context"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"flow/internal/task"
	"flow/internal/workspace"
)

func (a *app) execCommand() *cli.Command {
	return &cli.Command{
		Name:        "exec",
		Usage:       "run a command in a task's worktree, with its variables",
		ArgsUsage:   "[ID] -- COMMAND...",
		Description: "The exit code is the command's own.\n\n  flow exec UP-412 -- go test ./...",
		Action: func(c *cli.Context) error {
			args := c.Args().Slice()
			dashes := slices.Index(args, "--")
			if dashes < 0 || dashes > 1 || dashes == len(args)-1 {
				return usage(c, "give the command after --, as in: flow exec ID -- go test ./...")
			}
			p, err := a.open(c)
			if err != nil {
				return err
			}
			id, err := p.TaskID(strings.Join(args[:dashes], ""))
			if err != nil {
				return err
			}
			ctx := c.Context
			if a.onTerminal() { // Ctrl-C reaches the command by itself, and a shell or debugger outlives it
				var stop context.CancelFunc
				ctx, stop = signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
				defer stop()
			}
			code, err := workspace.Exec(ctx, task.NewStore(p), id, args[dashes+1:], workspace.Streams{In: a.stdin, Out: a.stdout.file, Err: a.err.Out})
			if err != nil {
				return err
			}
			return childExit(code)
		},
	}
}
