package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"flow/internal/config"
	"flow/schemas"
)

func (a *app) schemaCommand() *cli.Command {
	return &cli.Command{
		Name:        "schema",
		Usage:       "print the JSON Schema of a file that flow reads or writes",
		ArgsUsage:   "[config|contract|event|task|index|review]",
		Description: "flow init puts the config's beside it, for editors.\n\n  flow schema\n  flow schema contract",
		Action: func(c *cli.Context) error {
			args, err := positional(c, 1)
			if err != nil {
				return err
			}
			read := config.Schema
			if len(args) > 0 && schemas.Name(args[0]) != schemas.Config {
				read = schemas.Name(args[0]).Source
			}
			source, err := read()
			if err != nil {
				return unknownWord("schema", args[0], strings.Split(strings.Trim(c.Command.ArgsUsage, "[]"), "|"), "flow schema")
			}
			_, err = a.out.Out.Write(source)
			return err
		},
	}
}
