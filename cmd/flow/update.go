package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) updateCommand() *cli.Command {
	return &cli.Command{
		Name:      "update",
		Usage:     "bring today's base into a task's branch",
		ArgsUsage: "[ID]",
		Description: "Uncommitted work stays as it is. A conflict exits 1, and is left in the worktree\n" +
			"for you or the agent to resolve.\n\n  flow update UP-412",
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			return a.report(advance.Update(c.Context, task.NewStore(p), id))
		}),
	}
}
