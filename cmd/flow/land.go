package main

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/land"
	"flow/internal/inbox"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) landCommand() *cli.Command {
	return &cli.Command{
		Name:      "land",
		Usage:     "verify, review, commit and merge finished work, as a person",
		ArgsUsage: "[ID...]",
		Description: "It takes only the steps that are left. Without --pass or a reviewer, a terminal asks for the review,\n" +
			"and anything else exits 4. The base moves only if the checks pass on the two together.\n" +
			"Nothing is pushed, unless --pr asks for a pull request instead.\n\n" +
			"  flow land UP-412\n  flow land UP-412 UP-413 --pass\n  flow land --all\n  flow land UP-412 --pr",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "land every task that has passed its checks, in the queue's order"},
			&cli.BoolFlag{Name: "pass", Usage: "give your own review: the work is right"},
			&cli.StringFlag{Name: reasonFlag, Usage: "the `REASON` for --pass; overruling a failed review needs one"},
			&cli.BoolFlag{Name: "pr", Usage: "show the evidence, push the branch and open a GitHub pull request with it"},
			yesFlag(),
		},
		Action: a.land,
	}
}

func (a *app) land(c *cli.Context) error {
	named, _ := positional(c, c.NArg())
	switch {
	case c.Bool("all") && len(named) > 0:
		return usage(c, "give either ids or --all")
	case c.IsSet(reasonFlag) && !c.Bool("pass"):
		return usage(c, "--reason goes with --pass")
	}
	p, err := a.open(c)
	if err != nil {
		return err
	}
	var ids []ledger.TaskID
	if c.Bool("all") {
		ids, err = land.Ready(c.Context, p)
	} else {
		ids, err = taskIDs(c, p)
	}
	if err != nil {
		return err
	}
	if c.Bool("all") || len(named) > 1 {
		return a.landEach(c, p, ids)
	}
	return a.report(a.landOne(c, p, ids[0]))
}

func (a *app) landOne(c *cli.Context, p *project.Project, id ledger.TaskID) (task.Outcome, error) {
	review := land.Review{Pass: c.Bool("pass"), Reason: c.String(reasonFlag), Ask: a.reviewOnTerminal(c, p)}
	if !c.Bool("pr") {
		return land.Finish(c.Context, task.NewStore(p), id, review)
	}
	return land.OpenPullRequest(c.Context, task.NewStore(p), id, review, func(page, question string) bool {
		fmt.Fprintln(a.aside().Out, page)
		return a.confirm(c, question)
	})
}

// reviewOnTerminal returns the function that shows a task's evidence and asks for its review, or nil where nobody can be asked.
func (a *app) reviewOnTerminal(c *cli.Context, p *project.Project) func(ledger.TaskID) (bool, error) {
	if !a.onTerminal() || c.Bool("yes") {
		return nil
	}
	return func(id ledger.TaskID) (bool, error) {
		page, err := inbox.ReviewPage(c.Context, p, id)
		if err != nil {
			return false, err
		}
		a.err.ReviewPage(page)
		return a.askYesOrNo(c, fmt.Sprintf("Pass the review of %s, and land it?", id)), nil
	}
}

// landingDocument is one task's part of the JSON of several landings.
type landingDocument struct {
	outcomeDocument
	Stopped *problem.Error `json:"stopped,omitempty"`
}

// landEach lands tasks one after another. One that does not land keeps none of the others back.
func (a *app) landEach(c *cli.Context, p *project.Project, ids []ledger.TaskID) error {
	for _, id := range ids { // so that a mistyped id lands nothing
		if _, err := p.Load(id); err != nil {
			return err
		}
	}
	landings := []landingDocument{}
	var stops []*problem.Error
	for _, id := range ids {
		if c.Err() != nil {
			stops = append(stops, problem.Explain(c.Err()))
			break
		}
		outcome, err := a.landOne(c, p, id)
		if outcome.Task == nil {
			return err
		}
		landing := landingDocument{outcomeDocument: a.documentOf(outcome)}
		if err != nil {
			landing.Stopped = a.explain(err)
			stops = append(stops, landing.Stopped)
		}
		landings = append(landings, landing)
		if !a.json {
			a.out.Outcome(outcome, err)
		}
	}
	err := answer(a, tasksDocument[landingDocument]{landings}, func(tasksDocument[landingDocument]) {
		if len(ids) == 0 {
			fmt.Fprintln(a.out.Out, "No task is ready to land. `flow land ID` verifies one that is still in developing.")
		}
	})
	return cmp.Or(err, a.tellAllButMostPressing(stops))
}

// tellAllButMostPressing prints the problems of several tasks, and returns the one that is to end the command.
func (a *app) tellAllButMostPressing(stops []*problem.Error) error {
	pressing := problem.MostPressing(stops)
	if pressing == nil {
		return nil
	}
	for _, stop := range stops {
		if stop != pressing {
			a.err.Problem(stop)
		}
	}
	return pressing
}
