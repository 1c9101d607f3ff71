package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"flow/internal/guard"
	"flow/internal/handler/setup"
	"flow/internal/problem"
	"flow/internal/project"
)

func (a *app) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Usage:       "check all that flow relies on, and name each remedy",
		Description: "Exits with 1 if there is a fault.\n\n  flow doctor\n  flow doctor --repair\n  flow doctor --gates",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "repair", Usage: "first restore the ledger from its git trace, keeping a copy of what is replaced"},
			&cli.BoolFlag{Name: "gates", Usage: "instead run the gates on the base, then with the source broken, to show that they pass and can fail"},
		},
		Action: func(c *cli.Context) error {
			if _, err := positional(c, 0); err != nil {
				return err
			}
			world, err := a.world(c)
			if err != nil {
				return err
			}
			if c.Bool("gates") && c.Bool("repair") {
				return problem.BadInput.Errorf("--gates and --repair do not go together").WithHint("Run one, then the other.")
			}
			if c.Bool("gates") {
				return a.tryGates(c, world)
			}
			checkup, err := setup.Doctor(c.Context, world, c.Bool("repair"), guard.ProbeSession)
			return cmp.Or(answer(a, checkup, a.out.Checkup), err, checkup.Verdict())
		},
	}
}

func (a *app) tryGates(c *cli.Context, world project.World) error {
	checkup, err := setup.TryGates(c.Context, world)
	if err != nil {
		return err
	}
	return cmp.Or(answer(a, checkup, a.out.Checkup), checkup.Verdict())
}
