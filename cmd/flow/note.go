package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) noteCommand() *cli.Command {
	return &cli.Command{
		Name:        "note",
		Usage:       "leave word for whoever works on a task next",
		ArgsUsage:   "[ID] TEXT",
		Description: "A TEXT of - is read from standard input.\n\n  flow note UP-412 'The encoder drops the BOM; see export.go'",
		Action: a.onTaskWithText("the note's text", func(c *cli.Context, p *project.Project, id ledger.TaskID, words string) error {
			return a.report(advance.Note(c.Context, task.NewStore(p), id, words))
		}),
	}
}
