package tracker

import (
	"slices"
	"strings"
)

// The fields, and the kinds of link, that order tickets. Parents, children and related tickets do not.
var (
	afterNames = synonyms{
		"dependencies", "dependency", "dependson", "depends", "deps", "blockedby", "isblockedby", "after", "predecessors", "prerequisites",
		"blockedbydependencies", "inwardissuelinkblocks", "inwardissuelinkblocker", "outwardissuelinkdepends", "outwardissuelinkdependency",
	}
	beforeNames = synonyms{
		"blocks", "blocking", "isdependedonby", "successors",
		"blockingdependencies", "outwardissuelinkblocks", "outwardissuelinkblocker", "inwardissuelinkdepends", "inwardissuelinkdependency",
	}
	noLinkWords = synonyms{"", "none", "na", "no", "false", "null", "nan", "tbd"}
)

// Link names a ticket that another one waits for.
type Link struct {
	Key    string // as the file writes it
	Source Source // empty if the file does not hold that ticket
}

// ticketIndex finds a file's tickets by anything that a link may call them, in lower case.
type ticketIndex map[string]int

// linkTickets fills in what each ticket waits for. The rows are those of the tickets, in the same order.
func linkTickets(tickets []Ticket, rows []*fileRow) {
	hasLinks := slices.ContainsFunc(rows, func(row *fileRow) bool {
		return slices.ContainsFunc(afterNames, row.has) || slices.ContainsFunc(beforeNames, row.has)
	})
	if !hasLinks {
		return
	}
	index := indexTickets(tickets, rows)
	for i, row := range rows {
		tickets[i].TellsOrder = true
		for _, key := range index.keysIn(row.every(afterNames)) {
			link := Link{Key: key}
			if other, found := index.find(key); found {
				link.Source = tickets[other].Source
			}
			tickets[i].After = append(tickets[i].After, link)
		}
		for _, key := range index.keysIn(row.every(beforeNames)) {
			if other, found := index.find(key); found {
				tickets[other].After = append(tickets[other].After, Link{Key: row.first(keyNames), Source: tickets[i].Source})
			}
		}
	}
}

// indexTickets lets a key win over a second id, a file's name or a title, and an open ticket over a closed one.
func indexTickets(tickets []Ticket, rows []*fileRow) ticketIndex {
	index := ticketIndex{}
	add := func(i int, names ...string) {
		for _, name := range names {
			if earlier, taken := index[linkKey(name)]; !taken || tickets[earlier].Closed && tickets[earlier].Source == tickets[i].Source {
				index[linkKey(name)] = i
			}
		}
	}
	for i, row := range rows {
		add(i, row.first(keyNames))
	}
	for i, row := range rows {
		add(i, row.every(keyNames)...)
		add(i, row.fileName, tickets[i].URL, tickets[i].Title)
		if _, number, found := strings.Cut(row.first(keyNames), "-"); found && row.fileName != "" {
			add(i, "task-"+number) // Backlog.md keeps its old prefix in links
		}
	}
	delete(index, "")
	return index
}

func linkKey(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.Trim(name, "#[]\"' ")), ".md")
}

// find takes a link to a subtask that has no row, such as 3.2, for one to its task.
func (index ticketIndex) find(key string) (int, bool) {
	at, found := index[linkKey(key)]
	if task, subtask, _ := strings.Cut(key, "."); !found && allDigits(task) && allDigits(subtask) {
		at, found = index[task]
	}
	return at, found
}

// keysIn splits the values of a field into the keys that they list.
func (index ticketIndex) keysIn(values []string) []string {
	var keys []string
	for _, value := range values {
		if _, found := index.find(value); found {
			keys = append(keys, value)
			continue
		}
		for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
			words := strings.Fields(part)
			numbered := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.ContainsAny(word, asciiDigits) })
			if _, found := index.find(part); found || len(numbered) == 0 {
				numbered = []string{strings.Join(words, " ")}
			}
			keys = append(keys, numbered...)
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(noLinkWords, foldName(key)) })
}
