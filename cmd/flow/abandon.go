package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/land"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) abandonCommand() *cli.Command {
	return &cli.Command{
		Name:        "abandon",
		Usage:       "close a task from any state, as a person",
		ArgsUsage:   "[ID]",
		Description: "Uncommitted work is saved to a ref, and an unmerged branch is kept.\n\n  flow abandon UP-412 --reason 'No longer wanted'",
		Flags:       []cli.Flag{&cli.StringFlag{Name: reasonFlag, Usage: "the `REASON`, for the record"}},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			return a.report(land.Abandon(c.Context, task.NewStore(p), id, c.String(reasonFlag)))
		}),
	}
}
