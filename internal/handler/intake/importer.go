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
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/ledger"
	sm "flow/statemachine"
)

// rejection is why one ticket is left out, while the others go on.
type rejection string

func (r rejection) Error() string { return string(r) }

func rejectf(format string, args ...any) error { return rejection(fmt.Sprintf(format, args...)) }

// importer turns the tickets of one Request into tasks.
type importer struct {
	project *project.Project
	ledger  *ledger.Ledger
	creator sm.Actor
	request Request

	known knownTasks
	sheet sheet
	seen  map[tracker.Source]string // where each ticket of this request stood
}

// importAll adds each ticket to the report, as a task or as a reject.
func (im *importer) importAll(ctx context.Context, tickets []tracker.Ticket, result *Report) error {
	listing, err := im.ledger.List(ctx)
	if err != nil {
		return fmt.Errorf("list the tasks: %w", err)
	}
	im.known, im.seen = newKnownTasks(listing), map[tracker.Source]string{}
	tickets = ledger.Redacted(tickets, im.project.Redactor("").Text) // as their tasks have them, or they would seem changed
	im.sheet = newSheet(tickets, im.known, im.request)
	for i, ticket := range tickets {
		imported, err := im.importOne(ctx, ticket)
		why, rejected := errors.AsType[rejection](err)
		switch {
		case rejected:
			where := cmp.Or(ticket.Where, string(ticket.Source))
			result.Rejects = append(result.Rejects, tracker.Reject{Where: where, Why: string(why)})
		case err != nil:
			return err
		default:
			result.Tasks = append(result.Tasks, imported)
		}
		im.request.Tell(fmt.Sprintf("%d of %d tickets", i+1, len(tickets)))
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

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
	imported := Imported{ID: id, Title: ticket.Title, Source: ticket.Source, Result: Created}
	if existing == nil {
		imported.ID, err = im.create(ctx, id, ticket)
		return imported, err
	}
	if im.request.ID == "" && im.sheet.isAnotherTicket(existing, ticket) {
		return Imported{}, rejectf("the number %[1]s belongs to %[2]q, and this row seems to be another ticket; give the file's keys a prefix, "+
			"or if it is the same ticket, take it alone with: flow ingest %[1]s --from FILE", id, text.Shorten(existing.Title, 60))
	}
	imported.Result, err = im.update(ctx, existing, ticket)
	return imported, err
}

func originOf(ticket tracker.Ticket) ledger.Origin {
	return ledger.Origin{
		Source: string(ticket.Source), URL: ticket.URL,
		Labels: slices.Sorted(slices.Values(ticket.Labels)), Text: ledger.DigestOf([]byte(ticket.Body)),
	}
}

// create makes a ticket's task, under a random id if the given one is empty.
func (im *importer) create(ctx context.Context, id ledger.TaskID, ticket tracker.Ticket) (_ ledger.TaskID, err error) {
	if im.request.DryRun {
		im.known.add(&ledger.Task{ID: id, Origin: originOf(ticket)})
		return id, nil
	}
	if id == "" {
		id, err = im.ledger.NewID()
		if err != nil {
			return "", fmt.Errorf("draw an id: %w", err)
		}
	}
	own := ledger.Order{Priority: parsePriority(ticket.Priority)}
	order, err := im.request.Order.applyTo(im.project, id, own)
	if err != nil {
		return "", err
	}
	if order == nil && own.Priority != nil {
		order = &own
	}
	ingested := ledger.Ingested{Title: ticket.Title, Origin: originOf(ticket), Order: order}
	entry := ledger.Entry{Actor: im.creator, Summary: ticket.Title, Detail: ingested}
	record, err := im.ledger.Create(ctx, id, entry, []byte(ticket.Body))
	if taken, ok := errors.AsType[*ledger.ExistsError](err); ok {
		return "", rejectf("the id %s was used before", taken.ID)
	}
	if err != nil {
		return "", fmt.Errorf("create the task %s: %w", id, err)
	}
	im.known.add(&record.Task)
	return id, nil
}

// update records how a ticket differs from what its task has. It keeps each version of the text, and leaves the spec alone.
func (im *importer) update(ctx context.Context, existing *ledger.Task, ticket tracker.Ticket) (Result, error) {
	changed := ledger.TicketChanged{Title: ticket.Title, Origin: originOf(ticket)}
	parts := changedParts(existing, changed)
	if len(parts) == 0 {
		return Unchanged, nil
	}
	if im.request.DryRun {
		return Changed, nil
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
	entry := ledger.Entry{Actor: im.creator, Summary: "the ticket changed: " + text.List(parts), Detail: changed}
	record, err := im.ledger.Append(ctx, existing.ID, entry)
	if err != nil {
		return "", fmt.Errorf("update the task %s: %w", existing.ID, err)
	}
	im.known.add(&record.Task)
	if textChanged && record.ContractSHA != "" && record.State != sm.Closed {
		im.project.Warnf("the ticket of %s changed after its contract was frozen; see that the spec still fits", record.ID)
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
