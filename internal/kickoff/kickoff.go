// Package kickoff is `flow do`. It takes a sentence to work under way, by the same steps
// and events as the long way, and hands the task to the developer agent if there is one.
package kickoff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"flow/contract"
	"flow/internal/handler/advance"
	"flow/internal/handler/intake"
	"flow/internal/handler/land"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/runner"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Person is whoever is at the terminal. In the zero Person nobody is.
type Person struct {
	Approves func(id ledger.TaskID, proposed terms.Terms) bool
	Review   land.Review
	Waits    bool // for a slot, where none is free
}

// kickoff is one `flow do`.
type kickoff struct {
	request Request
	person  Person
	store   *task.Store
	runner  runner.Runner
	report  func(task.Outcome)
	total   task.Outcome
}

// Do makes a task of a request and takes it as far as it goes. It reports each step
// through the runner as it is taken, and returns the outcome of them all.
func Do(ctx context.Context, run runner.Runner, request Request, person Person) (task.Outcome, error) {
	k := &kickoff{request: request, person: person, store: run.Store, runner: run, report: run.Report}
	k.runner.Report = k.add
	err := k.do(ctx)
	return k.total, err
}

func (k *kickoff) do(ctx context.Context) error {
	if err := k.request.check(ctx, k.store.Project); err != nil {
		return err
	}
	if k.request.hasTerms() || k.request.Land {
		if err := k.store.RequireKey(ctx); err != nil {
			return err
		}
	}
	if err := k.create(ctx); err != nil {
		return err
	}
	if k.request.hasTerms() {
		if err := k.step(k.store.WithLock(ctx, k.id(), func(t *task.Session) error { return k.freeze(ctx, t) })); err != nil {
			return err
		}
	}
	switch {
	case k.store.Project.Config.Agents.Developer != nil:
		return k.withAgents(ctx)
	case k.request.hasTerms():
		return k.startByHand(ctx)
	}
	return k.step(k.store.WithLock(ctx, k.id(), askForTerms))
}

func (k *kickoff) id() ledger.TaskID { return k.total.Task.ID }

// step takes in the outcome of a use case, and passes its error on.
func (k *kickoff) step(outcome task.Outcome, err error) error {
	if outcome.Task != nil {
		k.add(outcome)
	}
	return err
}

func (k *kickoff) add(outcome task.Outcome) {
	k.report(outcome)
	k.total.Task, k.total.Next, k.total.Checks = outcome.Task, outcome.Next, outcome.Checks
	k.total.Events = append(k.total.Events, outcome.Events...)
	k.total.Remarks = append(k.total.Remarks, outcome.Remarks...)
}

// create ingests and triages the task, unless this is another try at one.
func (k *kickoff) create(ctx context.Context) error {
	order := k.request.Ticket.Order
	if k.total.Task = k.earlierTry(); k.total.Task == nil {
		if err := k.step(intake.Ingest(ctx, k.store, k.request.Ticket)); err != nil {
			return k.withWayToReplaceChecks(err)
		}
		order = intake.OrderChange{}
	}
	taskType, complexity := k.request.triageOf(k.total.Task)
	triaged, err := intake.Triage(ctx, k.store, k.id(), taskType, complexity, order)
	if k.request.hasTerms() {
		triaged.Remarks = nil // they tell of a spec that the request's own is about to replace
	}
	return k.step(triaged, err)
}

// withWayToReplaceChecks adds a hint to the refusal of an id whose task is frozen, since the request may be meant to correct it.
func (k *kickoff) withWayToReplaceChecks(err error) error {
	taken, isTaken := errors.AsType[*ledger.ExistsError](err)
	if !isTaken || len(k.request.Checks) == 0 {
		return err
	}
	earlier, loadErr := k.store.Project.LoadTask(taken.ID)
	if loadErr != nil || earlier.ContractSHA == "" || earlier.State == sm.Closed {
		return err
	}
	refusal := problem.Explain(err)
	return refusal.WithHint("%s\nTo replace one of its checks: flow revise %s --check REQ=COMMAND", refusal.Hint, taken.ID)
}

// earlierTry returns the task with the request's id, if it is for the same request and was never frozen. Otherwise it returns nil.
func (k *kickoff) earlierTry() *ledger.Task {
	ticket := k.request.Ticket
	id, err := ledger.ParseTaskID(ticket.ID)
	if err != nil {
		return nil
	}
	record, err := k.store.Project.Load(id)
	if err != nil || !record.State.Before(sm.Contracted) || record.Developed {
		return nil
	}
	title, _ := ticket.CheckedTitle()
	stored, _ := readTicket(&record.Task)
	if title != record.Title || len(ticket.Text) > 0 && !bytes.Equal(ticket.Text, stored) {
		return nil
	}
	return &record.Task
}

// readTicket returns the text of a task's ticket, which it need not have.
func readTicket(owner *ledger.Task) ([]byte, error) {
	content, err := os.ReadFile(owner.Path(cmp.Or(owner.Origin.File, ledger.TicketFile)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the ticket of %s: %w", owner.ID, err)
	}
	return content, nil
}

// freeze writes the request's spec and contract, and takes the task to contracted.
func (k *kickoff) freeze(ctx context.Context, t *task.Session) error {
	if err := t.May(sm.ContractDrafted); err != nil {
		return err
	}
	done := t.Project.Announce(ctx, project.Activity{Task: t.ID, Step: project.Freezing, Actor: t.Caller, Started: t.Project.World.Now()})
	defer done()
	ticket, err := readTicket(t.Task())
	if err != nil {
		return err
	}
	// The record's title and ticket are those without secrets.
	request := contract.Request{Title: t.Record.Title, Ticket: string(text.Normalize(ticket)), Commands: k.request.Checks}
	if err := terms.WriteRequest(t, request); err != nil {
		return err
	}
	if t.Record.State == sm.Triaged {
		if err := advance.Step(ctx, t); err != nil {
			return err
		}
	}
	requirements := text.Count(max(len(request.Commands), 1), "requirement")
	if err := t.Append(ctx, t.Decision(requirements, ledger.ContractDrafted{})); err != nil {
		return err
	}
	err = advance.Step(ctx, t)
	if err == nil || k.request.Quick || ctx.Err() != nil {
		return err
	}
	trouble := problem.Explain(err)
	return trouble.WithHint("%s\nOr give other checks: %s --check CMD", trouble.Hint, sameAgain(t.Task()))
}

// sameAgain returns the command that takes up a task that is not yet frozen.
func sameAgain(owner *ledger.Task) string {
	return fmt.Sprintf("flow do %s --id %s", text.ShellWord(owner.Title), owner.ID)
}

// startByHand takes a contracted task to developing, for someone other than flow's agent to work on.
func (k *kickoff) startByHand(ctx context.Context) error {
	id, p := k.id(), k.store.Project
	if err := k.step(advance.Advance(ctx, k.store, id, string(sm.Developing))); err != nil {
		trouble := problem.Explain(err)
		return trouble.WithHint("%s\n%s is kept, with its checks frozen. Start it with: flow advance %[2]s", trouble.Hint, id)
	}
	if k.request.Land {
		p.Warnf("no developer agent is configured, so there is no work yet for --land to land")
	}
	if terms.IsPersonAsking(ctx, p) {
		k.total.Next = next.LandAfterWork(k.total.Task)
	}
	return nil
}

// askForTerms leaves the templates for a person to fill in.
func askForTerms(t *task.Session) error {
	if err := terms.StartContract(t); err != nil {
		return err
	}
	return problem.Blocked.Errorf("%s needs a spec and a contract, and no developer agent is there to draft them", t.ID).WithHint(
		"Fill in these two templates:\n  %s\n  %s\nOnce they are written, run: flow advance %s --to developing\n"+
			"Or do without them:\n  %s --check CMD\n  %[4]s --quick",
		t.Record.Path(ledger.SpecFile), t.Record.Path(ledger.ContractFile), t.ID, sameAgain(t.Task()))
}
