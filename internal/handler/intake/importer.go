package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"flow/internal/project"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/ledger"
	sm "flow/statemachine"
)

// rejection is why one ticket is left out, while the others go on.
type rejection string

func (r rejection) Error() string { return string(r) }

func rejectf(format string, args ...any) error { return rejection(fmt.Sprintf(format, args...)) }

func usedBefore(id ledger.TaskID) error { return rejectf("the id %s was used before", id) }

// importer turns the tickets of one Request into tasks.
type importer struct {
	project *project.Project
	ledger  *ledger.Ledger
	creator sm.Actor
	request Request
	report  *Report

	known   knownTasks
	sheet   sheet
	pending pending
	seen    map[tracker.Source]string // where each ticket of this request stood
	closed  map[tracker.Source]bool
	cycles  map[tracker.Source]string
}

// importAll adds each ticket to the report, as a task or as a reject.
func (im *importer) importAll(ctx context.Context, tickets []tracker.Ticket) (err error) {
	defer func() { err = errors.Join(err, im.storePending(context.WithoutCancel(ctx))) }()
	listing, err := im.ledger.List(ctx)
	if err != nil {
		return fmt.Errorf("list the tasks: %w", err)
	}
	im.known, im.seen = newKnownTasks(listing), map[tracker.Source]string{}
	tickets = ledger.Redacted(tickets, im.project.Redactor("").Text) // as their tasks have them, or they would seem changed
	im.sheet = newSheet(tickets, im.known, im.request)
	tickets, im.cycles = inLinkOrder(im.withoutClosed(tickets))
	for i, ticket := range tickets {
		imported, err := im.importOne(ctx, ticket)
		why, rejected := errors.AsType[rejection](err)
		switch {
		case rejected:
			im.report.Rejects = append(im.report.Rejects, tracker.Reject{Where: placeOf(ticket), Why: string(why)})
		case err != nil:
			return err
		default:
			im.report.Tasks = append(im.report.Tasks, imported)
		}
		if im.pending.isFull() {
			if err := im.storePending(ctx); err != nil {
				return err
			}
		}
		im.request.Tell(fmt.Sprintf("%d of %d tickets", i+1, len(tickets)))
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// withoutClosed moves the closed tickets to the report. One that the user gave an id is wanted all the same.
func (im *importer) withoutClosed(tickets []tracker.Ticket) []tracker.Ticket {
	im.closed = map[tracker.Source]bool{}
	var open []tracker.Ticket
	for _, ticket := range tickets {
		if !ticket.Closed || im.request.ID != "" {
			open = append(open, ticket)
			continue
		}
		im.closed[ticket.Source] = true
		closed := Closed{Title: ticket.Title, Source: ticket.Source}
		existing := im.known.bySource[ticket.Source]
		if existing != nil && existing.State != sm.Closed && !im.sheet.isAnotherTicket(existing, ticket) {
			closed.OpenTask = existing.ID
		}
		im.report.Closed = append(im.report.Closed, closed)
	}
	return open
}

func placeOf(ticket tracker.Ticket) string { return cmp.Or(ticket.Where, string(ticket.Source)) }

func (im *importer) importOne(ctx context.Context, ticket tracker.Ticket) (Imported, error) {
	ticket.Title = strings.TrimSpace(ticket.Title)
	firstPlace, repeated := im.seen[ticket.Source]
	switch {
	case ticket.Title == "":
		return Imported{}, rejectf("it has no title")
	case len(ticket.Title) > maxTitle || len(ticket.Body) > tracker.MaxText:
		return Imported{}, rejectf("its title is over %d KiB, or its text over %d MiB", maxTitle>>10, tracker.MaxText>>20)
	case repeated:
		return Imported{}, rejectf("it has the same key as %s", firstPlace)
	}
	im.seen[ticket.Source] = ticket.Where

	existing, id, err := im.known.match(ticket, im.request)
	if err != nil {
		return Imported{}, err
	}
	awaited, err := im.awaitedBy(ticket)
	if err != nil {
		return Imported{}, err
	}
	own := ledger.Order{Priority: parsePriority(ticket.Priority), After: awaited}
	imported := Imported{ID: id, Title: ticket.Title, Source: ticket.Source, Result: Created}
	if existing == nil {
		imported.ID, err = im.create(ctx, id, ticket, own)
		return imported, err
	}
	if im.request.ID == "" && im.sheet.isAnotherTicket(existing, ticket) {
		return Imported{}, rejectf("the number %[1]s belongs to %[2]q, and this row seems to be another ticket; give the file's keys a prefix, "+
			"or if it is the same ticket, take it alone with: flow ingest %[1]s --from FILE", id, text.ShortenTitle(existing.Title, 60))
	}
	imported.Result, err = im.update(ctx, existing, ticket, own)
	return imported, err
}

func originOf(ticket tracker.Ticket) ledger.Origin {
	return ledger.Origin{
		Source: string(ticket.Source), URL: ticket.URL,
		Labels: slices.Sorted(slices.Values(ticket.Labels)), Text: ledger.DigestOf([]byte(ticket.Body)),
	}
}

// create drafts a ticket's task, under a random id if the given one is empty.
func (im *importer) create(ctx context.Context, id ledger.TaskID, ticket tracker.Ticket, own ledger.Order) (_ ledger.TaskID, err error) {
	if im.request.DryRun {
		im.known.add(&ledger.Task{ID: id, Origin: originOf(ticket), Order: own})
		return id, nil
	}
	if id == "" {
		id, err = im.ledger.NewID()
		if err != nil {
			return "", fmt.Errorf("draw an id: %w", err)
		}
	}
	order, err := im.request.Order.applyTo(im.project, id, own)
	if err != nil {
		return "", err
	}
	ingested := ledger.Ingested{Title: ticket.Title, Origin: originOf(ticket), Order: cmp.Or(order, unlessEmpty(own))}
	ingested.Origin.Order = unlessEmpty(own)
	entry := ledger.Entry{Actor: im.creator, Summary: ticket.Title, Detail: ingested}
	draft, err := im.ledger.Draft(ctx, id, entry, []byte(ticket.Body))
	if taken, ok := errors.AsType[*ledger.ExistsError](err); ok {
		return "", usedBefore(taken.ID)
	}
	if err != nil {
		return "", fmt.Errorf("create the task %s: %w", id, err)
	}
	im.known.add(&draft.Record.Task)
	im.pending.add(draft, ticket)
	return id, nil
}

func unlessEmpty(order ledger.Order) *ledger.Order {
	if order.Priority == nil && len(order.After) == 0 {
		return nil
	}
	return &order
}

// update records how a ticket differs from what its task has. It keeps each version of the text, and leaves the spec alone.
// own is the ticket's order.
func (im *importer) update(ctx context.Context, existing *ledger.Task, ticket tracker.Ticket, own ledger.Order) (Result, error) {
	was, err := im.lastOrder(existing, ticket)
	if err != nil {
		return "", err
	}
	// An export that lacks a column says nothing about it.
	own.Priority = cmp.Or(own.Priority, was.Priority)
	if !ticket.TellsOrder {
		own.After = was.After
	}
	changed := ledger.TicketChanged{Title: ticket.Title, Origin: originOf(ticket)}
	changed.Origin.Order = unlessEmpty(own)
	parts := slices.Concat(changedOrder(was, own), changedParts(existing, changed))
	if len(parts) == 0 {
		return Unchanged, nil
	}
	order, err := im.reordered(existing, was, own)
	if err != nil {
		return "", err
	}
	if im.request.DryRun {
		return Changed, nil
	}
	if err := im.storePending(ctx); err != nil { // the task may be among them
		return "", err
	}
	changed.Origin.File = existing.Origin.File
	textChanged := existing.Origin.Text != changed.Origin.Text
	if textChanged && (ticket.Body != "" || existing.Origin.Text != "") {
		saved, err := im.saveText(existing.ID, ticket.Body)
		if err != nil {
			return "", fmt.Errorf("save the ticket of %s: %w", existing.ID, err)
		}
		changed.Origin.File = saved.Path
		changed.Evidence = []ledger.Evidence{saved}
	}
	entries := []ledger.Entry{{Actor: im.creator, Summary: "the ticket changed: " + text.List(parts), Detail: changed}}
	if len(changedOrder(existing.Order, order)) > 0 && existing.State != sm.Closed {
		entries = append(entries, ledger.Entry{Actor: im.creator, Summary: describeOrder(order), Detail: ledger.Ordered{Order: &order}})
	}
	record, err := im.ledger.Append(ctx, existing.ID, entries...)
	if err != nil {
		return "", fmt.Errorf("update the task %s: %w", existing.ID, err)
	}
	im.known.add(&record.Task)
	switch {
	case !textChanged || record.State == sm.Closed:
	case record.ContractSHA != "":
		im.project.Warnf("the ticket of %s changed after its contract was frozen; see that the spec still fits", record.ID)
	case terms.HasSpec(&record.Task):
		im.project.Warnf("the ticket of %s changed after its spec was written; see that the spec still fits", record.ID)
	}
	return Changed, nil
}

func (im *importer) saveText(id ledger.TaskID, body string) (ledger.Evidence, error) {
	folder, err := im.ledger.NewFolder(id, "ticket")
	if err != nil {
		return ledger.Evidence{}, err
	}
	return im.ledger.Save(id, path.Join(folder, path.Base(ledger.TicketFile)), []byte(body))
}

// changedOrder names the parts in which two orders differ.
func changedOrder(was, now ledger.Order) []string {
	var parts []string
	if !slices.Equal(was.After, now.After) {
		parts = append(parts, "dependencies")
	}
	if !samePriority(was.Priority, now.Priority) {
		parts = append(parts, "priority")
	}
	return parts
}

// changedParts names the parts of a ticket that differ from its task's.
func changedParts(existing *ledger.Task, now ledger.TicketChanged) []string {
	var parts []string
	if !slices.Equal(existing.Origin.Labels, now.Origin.Labels) {
		parts = append(parts, "labels")
	}
	if existing.Origin.Source != now.Origin.Source {
		parts = append(parts, "source")
	}
	if existing.Origin.Text != now.Origin.Text {
		parts = append(parts, "text")
	}
	if existing.Title != now.Title {
		parts = append(parts, "title")
	}
	return parts
}
