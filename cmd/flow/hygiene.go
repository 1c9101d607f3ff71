package main

import (
	"github.com/urfave/cli/v2"

	"flow/hygiene"
	"flow/internal/problem"
	"flow/internal/ui"
	"flow/internal/verify"
)

func (a *app) hygieneCommand() *cli.Command {
	return &cli.Command{
		Name:  "hygiene",
		Usage: "look for weakened tests in a diff, in any git repository",
		Description: "It needs no task and no `flow init`, and exits 1 if any finding is an error.\n\n" +
			"  flow hygiene --base main\n  flow hygiene --base origin/main --head HEAD --format github",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "judge what has changed since head left `REV`"},
			&cli.StringFlag{Name: "head", Usage: "the `REV` to judge", DefaultText: "the working tree"},
			&cli.StringFlag{Name: "format", Value: "text", Usage: "the `FORMAT`: text, json, sarif or github"},
		},
		Action: func(c *cli.Context) error {
			printReport, err := a.hygienePrinter(c)
			if err != nil {
				return err
			}
			if _, err := positional(c, 0); err != nil {
				return err
			}
			if c.String("base") == "" {
				return usage(c, "--base is missing: name the branch or commit to compare with")
			}
			world, err := a.world(c)
			if err != nil {
				return err
			}
			report, err := verify.Inspect(c.Context, world, c.String("base"), c.String("head"))
			if err != nil {
				return err
			}
			if err := printReport(report); err != nil || report.Passed() {
				return err
			}
			return &problem.Error{Kind: problem.Failed, Message: "the diff does not pass hygiene"}
		},
	}
}

func (a *app) hygienePrinter(c *cli.Context) (func(hygiene.Report) error, error) {
	switch format := c.String("format"); format {
	case "text", "json":
		a.json = a.json || format == "json"
		return func(report hygiene.Report) error { return answer(a, report, a.out.Hygiene) }, nil
	case "github":
		return func(report hygiene.Report) error { return answer(a, report, a.out.Annotations) }, nil
	case "sarif":
		a.json = false // the schema has no room for an "error" member
		return func(report hygiene.Report) error { return printJSON(a, ui.SARIF(report, version())) }, nil
	default:
		return nil, unknownFormat(c, format)
	}
}

func unknownFormat(c *cli.Context, format string) error {
	return usage(c, "--format %q is not known: give text, json, sarif or github", format)
}
