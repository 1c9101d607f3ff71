package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"flow/internal/guard"
	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/project"
)

func (a *app) hookCommand() *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Usage:     "answer one event of an agent's client, or of git",
		ArgsUsage: joinHosts(host.WithHooks(), "|") + "|git [ARGS]",
		Description: "The installed hooks call this, with the event on standard input. It never exits with 2,\nwhich a client would read as a block.\n\n" +
			"  flow hook git pre-commit\n  flow hook claude <event.json",
		Action: func(c *cli.Context) error {
			args, _ := positional(c, c.NArg())
			world, err := a.world(c)
			switch {
			case len(args) > 1 && args[0] == "git" && err == nil:
				return a.gitHook(c.Context, world, args[1], args[2:])
			case len(args) != 1 || host.Name(args[0]).Hooks() == nil:
				return usage(c, "name the host: %s or git", joinHosts(host.WithHooks(), ", "))
			}
			world.Env, world.Now, world.Warn = a.env, a.out.Now, a.err.Warning // even if its folder is gone
			hook := guard.Hook{Host: host.Name(args[0]), World: world, Render: a.out.BriefText, Probe: a.probeAtStart}
			_, err = a.out.Out.Write(hook.Answer(c.Context, a.stdin))
			return err
		},
	}
}

func (a *app) gitHook(ctx context.Context, world project.World, hook string, args []string) error {
	p, err := project.Open(ctx, world)
	switch {
	case project.IsAbsent(err):
		return nil
	case err != nil:
		a.err.Warning(fmt.Sprintf("flow's %s hook is down: %s", hook, problem.Explain(err).Message))
		return nil
	case hook == "commit-msg" && len(args) > 0:
		file, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		return guard.ReferToTask(ctx, p, file)
	}
	return guard.RunGates(ctx, p, hook, a.err.Out)
}
