package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/sync"
	"flow/internal/task"
)

func (a *app) syncCommand() *cli.Command {
	return &cli.Command{
		Name:      "sync",
		Usage:     "exchange the ledger with a git remote",
		ArgsUsage: "[REMOTE]",
		Description: "REMOTE is a name, URL or path, and origin by default. Branches are neither fetched nor pushed.\n" +
			"Where both sides have added to a task, a person chooses the line that goes on.\n\n" +
			"  flow sync\n  flow sync --task UP-412 --keep theirs",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "keep", Usage: "the `LINE` that goes on: ours or theirs"},
			&cli.StringFlag{Name: "secret", Usage: "the `CHOICE` for a task that holds a secret: keep it here, or send it"},
			&cli.StringFlag{Name: "task", Usage: "the `ID` of the task that --keep or --secret is for"},
		},
		Action: func(c *cli.Context) error {
			args, err := positional(c, 1)
			if err != nil {
				return err
			}
			if len(args) == 1 && args[0] == "" { // most likely a script's unset variable
				return usage(c, "the remote is empty")
			}
			p, err := a.open(c)
			if err != nil {
				return err
			}
			report, err := sync.Sync(c.Context, task.NewStore(p), sync.Request{
				Remote: cmp.Or(args...), Keep: c.String("keep"), Secret: c.String("secret"), Task: c.String("task"),
			})
			if report == nil {
				return err
			}
			return cmp.Or(answer(a, report, func(report *sync.Report) { a.out.Sync(report, err == nil) }), err)
		},
	}
}
