package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
)

func (a *app) verifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "run the gates, the contract's checks, hygiene and proof",
		ArgsUsage: "[ID]",
		Description: "The exit code is the verdict: 0 passed, 1 failed and cost an attempt, 4 waits for a person, 5 could not run.\n" +
			"A recorded pass is reused while the tree, the contract and the config are unchanged.\n\n" +
			"  flow verify UP-412\n  flow verify --no-record",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "no-record", Usage: "run every check, record no verdict and spend no attempt"},
			&cli.BoolFlag{Name: "fresh", Usage: "run again, even if a recorded pass still holds"},
		},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			switch {
			case c.Bool("no-record"):
				return a.report(verify.Try(c.Context, task.NewStore(p), id))
			case c.Bool("fresh"):
				return a.report(verify.Afresh(c.Context, task.NewStore(p), id))
			}
			return a.report(verify.Verify(c.Context, task.NewStore(p), id))
		}),
	}
}
