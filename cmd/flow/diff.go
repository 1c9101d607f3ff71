package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"flow/internal/diff"
	"flow/internal/project"
	"flow/ledger"
)

func (a *app) diffCommand() *cli.Command {
	return &cli.Command{
		Name:        "diff",
		Usage:       "show a task's change",
		ArgsUsage:   "[ID]",
		Description: "Uncommitted and untracked work is part of it.\n\n  flow diff UP-412 --stat\n  flow diff UP-412 --tests",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "stat", Usage: "list only the files, and count their lines"},
			&cli.BoolFlag{Name: "tests", Usage: "show only what it does to tests"},
		},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			record, err := p.Load(id)
			if err != nil {
				return err
			}
			change, err := diff.Of(c.Context, p, record)
			if err != nil {
				return err
			}
			subject := "file"
			if c.Bool("tests") {
				change, subject = change.OnlyTests(), "test"
			}
			if c.Bool("stat") {
				return answer(a, change.WithoutPatches(), a.out.DiffStat)
			}
			if len(change.Files) == 0 && !a.json {
				fmt.Fprintf(a.err.Out, "%s changes no %s.\n", id, subject)
			}
			return answer(a, change, a.out.Diff)
		}),
	}
}
