package tracker

import (
	"slices"
	"strings"
	"unicode"
)

// synonyms are the folded names of the columns or members that hold one part of a ticket, the best first.
type synonyms []string

var (
	titleNames    = synonyms{"title", "summary", "subject", "issuetitle", "tasktitle", "taskname", "cardname", "name", "zusammenfassung", "titel", "titre", "résumé", "título", "resumen"}
	keyNames      = synonyms{"issuekey", "key", "ticketkey", "identifier", "number", "issuenumber", "ticketnumber", "id", "ticketid", "taskid", "issueid", "cardid", "vorgangsschlüssel", "schlüssel"}
	bodyNames     = synonyms{"description", "body", "details", "desc", "text", "content", "notes", "carddescription", "beschreibung", "descripción"}
	criteriaNames = synonyms{"acceptancecriteria", "customfieldacceptancecriteria"}
	labelNames    = synonyms{"labels", "label", "tags", "tag", "stichwörter"}
	priorityNames = synonyms{"prioritylabel", "priority", "prio", "priorität", "priorité", "prioridad"}
	urlNames      = synonyms{"htmlurl", "url", "issueurl", "weburl", "link"}

	ticketParts = []synonyms{titleNames, keyNames, bodyNames, criteriaNames, labelNames, priorityNames, urlNames}
)

// foldName drops the case, spaces and punctuation of a name.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (s synonyms) among(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(s, name) })
}

func isTicketPart(name string) bool {
	return slices.ContainsFunc(ticketParts, func(part synonyms) bool { return slices.Contains(part, name) })
}

// fileRow is a would-be ticket in any format: a row, an object or a document.
type fileRow struct {
	where   string
	fault   string              // why it cannot be a ticket, if the format already shows that
	values  map[string][]string // by folded name; a blank value leaves only its name
	written map[string]string   // each folded name as the file spells it
	fromGH  bool                // its number is a GitHub issue's

	fileName  string // in a folder of tickets
	isShelved bool   // it is in a folder of closed tickets, so a fault in it does not matter
}

func (r *fileRow) add(name, value string) {
	if r.values == nil {
		r.values = map[string][]string{}
	}
	values := r.values[name]
	if value = trimBlank(withLF(value)); value != "" {
		values = append(values, value)
	}
	r.values[name] = values
}

// spell notes how the file writes the name of a field.
func (r *fileRow) spell(name, written string) {
	if r.written == nil {
		r.written = map[string]string{}
	}
	r.written[name] = written
}

// addJoined is add for a value that may be a list of labels in one string.
func (r *fileRow) addJoined(name, value string) {
	if !slices.Contains(labelNames, name) {
		r.add(name, value)
		return
	}
	for label := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(",;\n", r) }) {
		r.add(name, label)
	}
}

// trimBlank also drops the byte order mark that joining two files leaves inside.
func trimBlank(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' })
}

func (r *fileRow) has(name string) bool {
	_, found := r.values[name]
	return found
}

// all returns the values under the best name that the row has.
func (r *fileRow) all(names synonyms) []string {
	if i := slices.IndexFunc(names, r.has); i >= 0 {
		return r.values[names[i]]
	}
	return nil
}

// every returns the values under all the names.
func (r *fileRow) every(names synonyms) []string {
	var values []string
	for _, name := range names {
		values = append(values, r.values[name]...)
	}
	return values
}

func (r *fileRow) first(names synonyms) string {
	if values := r.all(names); len(values) > 0 {
		return values[0]
	}
	return ""
}

// ticket returns the row's ticket, or why there is none.
func (r *fileRow) ticket(titles titleCount) (_ Ticket, why string) {
	ticket := Ticket{
		Title:    strings.Join(strings.Fields(r.first(titleNames)), " "),
		Body:     r.text(),
		URL:      r.first(urlNames),
		Labels:   slices.Compact(slices.Sorted(slices.Values(r.all(labelNames)))),
		Priority: r.first(priorityNames),
		Where:    r.where,
		Closed:   r.isClosed(),
	}
	switch {
	case r.fault != "":
		return Ticket{}, r.fault
	case ticket.Title == "":
		return Ticket{}, "it has no title"
	}
	if ticket.Source, ticket.Keys = r.identity(); ticket.Source == "" {
		ticket.Source = titles.next(ticket.Title)
	}
	return ticket, ""
}
