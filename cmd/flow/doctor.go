package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"flow/internal/guard"
	"flow/internal/handler/setup"
)

func (a *app) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Usage:       "check all that flow relies on, and name each remedy",
		Description: "Exits with 1 if there is a fault.\n\n  flow doctor\n  flow doctor --repair",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "repair", Usage: "first restore the ledger from its git trace, keeping a copy of what is replaced"},
		},
		Action: func(c *cli.Context) error {
			if _, err := positional(c, 0); err != nil {
				return err
			}
			world, err := a.world(c)
			if err != nil {
				return err
			}
			checkup, err := setup.Doctor(c.Context, world, c.Bool("repair"), guard.ProbeSession)
			return cmp.Or(answer(a, checkup, a.out.Checkup), err, checkup.Verdict())
		},
	}
}
