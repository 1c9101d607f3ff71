package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/intake"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/tracker"
)

const encodingFlag = "encoding"

func (a *app) ingestCommand() *cli.Command {
	return &cli.Command{
		Name:      "ingest",
		Usage:     "create a task, or many from a tracker or a file",
		ArgsUsage: "[ID]",
		Description: "Without an id, the task gets the ticket's key or a random one. Without --title, the ticket's first line is the title,\n" +
			"and the ticket may be piped in. --from can be run again: it makes no task twice.\n\n" +
			"  flow ingest UP-412 --title 'Export as CSV' --file ticket.md\n  flow ingest < ticket.md\n" +
			"  flow ingest --from github:OWNER/REPO#7\n  flow ingest --from github:OWNER/REPO --label approved-fix\n" +
			"  flow ingest --from jira --jql 'project = UP'\n  flow ingest --from export.csv --dry-run",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "title", Usage: "the task's `TITLE`"},
			&cli.StringFlag{Name: "file", Usage: "read the ticket's text from `FILE`, or from standard input for -"},
			&cli.StringFlag{Name: "from", Usage: "take tickets from `SOURCE`: github:OWNER/REPO[#N], jira[:KEY], an issue's URL, a CSV, JSON or Markdown file, or a folder of Markdown files"},
			&cli.StringFlag{Name: encodingFlag, Usage: "the `NAME` of the file's encoding, such as windows-1250, if it is not UTF-8"},
			&cli.StringSliceFlag{Name: "label", Usage: "take only tickets with this `LABEL`; without --from, give it to the task"},
			&cli.StringFlag{Name: "jql", Usage: "the `QUERY` for --from jira"},
			&cli.BoolFlag{Name: "dry-run", Usage: "say what --from would do, and write nothing"},
		}, placingFlags()...),
		Action: a.ingest,
	}
}

func (a *app) ingest(c *cli.Context) error {
	if args, _ := positional(c, c.NArg()); len(args) > 1 && !c.IsSet("title") {
		return usage(c, "unexpected argument %q; give the title as --title 'TITLE'", args[1])
	}
	p, id, err := a.openWithID(c)
	if err != nil {
		return err
	}
	from := c.String("from")
	if !c.IsSet("from") && tracker.IsRemote(id) && id != "jira" { // a pasted address
		from, id = id, ""
	}
	switch {
	case from != "" && (c.IsSet("title") || c.IsSet("file")):
		return usage(c, "--from brings its own titles and texts, so leave out --title and --file")
	case c.IsSet(encodingFlag) && (tracker.IsRemote(from) || c.IsSet("title") && !c.IsSet("file")):
		return usage(c, "--encoding is for a file, given with --from or --file")
	case from != "":
		return a.ingestFrom(c, p, intake.Request{ID: id, Query: tracker.Query{From: from, Labels: c.StringSlice("label"), JQL: c.String("jql")}})
	case c.IsSet("from") || c.IsSet("jql") || c.Bool("dry-run"):
		return usage(c, "--from needs a source, and --jql and --dry-run need --from")
	}
	ticket := intake.Ticket{ID: id, Title: c.String("title"), Labels: c.StringSlice("label"), Order: orderChange(c)}
	file := c.String("file")
	if file == "" && !c.IsSet("title") && !a.onTerminal() {
		file = standardInput
	}
	if file != "" {
		if ticket.Text, err = a.readTicket(c, file); err != nil {
			return err
		}
	}
	return a.report(intake.Ingest(c.Context, task.NewStore(p), ticket))
}

func (a *app) ingestFrom(c *cli.Context, p *project.Project, request intake.Request) error {
	if !tracker.IsRemote(request.From) {
		if err := a.readSource(c, &request); err != nil {
			return err
		}
	}
	var done func()
	request.Order, request.DryRun = orderChange(c), c.Bool("dry-run")
	request.Tell, done = a.err.Ticker()
	report, err := intake.IngestFrom(c.Context, task.NewStore(p), request)
	if done(); report == nil {
		return err
	}
	return cmp.Or(answer(a, report, a.out.Intake), err)
}

// readSource puts the file or the folder that a request names into it.
func (a *app) readSource(c *cli.Context, request *intake.Request) (err error) {
	if info, statErr := os.Stat(request.From); statErr != nil || !info.IsDir() {
		request.Content, err = a.readConverted(c, request.From, tracker.MaxFile)
		return err
	}
	batch, err := tracker.ReadFolder(request.From, os.DirFS(request.From), func(file string, limit int) ([]byte, error) {
		return a.readConverted(c, filepath.Join(request.From, file), limit)
	})
	request.Folder = &batch
	return err
}

// readConverted reads a file, and converts it to UTF-8 if --encoding is given.
func (a *app) readConverted(c *cli.Context, name string, limit int) ([]byte, error) {
	content, err := a.readFile(c.Context, name, limit)
	if err != nil || !c.IsSet(encodingFlag) {
		return content, err
	}
	content, err = text.Convert(content, c.String(encodingFlag))
	if err != nil {
		return nil, problem.BadInput.InFile(name, err).WithHint(text.EncodingHint)
	}
	return content, nil
}

// readTicket reads the text of one ticket.
func (a *app) readTicket(c *cli.Context, name string) ([]byte, error) {
	content, err := a.readConverted(c, name, tracker.MaxText)
	if err != nil {
		return nil, err
	}
	content, err = text.Decode(content)
	if bad, ok := errors.AsType[*text.EncodingError](err); ok {
		return nil, problem.BadInput.Errorf("%s: line %d is %s", name, bad.Line, bad.Fault()).WithHint(text.EncodingHint)
	}
	return content, err
}

func placingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "priority", Usage: "the `PRIORITY`: 0 or urgent, 1 or high, 2 or medium, 3 or low, and so on"},
		&cli.StringSliceFlag{Name: "after", Usage: "do not start before the task `ID` is merged"},
	}
}

func orderChange(c *cli.Context) intake.OrderChange {
	return intake.OrderChange{Priority: c.String("priority"), After: c.StringSlice("after"), NotAfter: c.StringSlice("not-after")}
}
