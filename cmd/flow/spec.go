package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
)

func (a *app) specCommand() *cli.Command {
	return &cli.Command{
		Name:   "spec",
		Usage:  "import a task's spec",
		Action: func(c *cli.Context) error { return usage(c, "say what to do: import") },
		Subcommands: []*cli.Command{{
			Name:        "import",
			Usage:       "take a spec, a story, or a feature's folder",
			ArgsUsage:   "[ID] PATH",
			Description: "design.md and tasks.md come along, and a copy is kept of whatever is replaced.\n\n  flow spec import UP-412 specs/003-export",
			Action: a.onTaskWith("the path", func(c *cli.Context, p *project.Project, id ledger.TaskID, path string) error {
				return a.report(terms.ImportSpec(c.Context, task.NewStore(p), id, path))
			}),
		}},
	}
}
