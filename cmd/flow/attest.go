package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
)

func (a *app) attestCommand() *cli.Command {
	return &cli.Command{
		Name:        "attest",
		Usage:       "vouch for a manual requirement, as a person",
		ArgsUsage:   "[ID] REQUIREMENT",
		Description: "It holds for the worktree's files as they are now.\n\n  flow attest UP-412 R2 --evidence 'Opened the export in a spreadsheet'",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "evidence", Aliases: []string{reasonFlag}, Usage: "`TEXT` that says what you did and saw"}},
		Action: a.onTaskWith("the requirement", func(c *cli.Context, p *project.Project, id ledger.TaskID, requirement string) error {
			return a.report(verify.Attest(c.Context, task.NewStore(p), id, requirement, c.String("evidence")))
		}),
	}
}
