package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/status"
	"flow/internal/project"
)

func (a *app) boardCommand() *cli.Command {
	return &cli.Command{
		Name:        "board",
		Usage:       "list the tasks, those that need a person first",
		Description: "flow with no command does the same.\n\n  flow board\n  flow board --watch\n  flow board --json",
		Flags:       boardFlags(),
		Action:      a.board,
	}
}

func boardFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "all", Aliases: []string{"closed"}, Usage: "list the closed tasks too, and the whole queue"},
		&cli.BoolFlag{Name: "watch", Usage: "keep it up to date, until q or Ctrl-C"},
	}
}

func (a *app) board(c *cli.Context) error {
	if _, err := positional(c, 0); err != nil {
		return err
	}
	p, err := a.open(c)
	switch {
	case err != nil:
		return err
	case a.json && c.Bool("watch"):
		return usage(c, "--json is one document; to follow changes, use: flow log --follow --json")
	case a.json:
		a.document, err = status.BoardJSON(c.Context, p)
		return err
	}
	if c.Bool("watch") {
		return a.watchBoard(c, p)
	}
	board, err := status.BoardOf(c.Context, p)
	if err != nil {
		return err
	}
	a.out.Board(board, c.Bool("all"))
	return nil
}

func (a *app) watchBoard(c *cli.Context, p *project.Project) error {
	read := func() (*status.Board, error) { return status.BoardOf(c.Context, p) }
	if terminal, found := a.terminal(); found {
		return terminal.WatchBoard(c.Context, read, c.Bool("all"))
	}
	printIfChanged := a.out.BoardChanges(c.Bool("all"))
	return status.Watch(c.Context, func() error {
		board, err := read()
		if err != nil {
			return err
		}
		printIfChanged(board)
		return a.stdout.err()
	})
}
