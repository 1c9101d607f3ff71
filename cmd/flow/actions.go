package main

import (
	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

func (a *app) open(c *cli.Context) (*project.Project, error) {
	world, err := a.world(c)
	if err != nil {
		return nil, err
	}
	return a.openIn(c, world)
}

// openIn opens the project, and from then on keeps its secrets out of errors and outcomes.
func (a *app) openIn(c *cli.Context, world project.World) (*project.Project, error) {
	p, err := project.Open(c.Context, world)
	if err == nil {
		a.redactor = p.Redactor("")
	}
	return p, err
}

// openWithID also returns the command's one optional argument.
func (a *app) openWithID(c *cli.Context) (p *project.Project, given string, err error) {
	args, err := positional(c, 1)
	if err != nil {
		return nil, "", err
	}
	if len(args) == 1 {
		if given = args[0]; given == "" { // most likely a script's unset variable
			return nil, "", usage(c, "the task id is empty")
		}
	}
	p, err = a.open(c)
	return p, given, err
}

type taskAction func(c *cli.Context, p *project.Project, id ledger.TaskID) error

// onTask is the action of a command whose one argument is a task, which may be left out in its worktree.
func (a *app) onTask(action taskAction) cli.ActionFunc {
	return func(c *cli.Context) error {
		p, given, err := a.openWithID(c)
		if err != nil {
			return err
		}
		id, err := p.TaskID(given)
		if err != nil {
			return err
		}
		if err := a.handOver(c, p, id, ""); err != nil {
			return err
		}
		return action(c, p, id)
	}
}

// onTaskWith is onTask for a command that takes one more argument, called what, after the task.
func (a *app) onTaskWith(what string, action func(c *cli.Context, p *project.Project, id ledger.TaskID, arg string) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		args, err := positional(c, 2)
		if err != nil {
			return err
		}
		p, err := a.open(c)
		if err != nil {
			return err
		}
		if len(args) == 1 && p.TaskHere() != "" && !p.HasTask(args[0]) {
			args = []string{string(p.TaskHere()), args[0]}
		}
		if len(args) < 2 {
			return usage(c, "give the task's id and %s", what)
		}
		id, err := p.TaskID(args[0])
		if err != nil {
			return err
		}
		return action(c, p, id, args[1])
	}
}

// onTaskWithText is onTaskWith for an argument of free text, which - reads from standard input.
func (a *app) onTaskWithText(what string, action func(c *cli.Context, p *project.Project, id ledger.TaskID, words string) error) cli.ActionFunc {
	return a.onTaskWith(what, func(c *cli.Context, p *project.Project, id ledger.TaskID, words string) error {
		if words == standardInput {
			piped, err := a.readText(c.Context, words, task.MaxWords)
			if err != nil {
				return err
			}
			words = string(piped)
		}
		if err := a.handOver(c, p, id, words); err != nil {
			return err
		}
		return action(c, p, id, words)
	})
}

// onTaskWithAny is onTask for a command that takes any number of arguments after the task.
func (a *app) onTaskWithAny(action func(c *cli.Context, p *project.Project, id ledger.TaskID, args []string) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		p, err := a.open(c)
		if err != nil {
			return err
		}
		given := ""
		args, _ := positional(c, c.NArg())
		if len(args) > 0 && (p.TaskHere() == "" || p.HasTask(args[0])) {
			given, args = args[0], args[1:]
		}
		id, err := p.TaskID(given)
		if err != nil {
			return err
		}
		return action(c, p, id, args)
	}
}
