package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) askCommand() *cli.Command {
	return &cli.Command{
		Name:      "ask",
		Usage:     "put a question to a person, at no attempt",
		ArgsUsage: "[ID] TEXT",
		Description: "The task goes no further until a person answers. A TEXT of - is read from standard input.\n\n" +
			"  flow ask UP-412 'Should the export include deleted rows?'",
		Action: a.onTaskWithText("the question", func(c *cli.Context, p *project.Project, id ledger.TaskID, question string) error {
			return a.report(advance.Ask(c.Context, task.NewStore(p), id, question))
		}),
	}
}
