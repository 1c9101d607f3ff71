package tracker

import (
	"cmp"
	"encoding/json"
	"slices"
)

// addState adds a member that tells whether the ticket is closed. Jira and Linear give a status with its category.
func (r *fileRow) addState(name string, value json.RawMessage) {
	members := membersOf(value)
	r.add(name, jsonText(value))
	r.add(name, jsonText(members["type"]))
	r.add(name, jsonText(membersOf(members["statuscategory"])["key"]))
}

// addLinks adds the tickets that a member names: as keys, or as objects that may say what kind of link each is.
func (r *fileRow) addLinks(name string, value json.RawMessage) {
	if nodes := membersOf(value)["nodes"]; nodes != nil {
		value = nodes
	}
	items := []json.RawMessage{value}
	if value[0] == '[' {
		items = itemsOf(value)
	}
	if name == "issuelinks" || name == "relations" {
		r.add(afterNames[0], "") // even an empty list says what the ticket waits for
	}
	for _, item := range items {
		link := membersOf(item)
		kind := foldName(cmp.Or(jsonText(link["dependencytype"]), jsonText(link["type"])))
		switch {
		case link == nil:
			r.add(name, jsonText(item))
		case link["inwardissue"] != nil: // Jira
			r.addLink(jsonText(membersOf(link["type"])["inward"]), membersOf(link["inwardissue"]))
		case link["outwardissue"] != nil:
			r.addLink(jsonText(membersOf(link["type"])["outward"]), membersOf(link["outwardissue"]))
		case link["relatedissue"] != nil: // Linear
			r.addLink(kind, membersOf(link["relatedissue"]))
		case kind == "" || kind == "blocks" || slices.Contains(afterNames, kind): // Beads also lists parents here
			r.addLink(name, link)
		}
	}
}

func (r *fileRow) addLink(kind string, other jsonMembers) {
	for _, name := range slices.Concat(synonyms{"dependsonid"}, keyNames) {
		if key := jsonText(other[name]); key != "" {
			r.add(foldName(kind), key)
			return
		}
	}
}

func isLinkName(name string) bool {
	return slices.Contains(afterNames, name) || slices.Contains(beforeNames, name) || name == "issuelinks" || name == "relations"
}

// jsonText returns the first text that a value stands for, or "". The value may be missing.
func jsonText(value json.RawMessage) string {
	if len(value) == 0 {
		return ""
	}
	texts, _ := jsonTexts(value, 0)
	return cmp.Or(texts...)
}

// addBoardLists gives each card of a Trello board the name of its list as its status, and closes those of an archived list.
func addBoardLists(cards []fileRow, board jsonMembers) {
	lists := map[string]jsonMembers{}
	for _, item := range itemsOf(board["lists"]) {
		list := membersOf(item)
		lists[jsonText(list["id"])] = list
	}
	for i := range cards {
		if list, found := lists[cards[i].first(synonyms{"idlist"})]; found {
			cards[i].add("list", jsonText(list["name"]))
			cards[i].add("archived", jsonText(list["closed"]))
		}
	}
}
