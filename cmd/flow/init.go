package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/setup"
)

func (a *app) initCommand() *cli.Command {
	return &cli.Command{
		Name:        "init",
		Usage:       "set flow up in this repository",
		Description: "Finds the base branch and proposes gates in .flow/config.yaml. It changes no file that exists.\n\n  flow init",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "base", Usage: "the `BRANCH` that work is merged into"}},
		Action: func(c *cli.Context) error {
			if _, err := positional(c, 0); err != nil {
				return err
			}
			world, err := a.world(c)
			if err != nil {
				return err
			}
			setup, err := setup.Init(c.Context, world, c.String("base"))
			if err != nil {
				return err
			}
			return answer(a, setup, a.out.Setup)
		},
	}
}
