package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) answerCommand() *cli.Command {
	return &cli.Command{
		Name:      "answer",
		Usage:     "reply to a question or send a spec back, as a person",
		ArgsUsage: "[ID] TEXT",
		Description: "The reply goes into the next brief. With no question open, it sends a spec that is not frozen back to be rewritten, " +
			"or work that waits for a person back to its author. A TEXT of - is read from standard input.\n\n" +
			"  flow answer UP-412 'No, leave deleted rows out'",
		Action: a.onTaskWithText("the answer", func(c *cli.Context, p *project.Project, id ledger.TaskID, reply string) error {
			return a.report(advance.Answer(c.Context, task.NewStore(p), id, reply))
		}),
	}
}
