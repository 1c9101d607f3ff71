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
		Name:      "resume",
		Usage:     "lift a block or bring a parked task back, as a person",
		ArgsUsage: "[ID]",
		Description: "A blocked task takes a reason, and gets all its attempts again. A parked one needs a\n" +
			"slot: on a terminal the command waits for one, and elsewhere it exits 3.\n\n  flow resume UP-412 --reason 'The fixture is repaired'",
		Flags: []cli.Flag{&cli.StringFlag{Name: reasonFlag, Usage: "the `REASON`, for the record"}},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			resume := advance.Resume
			if p.World.Terminal {
				resume = advance.ResumeWhenFree
			}
			return a.report(resume(c.Context, task.NewStore(p), id, c.String(reasonFlag)))
		}),
	}
}
