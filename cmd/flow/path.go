package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/workspace"
	"flow/ledger"
)

func (a *app) pathCommand() *cli.Command {
	type document struct {
		Path string `json:"path"`
	}
	return &cli.Command{
		Name:        "path",
		Usage:       "print a task's worktree",
		ArgsUsage:   "[ID]",
		Description: "A task has one from developing on.\n\n  cd \"$(flow path UP-412)\"",
		Action: a.onTask(func(_ *cli.Context, p *project.Project, id ledger.TaskID) error {
			path, err := workspace.Path(p, id)
			if err != nil {
				return err
			}
			return answer(a, document{path}, func(document) { fmt.Fprintln(a.out.Out, path) })
		}),
	}
}
