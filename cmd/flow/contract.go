package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
)

func (a *app) contractCommand() *cli.Command {
	return &cli.Command{
		Name:   "contract",
		Usage:  "draft or check a task's acceptance checks",
		Action: func(c *cli.Context) error { return usage(c, "say what to do: draft or check") },
		Subcommands: []*cli.Command{{
			Name:        "draft",
			Usage:       "write contract.json with an entry for each requirement",
			ArgsUsage:   "[ID]",
			Description: "Commands that are there already are kept.\n\n  flow contract draft UP-412",
			Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
				return a.report(terms.DraftContract(c.Context, task.NewStore(p), id))
			}),
		}, {
			Name:        "check",
			Usage:       "validate contract.json against the spec",
			ArgsUsage:   "[ID]",
			Description: "It runs no command and writes nothing.\n\n  flow contract check UP-412",
			Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
				check, err := terms.CheckContract(c.Context, p, id)
				if err != nil {
					return err
				}
				return answer(a, check, a.out.ContractCheck)
			}),
		}},
	}
}
