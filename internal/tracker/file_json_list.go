package tracker

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"flow/internal/problem"
	"flow/internal/text"
)

var (
	// listNames are the members under which a document keeps its tickets.
	listNames = synonyms{"issues", "tickets", "cards", "tasks", "items", "nodes", "results", "data"}
	// sureListNames are those that a ticket would not use for a list of its own.
	sureListNames = synonyms{"issues", "tickets", "cards"}
)

// deepestList is how many objects may be around a list: data.repository.issues.nodes has four.
const deepestList = 4

// jsonList is an array that may be the list of tickets.
type jsonList struct {
	path    string // as jq writes it
	items   []json.RawMessage
	isNamed bool // by one of listNames
}

// ticketList returns the items of an array, or of the one list of tickets that an object holds.
func ticketList(value json.RawMessage) (items []json.RawMessage, isList bool, _ *problem.Error) {
	if value[0] == '[' {
		return itemsOf(value), true, nil
	}
	lists := listsIn(value, "", 1)
	for _, isBetter := range []func(jsonList) bool{
		func(list jsonList) bool { return list.isNamed && len(list.items) > 0 && list.items[0][0] == '{' },
		func(list jsonList) bool { return len(list.items) > 0 },
	} {
		if slices.ContainsFunc(lists, isBetter) {
			lists = slices.DeleteFunc(lists, func(list jsonList) bool { return !isBetter(list) })
		}
	}
	switch {
	case len(lists) == 0:
		return nil, false, nil
	case len(lists) == 1 || len(lists[0].items) == 0:
		return lists[0].items, true, nil
	}
	var paths []string
	for _, list := range lists {
		paths = append(paths, list.path)
	}
	return nil, false, badFile("Take one at a time, as in: jq "+text.ShellWord(paths[0])+" FILE | flow ingest --from -",
		"it holds %d lists of tickets, and flow cannot tell which is meant: %s", len(paths), text.Shorten(strings.Join(paths, ", "), 400))
}

// listsIn returns the lists that an object holds. An object with a title is a ticket, unless it has issues, tickets or cards.
func listsIn(object json.RawMessage, path string, depth int) []jsonList {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(object, &members) // anything else has no members
	written := slices.Sorted(maps.Keys(members))
	var folded []string
	for _, name := range written {
		folded = append(folded, foldName(name))
	}
	names, isWrapper := listNames, !keyNames.among(folded)
	if titleNames.among(folded) {
		names, isWrapper = sureListNames, false
	}
	var lists []jsonList
	for i, name := range written {
		value, isNamed := members[name], slices.Contains(names, folded[i])
		switch {
		case !isNamed && !isWrapper:
		case value[0] == '{' && depth < deepestList:
			lists = append(lists, listsIn(value, path+pathStep(name), depth+1)...)
		case value[0] == '[':
			if items := itemsOf(value); isNamed || len(items) > 0 && hasOwnTitle(items[0]) {
				lists = append(lists, jsonList{path: path + pathStep(name), items: items, isNamed: isNamed})
			}
		}
	}
	return lists
}

// hasOwnTitle tells a ticket from a label or a person, which have only a name.
func hasOwnTitle(item json.RawMessage) bool {
	members := membersOf(item)
	delete(members, "name")
	return titleNames.among(slices.Collect(maps.Keys(members)))
}

func pathStep(name string) string {
	if consistsOf(name, asciiLetters) {
		return "." + name
	}
	return "." + strconv.Quote(name)
}

// itemsOf returns nil for a value that is no array.
func itemsOf(value json.RawMessage) []json.RawMessage {
	var items []json.RawMessage
	_ = json.Unmarshal(value, &items) // anything else has no items
	return items
}
