package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
)

func (a *app) waiveCommand() *cli.Command {
	return &cli.Command{
		Name:        "waive",
		Usage:       "excuse findings, as a person",
		ArgsUsage:   "[ID] FINGERPRINT...",
		Description: "A waiver covers that finding's content, and no later edit of it.\n\n  flow waive UP-412 cae2d11f1599 --reason 'The feature is gone'",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: reasonFlag, Usage: "the `REASON`, for the record"},
			&cli.BoolFlag{Name: "all", Usage: "excuse all that kept the last recorded run from passing", DisableDefaultText: true},
		},
		Action: a.onTaskWithAny(func(c *cli.Context, p *project.Project, id ledger.TaskID, fingerprints []string) error {
			switch all := c.Bool("all"); {
			case all && len(fingerprints) > 0:
				return usage(c, "give fingerprints or --all, not both")
			case all:
				return a.report(verify.WaiveAll(c.Context, task.NewStore(p), id, c.String(reasonFlag)))
			case len(fingerprints) == 0:
				return usage(c, "give the task's id and the finding's fingerprint, or --all")
			}
			return a.report(verify.Waive(c.Context, task.NewStore(p), id, fingerprints, c.String(reasonFlag)))
		}),
	}
}
