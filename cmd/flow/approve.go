package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) approveCommand() *cli.Command {
	return &cli.Command{
		Name:      "approve",
		Usage:     "consent to a contract or to side effects, as a person",
		ArgsUsage: "[ID] [REQUIREMENT...]",
		Description: "It holds for the exact text. With no requirement it covers every command with side effects\n" +
			"and, before the freeze, the spec and the contract. Where there are signers, it covers\n" +
			"a frozen contract too, until one of them has approved it.\n\n  flow approve UP-412\n  flow approve UP-412 R3",
		Action: a.onTaskWithAny(func(c *cli.Context, p *project.Project, id ledger.TaskID, requirements []string) error {
			return a.report(advance.Approve(c.Context, task.NewStore(p), id, requirements))
		}),
	}
}
