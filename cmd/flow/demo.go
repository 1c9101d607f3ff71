package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"flow/internal/demo"
	"flow/internal/handler/status"
)

func (a *app) demoCommand() *cli.Command {
	return &cli.Command{
		Name:        "demo",
		Usage:       "watch two tasks go from ingested to closed",
		Description: "Works in a temporary repository with scripted stand-ins. It needs git and one of Go, Python or Node,\nand no network or account.\n\n  flow demo\n  flow demo --keep",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "keep", Usage: "leave the repository behind, to look around in"}},
		Action: func(c *cli.Context) error {
			world, err := a.world(c)
			if err != nil {
				return err
			}
			dir, err := os.MkdirTemp("", "flow-demo-")
			if err != nil {
				return err
			}
			if !c.Bool("keep") {
				defer func() { _ = os.RemoveAll(dir) }()
			}
			screen := a.out
			if a.json {
				screen = a.err
			}
			board, err := demo.Run(c.Context, world, dir, screen)
			if err != nil {
				return err
			}
			return answer(a, board, func(*status.Board) {}) // the demo has drawn it
		},
	}
}
