package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/setup"
)

func (a *app) initCommand() *cli.Command {
	return &cli.Command{
		Name:        "init",
		Usage:       "set flow up in this repository",
		Description: "Finds the base branch and the projects, and proposes gates and agents in .flow/config.yaml. It changes no file that exists.\n\n  flow init\n  flow init --ci github",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "the `BRANCH` that work is merged into"},
			&cli.StringFlag{Name: "ci", Usage: "also write the workflow that runs flow ci on a `FORGE`: github"},
		},
		Action: func(c *cli.Context) error {
			if _, err := positional(c, 0); err != nil {
				return err
			}
			world, err := a.world(c)
			if err != nil {
				return err
			}
			setup, err := setup.InitWithCI(c.Context, world, c.String("base"), c.String("ci"))
			if err != nil {
				return err
			}
			if err := answer(a, setup, a.out.Setup); err != nil {
				return err
			}
			mayAsk := setup.Created && len(setup.Gates) > 0 && a.onTerminal() && !a.json
			if mayAsk && a.askYesOrNo(c, "Run `flow doctor --gates` now? It runs the set-up and the gates in a scratch checkout.") {
				return a.tryGates(c, world)
			}
			return nil
		},
	}
}
