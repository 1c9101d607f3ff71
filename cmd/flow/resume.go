package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) resumeCommand() *cli.Command {
	return &cli.Command{
		Name:        "resume",
		Usage:       "lift a block, as a person",
		ArgsUsage:   "[ID]",
		Description: "The task gets all its attempts again.\n\n  flow resume UP-412 --reason 'The fixture is repaired'",
		Flags:       []cli.Flag{&cli.StringFlag{Name: reasonFlag, Usage: "the `REASON`, for the record"}},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			return a.report(advance.Resume(c.Context, task.NewStore(p), id, c.String(reasonFlag)))
		}),
	}
}
