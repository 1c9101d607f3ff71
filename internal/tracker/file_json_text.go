package tracker

import (
	"encoding/json"
	"maps"
	"slices"
)

// deepestText is how far into a member its text is looked for: a list of subtasks, each with a list of steps.
const deepestText = 4

// furtherTexts returns the strings of a member that is none of a ticket's known parts.
// It looks into an object only if the member's name says that it is text, as that of subtasks does.
func furtherTexts(name string, value json.RawMessage, depth int) (texts []string) {
	if depth > deepestText {
		return nil
	}
	switch value[0] {
	case '"':
		texts, _ = jsonTexts(value, 0)
	case '[':
		for _, item := range itemsOf(value) {
			texts = append(texts, furtherTexts(name, item, depth+1)...)
		}
	case '{':
		members := membersOf(value)
		if string(members["type"]) == `"doc"` {
			texts, _ = jsonTexts(value, 0)
		} else if isTextName(name) {
			texts = textsOfObject(members, depth)
		}
	}
	return texts
}

// textsOfObject returns an object's title, and then its text.
func textsOfObject(members jsonMembers, depth int) []string {
	var titles, rest []string
	for _, name := range slices.Sorted(maps.Keys(members)) {
		for _, text := range furtherTexts(name, members[name], depth+1) {
			if slices.Contains(titleNames, name) {
				titles = append(titles, text)
			} else if isText(name, text) {
				rest = append(rest, text)
			}
		}
	}
	return append(titles, rest...)
}

// writtenNames returns the names of an object's members as the file spells them.
func writtenNames(object json.RawMessage) []string {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(object, &members) // anything else has no members
	return slices.Sorted(maps.Keys(members))
}
