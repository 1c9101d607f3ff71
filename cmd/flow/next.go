package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/status"
	"flow/internal/next"
	"flow/internal/project"
)

func (a *app) nextCommand() *cli.Command {
	return &cli.Command{
		Name:      "next",
		Usage:     "print all that is needed for a task's next step",
		ArgsUsage: "[ID]",
		Description: "It is written for someone with no memory of the task. With no id, outside a worktree,\n" +
			"it names what needs a person and then the best ready task, and goes on with the first of those.\n\n  flow next UP-412\n  flow next",
		Action: func(c *cli.Context) error {
			p, given, err := a.openWithID(c)
			if err != nil {
				return err
			}
			if given == "" && p.TaskHere() == "" {
				return a.agenda(c, p)
			}
			id, err := p.TaskID(given)
			if err != nil {
				return err
			}
			if err := a.handOver(c, p, id, ""); err != nil {
				return err
			}
			brief, err := status.BriefFor(c.Context, p, id)
			if err != nil {
				return err
			}
			return answer(a, brief, a.out.Brief)
		},
	}
}

func (a *app) agenda(c *cli.Context, p *project.Project) error {
	agenda, err := status.AgendaOf(c.Context, p)
	if err != nil {
		return err
	}
	if agenda.First() == "" {
		type idle struct {
			status.Agenda
			Next next.Step `json:"next"`
		}
		step := next.Step{Action: "No task is ready; add one", Commands: []string{"flow do TEXT", "flow ingest ID --title TITLE"}}
		return answer(a, idle{agenda, step}, func(idle) { fmt.Fprintln(a.out.Out, step) })
	}
	type document struct {
		status.Agenda
		*status.Brief
	}
	brief, err := status.BriefFor(c.Context, p, agenda.First())
	if err != nil {
		return err
	}
	return answer(a, document{agenda, brief}, func(document) {
		a.out.Agenda(agenda)
		fmt.Fprintln(a.out.Out)
		a.out.Brief(brief)
	})
}
