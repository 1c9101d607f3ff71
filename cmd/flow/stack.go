package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
)

func (a *app) stackCommand() *cli.Command {
	return &cli.Command{
		Name:   "stack",
		Usage:  "start, stop or look at a task's Compose stack",
		Action: func(c *cli.Context) error { return usage(c, "say what to do: up, down or status") },
		Subcommands: []*cli.Command{{
			Name:        "up",
			Usage:       "build what changed, start it, and wait until it is healthy",
			ArgsUsage:   "[ID]",
			Description: "flow does this itself when a task starts, and before each verification.\n\n  flow stack up UP-412",
			Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
				return a.report(workspace.StackUp(c.Context, task.NewStore(p), id))
			}),
		}, {
			Name:        "down",
			Usage:       "remove the containers and networks",
			ArgsUsage:   "[ID]",
			Description: "The task keeps its ports and its named volumes.\n\n  flow stack down UP-412\n  flow stack down UP-412 --volumes",
			Flags:       []cli.Flag{&cli.BoolFlag{Name: "volumes", Usage: "remove its data and its images too"}},
			Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
				return a.report(workspace.StackDown(c.Context, task.NewStore(p), id, c.Bool("volumes")))
			}),
		}, {
			Name:        "status",
			Usage:       "list the services, with their state and ports",
			ArgsUsage:   "[ID]",
			Description: "It writes nothing.\n\n  flow stack status UP-412",
			Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
				status, err := workspace.StatusOfStack(c.Context, p, id)
				if err != nil {
					return err
				}
				return answer(a, status, a.out.Stack)
			}),
		}},
	}
}
