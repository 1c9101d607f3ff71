package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/intake"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) commentCommand() *cli.Command {
	return &cli.Command{
		Name:        "comment",
		Usage:       "draft a comment for a task's ticket, or post it as a person",
		ArgsUsage:   "[ID]",
		Description: "The draft is a file that you can edit. This is all that flow writes to a tracker.\n\n  flow comment UP-412\n  flow comment UP-412 --send",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "send", Usage: "show the draft and post it"}, yesFlag()},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			var comment *intake.Comment
			var err error
			if c.Bool("send") {
				comment, err = intake.SendComment(c.Context, task.NewStore(p), id, func(comment *intake.Comment) bool {
					a.aside().CommentText(comment)
					return a.confirm(c, fmt.Sprintf("Post this on %s?", comment.Target))
				})
			} else {
				comment, err = intake.DraftComment(c.Context, task.NewStore(p), id)
			}
			if err != nil {
				return err
			}
			return answer(a, comment, a.out.Comment)
		}),
	}
}
