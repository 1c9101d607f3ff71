package intake

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"flow/internal/agentrun"
	"flow/internal/localmodel"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/ledger"
	sm "flow/statemachine"
)

// Grouping is a report of which tickets likely share a root cause.
type Grouping struct {
	Actor     sm.Actor    `json:"actor"`
	Groups    []Group     `json:"groups"` // the largest first
	Ungrouped []GroupItem `json:"ungrouped"`
	Remarks   []string    `json:"remarks,omitempty"`
}

// Group is the items of one cause.
type Group struct {
	Cause string      `json:"cause"`
	Items []GroupItem `json:"items"`
}

// GroupItem is a task, or a ticket or a line of a file.
type GroupItem struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	text  string
}

// GroupTickets has the local model group the items in the content of the file from, or the open tasks if that is "".
func GroupTickets(ctx context.Context, p *project.Project, from string, content []byte, tell func(news string)) (*Grouping, error) {
	model, err := agentrun.Local(p, tell)
	if err != nil {
		return nil, err
	}
	grouping := &Grouping{Actor: model.Actor, Groups: []Group{}, Ungrouped: []GroupItem{}}
	var items []GroupItem
	if from == "" {
		items, grouping.Remarks, err = itemsOfOpenTasks(p)
	} else {
		items, grouping.Remarks, err = itemsOfFile(from, content)
	}
	if err != nil {
		return nil, err
	}
	texts := make([]localmodel.Item, len(items))
	for i, item := range items {
		texts[i] = localmodel.Item{Name: item.ID, Text: item.text}
	}
	groups, allCompared, err := model.Client.Group(ctx, texts)
	if err != nil {
		return nil, model.Explain(err)
	}
	if !allCompared {
		grouping.Remarks = append(grouping.Remarks,
			"There were too many causes to compare at once, so two groups may share one. A larger agents.local.context helps.")
	}

	groupOf := map[string]int{}
	for i, group := range groups {
		grouping.Groups = append(grouping.Groups, Group{Cause: model.Redactor.Text(group.Cause)})
		for _, name := range group.Names {
			groupOf[name] = i
		}
	}
	for _, item := range items {
		if i, grouped := groupOf[item.ID]; grouped {
			grouping.Groups[i].Items = append(grouping.Groups[i].Items, item)
		} else {
			grouping.Ungrouped = append(grouping.Ungrouped, item)
		}
	}
	slices.SortStableFunc(grouping.Groups, func(a, b Group) int { return len(b.Items) - len(a.Items) })
	return grouping, nil
}

func itemsOfOpenTasks(p *project.Project) (items []GroupItem, remarks []string, err error) {
	records, damage, err := p.LoadAll()
	if err != nil {
		return nil, nil, err
	}
	for _, damaged := range damage {
		remarks = append(remarks, problem.Explain(damaged).Message)
	}
	for _, record := range records {
		if record.State == sm.Closed {
			continue
		}
		ticket, err := ticketText(&record.Task)
		if err != nil {
			return nil, nil, err
		}
		items = append(items, GroupItem{ID: string(record.ID), Title: record.Title, text: ticket})
	}
	return items, remarks, nil
}

// itemsOfFile reads tickets where the file holds them, and otherwise an item from each line.
func itemsOfFile(name string, content []byte) (items []GroupItem, remarks []string, err error) {
	namedAsTickets := slices.Contains([]string{".csv", ".tsv", ".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(name)))
	batch, readErr := tracker.ReadFile(name, content)
	if namedAsTickets && readErr != nil {
		return nil, nil, readErr
	}
	// Any prose reads as one ticket, so that alone does not make it a file of tickets.
	if readErr == nil && (namedAsTickets || len(batch.Tickets) > 1 || isStructured(content)) {
		items = itemsOfTickets(batch.Tickets)
		for _, reject := range batch.Rejects {
			remarks = append(remarks, reject.Where+" was left out: "+reject.Why)
		}
	} else {
		items, err = itemsOfLines(content)
		if err != nil {
			return nil, nil, problem.BadInput.InFile(name, err)
		}
	}
	if len(items) == 0 {
		return nil, nil, problem.BadInput.Errorf("%s has nothing to group", name).
			WithHint("Give one item on each line, or a file that flow ingest --from reads. %s", text.List(remarks))
	}
	return items, remarks, nil
}

// isStructured reports whether a file begins as JSON or front matter does.
func isStructured(content []byte) bool {
	start := bytes.TrimSpace(text.Normalize(content))
	return bytes.IndexAny(start, "[{") == 0 || bytes.HasPrefix(start, []byte("---"))
}

func itemsOfLines(content []byte) ([]GroupItem, error) {
	decoded, err := text.Decode(content)
	if err != nil {
		return nil, err
	}
	var items []GroupItem
	for i, line := range strings.Split(string(decoded), "\n") {
		line = strings.TrimSpace(line)
		if line != "" {
			items = append(items, GroupItem{ID: "L" + strconv.Itoa(i+1), Title: line, text: line})
		}
	}
	return items, nil
}

// itemsOfTickets names each ticket by its key, and numbers one that has no key of its own.
func itemsOfTickets(tickets []tracker.Ticket) []GroupItem {
	var items []GroupItem
	taken := map[string]bool{}
	for i, ticket := range tickets {
		id := "#" + strconv.Itoa(i+1)
		if len(ticket.Keys) > 0 && !taken[ticket.Keys[0]] {
			if key, err := ledger.ParseTaskID(ticket.Keys[0]); err == nil {
				id = string(key)
				taken[ticket.Keys[0]] = true
			}
		}
		items = append(items, GroupItem{ID: id, Title: ticket.Title, text: ticket.Title + "\n\n" + ticket.Body})
	}
	return items
}
