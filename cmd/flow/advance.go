package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) advanceCommand() *cli.Command {
	return &cli.Command{
		Name:      "advance",
		Usage:     "take a task's next step, or say what is missing",
		ArgsUsage: "[ID]",
		Description: "The path: ingested, triaged, specified, contracted, developing, verifying, reviewed, committed, closed.\n\n" +
			"  flow advance UP-412\n  flow advance UP-412 --to developing",
		Flags: []cli.Flag{&cli.StringFlag{Name: "to", Usage: "take every step up to `STATE`"}},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			return a.report(advance.Advance(c.Context, task.NewStore(p), id, c.String("to")))
		}),
	}
}
