package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/status"
	"flow/internal/project"
	"flow/internal/report"
)

var reportFormats = []string{"markdown", "html", "junit", "in-toto"}

func (a *app) reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "print a task's evidence, or the figures of all tasks",
		ArgsUsage: "[ID]",
		Description: "A task's page is Markdown, fit for a pull request. As HTML it has the diff too.\n\n" +
			"  flow report UP-412\n  flow report UP-412 --format html >UP-412.html\n" +
			"  flow report UP-412 --format junit\n  flow report UP-412 --format in-toto\n  flow report\n  flow report --html flow.html",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "markdown", Usage: "the `FORMAT`: markdown, html, or junit or in-toto for one task"},
			&cli.StringFlag{Name: "html", Usage: "write the figures of all tasks to `FILE`, as one page with charts and their evidence; - prints it"},
			&cli.BoolFlag{Name: "all", Usage: "every task, even inside a worktree"},
		},
		Action: func(c *cli.Context) error {
			p, given, err := a.openWithID(c)
			if err != nil {
				return err
			}
			ofOne := given != "" || p.TaskHere() != "" && !c.Bool("all") && !c.IsSet("html")
			switch format := c.String("format"); {
			case !slices.Contains(reportFormats, format):
				return unknownWord("format", format, reportFormats, c.Command.HelpName)
			case format != "markdown" && a.json:
				return usage(c, "--format %s does not go with --json", format)
			case format != "markdown" && format != "html" && !ofOne:
				return usage(c, "--format %s needs a task's id", format)
			case ofOne && c.IsSet("html"):
				return usage(c, "--html covers all tasks; for the page of one, give --format html instead")
			case ofOne:
				return a.reportOnTask(c, p, given)
			}
			return a.reportOnAll(c, p)
		},
	}
}

func (a *app) reportOnTask(c *cli.Context, p *project.Project, given string) error {
	id, err := p.TaskID(given)
	if err != nil {
		return err
	}
	evidence, err := status.Evidence(c.Context, p, id)
	if err != nil {
		return err
	}
	var page string
	switch c.String("format") {
	case "html":
		page, err = evidence.HTML()
	case "junit":
		page, err = evidence.JUnit()
	case "in-toto":
		page, err = evidence.InToto()
	default:
		page = evidence.Markdown()
	}
	if err != nil {
		return err
	}
	return answer(a, evidence, func(*report.Evidence) { fmt.Fprint(a.out.Out, page) })
}

func (a *app) reportOnAll(c *cli.Context, p *project.Project) error {
	figures, err := status.Figures(c.Context, p)
	if err != nil {
		return err
	}
	said := figures.Markdown()
	if file := c.String("html"); c.IsSet("html") || c.String("format") == "html" {
		pages, err := status.ListedEvidence(c.Context, p, figures)
		if err != nil {
			return err
		}
		page, err := figures.HTML(pages)
		if err != nil {
			return err
		}
		said = page
		if c.IsSet("html") && file != "-" {
			if err := os.WriteFile(file, []byte(page), 0o666); err != nil {
				return usage(c, "--html: %v", err)
			}
			said = "Wrote " + file + "\n"
		}
	}
	return answer(a, figures, func(*report.Figures) { fmt.Fprint(a.out.Out, said) })
}
