package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

func (a *app) envCommand() *cli.Command {
	return &cli.Command{
		Name:        "env",
		Usage:       "print the variables that a task's gates get",
		ArgsUsage:   "[ID]",
		Description: "Values are quoted for a POSIX shell.\n\n  eval \"$(flow env UP-412 --export)\"",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "export", Usage: "start each line with export"}},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			variables, err := workspace.Variables(p, id)
			if err != nil {
				return err
			}
			return answer(a, variables, func(map[string]string) {
				for _, name := range slices.Sorted(maps.Keys(variables)) {
					if c.Bool("export") {
						fmt.Fprint(a.out.Out, "export ")
					}
					fmt.Fprintf(a.out.Out, "%s=%s\n", name, text.ShellWord(variables[name]))
				}
			})
		}),
	}
}
