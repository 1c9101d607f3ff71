package main

import (
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"flow/internal/host"
	"flow/internal/mcp"
	"flow/internal/project"
)

func (a *app) mcpCommand() *cli.Command {
	return &cli.Command{
		Name:  "mcp",
		Usage: "serve an agent's commands as MCP tools",
		Description: "An agent's client starts this, and talks to it on standard input and output. The tools are next, show,\n" +
			"diff, verify, note and ask. They act as the agent, never as a person. `flow hooks install` registers it.\n\n  flow mcp",
		Action: func(c *cli.Context) error {
			if _, err := positional(c, 0); err != nil {
				return err
			}
			a.json = false // standard output is the protocol's alone
			world, err := a.world(c)
			if err != nil {
				return err
			}
			self, err := os.Executable()
			if err != nil {
				return fmt.Errorf("find flow's own path: %w", err)
			}
			server := mcp.Server{Program: self, Version: world.Version, Dir: sessionDir(c.Context, world), Env: a.env}
			return server.Serve(c.Context, a.stdin, a.stdout.file)
		},
	}
}

// sessionDir returns the current folder or, if that is in no project, the one that the client says it has open.
func sessionDir(ctx context.Context, world project.World) string {
	if _, err := project.Open(ctx, world); !project.IsAbsent(err) {
		return world.Dir
	}
	for _, variable := range host.ProjectDirVariables() {
		if info, err := os.Stat(world.Env.Get(variable)); err == nil && info.IsDir() {
			return world.Env.Get(variable)
		}
	}
	return world.Dir
}
