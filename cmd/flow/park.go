package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) parkCommand() *cli.Command {
	return &cli.Command{
		Name:      "park",
		Usage:     "set a task aside and free its slot, as a person",
		ArgsUsage: "[ID]",
		Description: "Its agent and its stack stop. Its worktree, data and verdict are kept.\n\n" +
			"  flow park UP-412\n  flow resume UP-412",
		Flags: []cli.Flag{&cli.StringFlag{Name: reasonFlag, Usage: "the `REASON`, for the record"}},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			return a.report(advance.Park(c.Context, task.NewStore(p), id, c.String(reasonFlag)))
		}),
	}
}
