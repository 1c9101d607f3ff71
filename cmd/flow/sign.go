package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) signCommand() *cli.Command {
	return &cli.Command{
		Name:      "sign",
		Usage:     "vouch for a task's unsigned decisions, as a signer",
		ArgsUsage: "[ID]",
		Description: "It is for decisions from before the base had signers, or by one who was removed.\n" +
			"They count as yours afterwards, so read them first.\n\n  flow audit UP-412\n  flow sign UP-412",
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			return a.report(advance.Sign(c.Context, task.NewStore(p), id))
		}),
	}
}
