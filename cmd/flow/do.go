package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"flow/internal/handler/intake"
	"flow/internal/kickoff"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
)

// wholeValues collects a flag's values as they were typed. cli.StringSliceFlag would cut a command at its commas.
type wholeValues []string

func (w *wholeValues) Set(value string) error {
	*w = append(*w, value)
	return nil
}

func (w *wholeValues) String() string { return strings.Join(*w, ", ") }

func (a *app) doCommand() *cli.Command {
	var checks wholeValues
	return &cli.Command{
		Name:      "do",
		Usage:     "go from a sentence to work under way",
		ArgsUsage: "TEXT",
		Description: "TEXT is the title, and - reads a ticket from standard input. With a developer agent it goes on as flow run;\n" +
			"without one it prints the worktree. With neither --check nor --quick, the agent drafts the spec and the contract.\n\n" +
			"  flow do 'Export as CSV' --check 'go test -run TestExport ./...'\n" +
			"  flow do 'Fix the typo in the README' --quick --land\n  flow do - --id UP-412 < ticket.md",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "id", Usage: "the task's `ID`", DefaultText: "a random one"},
			&cli.GenericFlag{Name: "check", Value: &checks, Usage: "a `COMMAND` that fails now and passes after the work; may be repeated"},
			&cli.BoolFlag{Name: "quick", Usage: "let the gates alone judge it, as a person"},
			&cli.BoolFlag{Name: "land", Usage: "land it if it passes with nothing to ask, as a person"},
			&cli.StringFlag{Name: "type", Usage: "the `TYPE`: " + text.List(ledger.TaskTypes()), DefaultText: "feature; chore with --quick"},
			&cli.StringFlag{Name: "complexity", Usage: "the `SIZE`: " + text.List(ledger.Complexities()), DefaultText: "small"},
			&cli.StringSliceFlag{Name: "label", Usage: "give the task this `LABEL`"},
		}, placingFlags()...),
		Action: func(c *cli.Context) error { return a.do(c, checks) },
	}
}

func (a *app) do(c *cli.Context, checks []string) error {
	args, err := positional(c, 1)
	switch {
	case err != nil:
		return err
	case len(args) == 0:
		return usage(c, "say what is to be done, or give - to read a ticket from standard input")
	case c.IsSet("id") && c.String("id") == "": // most likely a script's unset variable
		return usage(c, "the task id is empty")
	case c.Bool("quick") && len(checks) > 0:
		return usage(c, "give either --check or --quick")
	}
	run, live, err := a.openRunner(c)
	if err != nil {
		return err
	}
	ticket, err := a.ticketOf(c, args[0])
	if err != nil {
		return err
	}
	request := kickoff.Request{
		Ticket: ticket, Type: c.String("type"), Complexity: c.String("complexity"),
		Checks: checks, Quick: c.Bool("quick"), Land: c.Bool("land"),
	}
	var person kickoff.Person
	if a.onTerminal() {
		person.Waits = true
		person.Review.Ask = a.reviewOnTerminal(c, run.Store.Project)
		person.Approves = func(id ledger.TaskID, proposed terms.Terms) bool {
			a.err.ProposedTerms(proposed)
			return a.askYesOrNo(c, fmt.Sprintf("Approve the spec and the checks of %s, and start the work?", id))
		}
	}

	stop := live.Start()
	outcome, err := kickoff.Do(c.Context, *run, request, person)
	stop()
	if outcome.Task == nil {
		return err
	}
	ending := task.Outcome{Task: outcome.Task, Checks: outcome.Checks, Next: outcome.Next} // the rest was told as it happened
	return cmp.Or(answer(a, a.documentOf(outcome), func(outcomeDocument) { a.out.Outcome(ending, err) }), err)
}

// ticketOf returns the ticket that the argument of `flow do` stands for.
func (a *app) ticketOf(c *cli.Context, given string) (ticket intake.Ticket, err error) {
	ticket = intake.Ticket{ID: c.String("id"), Labels: c.StringSlice("label"), Order: orderChange(c)}
	switch {
	case given == standardInput:
		ticket.Text, err = a.readTicket(c, standardInput)
	case strings.Contains(strings.TrimSpace(given), "\n"):
		ticket.Text = []byte(given)
	default:
		ticket.Title = given
	}
	return ticket, err
}
