package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/status"
	"flow/internal/project"
	"flow/ledger"
)

func (a *app) showCommand() *cli.Command {
	return &cli.Command{
		Name:        "show",
		Usage:       "show where a task stands",
		ArgsUsage:   "[ID]",
		Description: "With --json it prints the task as in task.json.\n\n  flow show UP-412",
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			if a.json {
				task, err := status.Task(c.Context, p, id)
				if err != nil {
					return err
				}
				return answer(a, task, nil)
			}
			brief, err := status.Show(c.Context, p, id)
			if err != nil {
				return err
			}
			return answer(a, brief, a.out.Show)
		}),
	}
}
