package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) reopenCommand() *cli.Command {
	return &cli.Command{
		Name:        "reopen",
		Usage:       "start a closed task again, as a person",
		ArgsUsage:   "[ID]",
		Description: "The task returns to specified, on the same log.\n\n  flow reopen UP-412",
		Flags:       []cli.Flag{&cli.StringFlag{Name: reasonFlag, Usage: "the `REASON`, for the record"}},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			return a.report(advance.Reopen(c.Context, task.NewStore(p), id, c.String(reasonFlag)))
		}),
	}
}
