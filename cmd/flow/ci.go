package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/ci"
	"flow/internal/ui"
)

func (a *app) ciCommand() *cli.Command {
	return &cli.Command{
		Name:  "ci",
		Usage: "give a pull request a verdict that its author cannot write",
		Description: "Audits the task's log, wants a review of this tree, and verifies it afresh under the base's config.\n" +
			"It fetches what it needs and pushes nothing. Exit codes: 0 passed, 1 lacks something, 5 could not run.\n\n" +
			"  flow ci\n  flow ci --base origin/main --format github",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "the `REV` that the work is to be merged into", DefaultText: "the pull request's, or the remote's default branch"},
			&cli.StringFlag{Name: "head", Usage: "the `REV` to judge", DefaultText: "HEAD"},
			&cli.StringFlag{Name: "task", Usage: "the task's `ID`", DefaultText: "from the branch or the commits"},
			&cli.BoolFlag{Name: "recorded", Usage: "trust the ledger's pass for this tree, and run no gate"},
			&cli.BoolFlag{Name: "allow-no-task", Usage: "give work that belongs to no task hygiene alone"},
			&cli.StringFlag{Name: "format", Usage: "the `FORMAT`: text, json, sarif or github", DefaultText: "github on GitHub Actions, else text"},
		},
		Action: a.checkPullRequest,
	}
}

func (a *app) checkPullRequest(c *cli.Context) error {
	if _, err := positional(c, 0); err != nil {
		return err
	}
	format := c.String("format")
	if format == "" && a.env.Get("GITHUB_ACTIONS") == "true" {
		format = "github"
	}
	printResult, err := a.pullRequestPrinter(c, cmp.Or(format, "text"))
	if err != nil {
		return err
	}
	world, err := a.world(c)
	if err != nil {
		return err
	}
	result, verdict := ci.Check(c.Context, world, ci.Request{
		Base: c.String("base"), Head: c.String("head"), Task: c.String("task"),
		Recorded: c.Bool("recorded"), AllowNoTask: c.Bool("allow-no-task"),
	})
	return cmp.Or(printResult(result), verdict)
}

// pullRequestPrinter also keeps all later output, other than the annotations, from passing for a command to the job's runner.
func (a *app) pullRequestPrinter(c *cli.Context, format string) (func(*ci.Result) error, error) {
	annotations := a.out
	a.out.Out, a.err.Out = ui.WithoutCommands(a.out.Out), ui.WithoutCommands(a.err.Out)
	switch format {
	case "text", "json":
		a.json = a.json || format == "json"
		return func(result *ci.Result) error { return answer(a, result, a.out.PullRequest) }, nil
	case "github":
		return func(result *ci.Result) error {
			return answer(a, result, func(*ci.Result) {
				a.out.PullRequest(result)
				annotations.Annotations(result.Report)
			})
		}, nil
	case "sarif":
		a.json = false // the schema has no room for an "error" member
		return func(result *ci.Result) error { return printJSON(a, ui.SARIF(result.Report, version())) }, nil
	}
	return nil, unknownFormat(c, format)
}
