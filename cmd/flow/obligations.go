package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/obligation"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) obligationsCommand() *cli.Command {
	return &cli.Command{
		Name:        "obligations",
		Usage:       "run the steps that a task owes after a command",
		ArgsUsage:   "[ID]",
		Description: "It exits with 1 while any obligation stays open, and costs no attempt. flow next lists them.\n\n  flow obligations UP-412",
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			return a.report(obligation.Fulfil(c.Context, task.NewStore(p), id))
		}),
	}
}
