package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/status"
	"flow/internal/terms"
)

func (a *app) inboxCommand() *cli.Command {
	return &cli.Command{
		Name:  "inbox",
		Usage: "decide all that waits for a person",
		Description: "On a person's terminal each item shows what it takes to decide it: a accepts, r rejects with a reason,\n" +
			"and d opens the diff. The task then goes on. Anywhere else it lists the items with their commands.\n\n" +
			"  flow inbox\n  flow inbox --json",
		Action: a.inbox,
	}
}

func (a *app) inbox(c *cli.Context) error {
	if _, err := positional(c, 0); err != nil {
		return err
	}
	p, err := a.open(c)
	if err != nil {
		return err
	}
	if terminal, found := a.terminal(); found && !a.json && terms.IsPersonAsking(c.Context, p) {
		return terminal.Inbox(c.Context, p)
	}
	waiting, err := status.InboxOf(c.Context, p)
	if err != nil {
		return err
	}
	return answer(a, waiting, a.out.Inbox)
}
