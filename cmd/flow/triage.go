package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/intake"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/ledger"
)

func (a *app) triageCommand() *cli.Command {
	return &cli.Command{
		Name:      "triage",
		Usage:     "record a task's type and complexity, or its place in the queue",
		ArgsUsage: "[ID]",
		Description: "Moves an ingested task to triaged. With --suggest or --group the local model is asked, and nothing moves.\n\n" +
			"  flow triage UP-412 --type feature --complexity small\n  flow triage UP-413 --priority high --after UP-412\n" +
			"  flow triage UP-414 --suggest\n  flow triage UP-414 --accept\n  flow triage --group --from feedback.txt",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "type", Usage: "the `TYPE`: " + text.List(ledger.TaskTypes())},
			&cli.StringFlag{Name: "complexity", Usage: "the `SIZE`: " + text.List(ledger.Complexities())},
			&cli.StringSliceFlag{Name: "not-after", Usage: "no longer wait for the task `ID`"},
			&cli.BoolFlag{Name: "suggest", Usage: "record and print what the local model suggests"},
			&cli.BoolFlag{Name: "accept", Usage: "take the latest suggestion as your own decision"},
			&cli.BoolFlag{Name: "group", Usage: "report the open tickets by likely root cause"},
			&cli.StringFlag{Name: "from", Usage: "with --group, take the lines or tickets of `FILE`, or of standard input for -"},
		}, placingFlags()...),
		Action: a.triage,
	}
}

// triageClashes lists, for each way to triage, the flags that it would have to ignore.
var triageClashes = []struct{ flag, excludes string }{
	{"group", "suggest accept type complexity priority after not-after"},
	{"suggest", "accept type complexity priority after not-after"},
	{"accept", "type complexity"},
}

func (a *app) triage(c *cli.Context) error {
	for _, clash := range triageClashes {
		for other := range strings.FieldsSeq(clash.excludes) {
			if c.Bool(clash.flag) && c.IsSet(other) {
				return usage(c, "--%s does not go with --%s", clash.flag, other)
			}
		}
	}
	switch {
	case c.IsSet("from") && (!c.Bool("group") || c.String("from") == ""):
		return usage(c, "--from needs a file, and goes with --group")
	case c.Bool("group"):
		return a.groupTickets(c)
	case c.Bool("suggest"):
		return a.onTask(a.suggestTriage)(c)
	}
	return a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
		if c.Bool("accept") {
			return a.report(intake.AcceptSuggestion(c.Context, task.NewStore(p), id, orderChange(c)))
		}
		return a.report(intake.Triage(c.Context, task.NewStore(p), id, c.String("type"), c.String("complexity"), orderChange(c)))
	})(c)
}

func (a *app) suggestTriage(c *cli.Context, p *project.Project, id ledger.TaskID) error {
	tell, done := a.err.Ticker()
	suggestion, err := intake.Suggest(c.Context, task.NewStore(p), id, tell)
	if done(); err != nil {
		return err
	}
	return answer(a, suggestion, a.out.Suggestion)
}

func (a *app) groupTickets(c *cli.Context) error {
	p, id, err := a.openWithID(c)
	if err != nil {
		return err
	} else if id != "" {
		return usage(c, "--group takes no task id; name a file with --from")
	}
	var content []byte
	if c.IsSet("from") {
		if content, err = a.readFile(c.Context, c.String("from"), tracker.MaxFile); err != nil {
			return err
		}
	}
	tell, done := a.err.Ticker()
	report, err := intake.GroupTickets(c.Context, p, c.String("from"), content, tell)
	if done(); err != nil {
		return err
	}
	return answer(a, report, a.out.Grouping)
}
