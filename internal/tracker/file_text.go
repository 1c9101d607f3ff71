package tracker

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// These are matched against any part of a field's folded name.
var (
	// textWords name a field that holds some of a ticket's text.
	textWords = []string{
		"description", "detail", "design", "note", "strategy", "criteria", "steps", "reproduc", "expected", "actualresult",
		"actualbehavio", "context", "background", "requirement", "implementation", "testplan", "subtask", "checklist",
		"definitionofdone", "userstory", "instruction", "environment", "remark", "beschreibung", "notiz", "bemerkung",
	}
	// asideWords name a field that is about something else than the request, however it reads.
	asideWords = []string{"comment", "kommentar", "attachment", "logwork", "worklog", "project", "parent", "sprint", "html"}
)

func mentions(name string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

func isTextName(name string) bool {
	return slices.Contains(bodyNames, name) || mentions(name, textWords) && !mentions(name, asideWords)
}

// isText reports whether a field's value belongs in the ticket's text, by the field's folded name or by how it reads.
// Dates, states and people stay out, or each export would change every ticket.
func isText(name, value string) bool {
	if isTextName(name) {
		return strings.ContainsFunc(value, unicode.IsLetter)
	}
	hasOwnPlace := isTicketPart(name) && !slices.Contains(titleNames, name)
	return !hasOwnPlace && readsAsProse(value) && !mentions(name, asideWords)
}

// readsAsProse reports whether a value has five words, or ends as a sentence does.
func readsAsProse(value string) bool {
	words := 0
	for word := range strings.FieldsSeq(value) {
		if strings.IndexFunc(word, unicode.IsLetter) == 0 {
			words++
		}
	}
	return words >= 5 || words >= 2 && strings.TrimRight(value, ".!?") != value || strings.Contains(value, "。")
}

// text returns the row's description, and then each further field of text under a heading.
func (r *fileRow) text() string {
	parts := slices.Clone(r.all(bodyNames))
	criteria := r.all(criteriaNames)
	if len(criteria) > 1 { // a list of strings
		parts = append(parts, "## Acceptance criteria", "- "+strings.Join(criteria, "\n- "))
	} else if len(criteria) == 1 {
		parts = append(parts, "## Acceptance criteria", criteria[0])
	}
	title := r.first(titleNames)
	for _, name := range slices.Sorted(maps.Keys(r.written)) {
		further := slices.DeleteFunc(slices.Clone(r.values[name]), func(value string) bool {
			return value == title || !isText(name, value) || slices.Contains(parts, value) || slices.Contains(criteria, value)
		})
		if len(further) > 0 {
			parts = append(parts, "## "+heading(r.written[name]))
			parts = append(parts, further...)
		}
	}
	return strings.Join(parts, "\n\n")
}

// heading turns a field's name into words, so that testStrategy and TEST_STRATEGY are both "Test strategy".
func heading(written string) string {
	var spaced []rune
	var last rune
	for _, r := range written {
		if unicode.IsLower(last) && unicode.IsUpper(r) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, unicode.ToLower(r))
		last = r
	}
	words := strings.FieldsFunc(string(spaced), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "More"
	}
	letters := []rune(strings.Join(words, " "))
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}
