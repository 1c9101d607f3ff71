package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/handler/review"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) summarizeCommand() *cli.Command {
	return &cli.Command{
		Name:        "summarize",
		Usage:       "have the local model give a task's diff in at most ten lines",
		ArgsUsage:   "[ID]",
		Description: "The summary is recorded for `flow comment`, and decides nothing.\n\n  flow summarize UP-412",
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			tell, done := a.err.Ticker()
			summary, err := review.Summarize(c.Context, task.NewStore(p), id, tell)
			if done(); err != nil {
				return err
			}
			return answer(a, summary, a.out.Summary)
		}),
	}
}
