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
		Usage:       "excuse one finding, as a person",
		ArgsUsage:   "[ID] FINGERPRINT",
		Description: "The waiver covers that finding's content, and no later edit of it.\n\n  flow waive UP-412 cae2d11f1599 --reason 'The feature is gone'",
		Flags:       []cli.Flag{&cli.StringFlag{Name: reasonFlag, Usage: "the `REASON`, for the record"}},
		Action: a.onTaskWith("the finding's fingerprint", func(c *cli.Context, p *project.Project, id ledger.TaskID, fingerprint string) error {
			return a.report(verify.Waive(c.Context, task.NewStore(p), id, fingerprint, c.String(reasonFlag)))
		}),
	}
}
