package contract

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const tableForm = "a row `| REQ-1 | text |` below the heading `Requirements`"

var tableEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([A-Z]{1,8}(?:[-_][A-Z]{1,12}){0,2}[-_]?\d{1,6}(?:\.\d{1,4}){0,3}[a-z]?): (.+)`)
})

// tableFormat is a table of requirements with ids of the writer's own, such as REQ-1.
func tableFormat() format {
	return format{name: "table", form: tableForm, read: readTables, scenariosOptional: true, isPlain: true}
}

// readTables reads only tables whose heading or header says "requirement", since risks and tests have such ids too.
func readTables(doc *document) reading {
	var occurrences []occurrence
	rows, places := tableRows(doc.lines), doc.places()
	for _, l := range doc.lines {
		row, at := rows[l.number], places[l.number]
		if !isRequirementsHeading(at.heading) && !slices.ContainsFunc(row.header, statementColumns()[0].MatchString) {
			continue
		}
		for _, entry := range row.entries() {
			if match := tableEntry().FindStringSubmatch(entry); match != nil {
				requirement := Requirement{ID: RequirementID(match[1]), Title: match[2], Line: l.number}
				occurrences = append(occurrences, row.occurrence(requirement, at))
				break
			}
		}
	}
	var found reading
	found.define(occurrences)
	found.passOverTheRest(doc)
	return found
}

func (r tableRow) occurrence(requirement Requirement, at place) occurrence {
	return occurrence{Requirement: requirement, place: at, firmness: firm, shape: strings.Join(r.header, "|"), table: r.table}
}
