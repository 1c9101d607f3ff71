package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/status"
)

func (a *app) auditCommand() *cli.Command {
	return &cli.Command{
		Name:        "audit",
		Usage:       "check the record against its git trace, and tell who decided",
		ArgsUsage:   "[ID]",
		Description: "Exits with 1 if the record is damaged. It writes nothing.\n\n  flow audit\n  flow audit UP-412",
		Action: func(c *cli.Context) error {
			args, err := positional(c, 1)
			if err != nil {
				return err
			}
			given := cmp.Or(args...)
			if len(args) == 1 && given == "" {
				return usage(c, "the task id is empty")
			}
			world, err := a.world(c)
			if err != nil {
				return err
			}
			report, err := status.Audit(c.Context, world, given)
			if err != nil {
				return err
			}
			return cmp.Or(answer(a, report, a.out.Audit), report.Verdict())
		},
	}
}
