package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
)

// commandsByID is the value of a flag that is given as ID=COMMAND, any number of times. A comma in a command stays a comma.
type commandsByID struct{ given []string }

func (c *commandsByID) Set(value string) error {
	c.given = append(c.given, value)
	return nil
}

func (c *commandsByID) String() string { return strings.Join(c.given, " ") }

func (a *app) reviseCommand() *cli.Command {
	checks := &commandsByID{}
	return &cli.Command{
		Name:      "revise",
		Usage:     "take a task back to work after its spec has changed",
		ArgsUsage: "[ID]",
		Description: "Edit the spec first, unless only a check was wrong. The work and the checks of unchanged requirements are kept.\n" +
			"A changed requirement needs a new check, or your word that the old one holds.\n\n" +
			"  flow revise UP-412 --check 'R2=go test ./export -run TestTabs' --keep R1",
		Flags: []cli.Flag{
			&cli.GenericFlag{Name: "check", Value: checks, Usage: "give a requirement its check, as `REQ=COMMAND`"},
			&cli.StringSliceFlag{Name: "keep", Usage: "keep the old check of the changed requirement `REQ`"},
		},
		Action: a.onTask(func(c *cli.Context, p *project.Project, id ledger.TaskID) error {
			amendment := terms.Amendment{Commands: map[string]string{}, Keep: c.StringSlice("keep")}
			for _, check := range checks.given {
				requirement, command, _ := strings.Cut(check, "=")
				if strings.TrimSpace(command) == "" || command == "COMMAND" {
					return usage(c, "--check takes a requirement and its command, as in --check 'R1=make test'")
				}
				amendment.Commands[requirement] = command
			}
			return a.report(advance.Revise(c.Context, task.NewStore(p), id, amendment))
		}),
	}
}
