package main

import (
	"cmp"
	"math"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/review"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) reviewCommand() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "have verified work reviewed blind, or give a person's verdict",
		ArgsUsage: "[ID]",
		Description: "A failure returns the task to developing and counts an attempt. The reviewer judges a tree once,\n" +
			"and a person may overrule it. For a task called miss or replay, end with: -- ID\n\n" +
			"  flow review UP-412\n  flow review UP-412 --bundle\n" +
			"  flow review UP-412 --pass\n  flow review UP-412 --fail --reason 'The header row is missing'",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "bundle", Usage: "print what the reviewer would be sent, and record nothing"},
			&cli.BoolFlag{Name: "pass", Usage: "the work is right"},
			&cli.BoolFlag{Name: "fail", Usage: "the work must change"},
			&cli.StringFlag{Name: reasonFlag, Usage: "the `REASON`; a failure needs one, and so does overruling"},
		},
		Action: a.onTask(a.review),
		Subcommands: []*cli.Command{{
			Name:        "miss",
			Usage:       "record a bug that was found after the reviewer's pass",
			ArgsUsage:   "[ID]",
			Description: "The task stays where it is, and may be closed.\n\n  flow review miss UP-412 --bug 'A comma in a name shifts the columns'",
			Flags:       []cli.Flag{&cli.StringFlag{Name: "bug", Usage: "the bug, as `TEXT`"}},
			Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
				return a.report(review.Miss(c.Context, task.NewStore(p), id, c.String("bug")))
			}),
		}, {
			Name:        "replay",
			Usage:       "try today's prompt on saved misses and clean passes",
			ArgsUsage:   "[ID...]",
			Description: "It runs the reviewer once for each, and changes no task.\n\n  flow review replay\n  flow review replay UP-412 UP-415",
			Action:      a.replayReviews,
		}},
	}
}

func (a *app) review(c *cli.Context, p *project.Project, id ledger.TaskID) error {
	switch pass, fail, bundle := c.Bool("pass"), c.Bool("fail"), c.Bool("bundle"); {
	case pass && fail, bundle && (pass || fail):
		return usage(c, "give only one of --pass, --fail and --bundle")
	case pass || fail:
		return a.report(review.ByHand(c.Context, task.NewStore(p), id, pass, c.String(reasonFlag)))
	case c.IsSet(reasonFlag):
		return usage(c, "--reason goes with --pass or --fail")
	case bundle:
		input, err := review.InputFor(c.Context, p, id)
		if err != nil {
			return err
		}
		return answer(a, input, a.out.ReviewInput)
	}
	return a.report(review.Blind(c.Context, task.NewStore(p), id))
}

func (a *app) replayReviews(c *cli.Context) error {
	args, err := positional(c, math.MaxInt)
	if err != nil {
		return err
	}
	p, err := a.open(c)
	if err != nil {
		return err
	}
	ids := make([]ledger.TaskID, len(args))
	for i, arg := range args {
		if ids[i], err = p.TaskID(arg); err != nil {
			return err
		}
	}
	replay, err := review.ReplayPasses(c.Context, p, ids)
	if replay == nil {
		return err
	}
	return cmp.Or(answer(a, replay, a.out.Replay), err)
}
