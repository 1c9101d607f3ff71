package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/land"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) landCommand() *cli.Command {
	return &cli.Command{
		Name:      "land",
		Usage:     "put a committed task into the base and close it, as a person",
		ArgsUsage: "[ID]",
		Description: "The base moves only if the gates and the contract pass on the two together. Nothing is pushed,\nunless --pr asks for a pull request instead. " +
			"land.strategy in the config picks merge, squash or rebase.\n\n  flow land UP-412\n  flow land UP-412 --pr",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "pr", Usage: "show the evidence, push the branch and open a GitHub pull request with it"}, yesFlag()},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			if !c.Bool("pr") {
				return a.report(land.Land(c.Context, task.NewStore(p), id))
			}
			return a.report(land.OpenPullRequest(c.Context, task.NewStore(p), id, func(page, question string) bool {
				fmt.Fprintln(a.aside().Out, page)
				return a.confirm(c, question)
			}))
		}),
	}
}
