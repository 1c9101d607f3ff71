package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/status"
	"flow/internal/text"
	"flow/ledger"
)

func (a *app) logCommand() *cli.Command {
	type document struct {
		Events []ledger.Event `json:"events"`
	}
	return &cli.Command{
		Name:      "log",
		Usage:     "print the events of a task, or of all tasks",
		ArgsUsage: "[ID]",
		Description: "A TIME is an age (90m, 3d), a date (2026-03-01) or an RFC 3339 time.\n\n" +
			"  flow log UP-412\n  flow log --actor human --since 2d\n  flow log --follow",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: actorFlag, Usage: "only those decided by an actor with this `PREFIX`"},
			&cli.StringFlag{Name: "event", Usage: "only those of this `NAME`"},
			&cli.StringFlag{Name: "state", Usage: "only those that left the task in this `STATE`"},
			&cli.StringFlag{Name: "since", Usage: "only those from this `TIME` on"},
			&cli.StringFlag{Name: "until", Usage: "only those up to this `TIME`"},
			&cli.BoolFlag{Name: "follow", Aliases: []string{"f"}, Usage: "go on to print new events until Ctrl-C; with --json, one on each line"},
			&cli.BoolFlag{Name: "all", Usage: "every task, even inside a worktree"},
		},
		Action: func(c *cli.Context) error {
			p, given, err := a.openWithID(c)
			if err != nil {
				return err
			}
			var id ledger.TaskID
			if given != "" || p.TaskHere() != "" && !c.Bool("all") {
				if id, err = p.TaskID(given); err != nil {
					return err
				}
			}
			filter := status.LogFilter{
				Actor: c.String(actorFlag), Event: c.String("event"), State: c.String("state"), Since: c.String("since"), Until: c.String("until"),
			}
			if c.Bool("follow") {
				return status.Follow(c.Context, p, id, filter, a.printEvents)
			}
			events, err := status.Log(c.Context, p, id, filter)
			if err != nil {
				return err
			}
			return answer(a, document{events}, func(document) { a.out.Log(events) })
		},
	}
}

func (a *app) printEvents(events []ledger.Event) error {
	if !a.json {
		a.out.Log(events)
		return a.stdout.err()
	}
	for _, event := range events {
		line, err := text.JSON(event, "")
		if err == nil {
			_, err = a.out.Out.Write(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
