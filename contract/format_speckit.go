package contract

import (
	"regexp"
	"strings"
	"sync"
)

const specKitForm = "`- **FR-001**: text`"

var (
	// The groups are the opening marks, the id after "FR-" and the rest.
	specKitEntry = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\[[ x]\]\s+)?(\*\*|__|)FR[-‑–]((?:[a-z]+-?)?\d[a-z\d]{0,8}(?:[.-]\d+[a-z]?|-[a-z]\b)*)(.*)`)
	})
	// As in "FR-001, FR-002" and "FR-001's", which speak of requirements.
	specKitMention = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\s*(?:[,/&+…–-]|\.\.+|and|to|through)\s*FR-|['’]s\b)`)
	})
	// As in "**FR-001 gets simpler**", where the id is the subject of a sentence.
	specKitRemark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^:]{0,6}FR[^\s:]+ +\p{Ll}`) })
)

func specKitFormat() format {
	return format{name: "Spec Kit", form: specKitForm, read: readSpecKit, scenariosOptional: true}
}

func readSpecKit(doc *document) reading {
	var occurrences []occurrence
	rows, places := tableRows(doc.lines), doc.places()
	for i, l := range doc.lines {
		if row, inTable := rows[l.number]; inTable {
			if requirement, ok := parseSpecKitRow(row, l.number); ok {
				occurrences = append(occurrences, row.occurrence(requirement, places[l.number]))
			}
		} else if requirement, ok := parseSpecKitEntry(l); ok {
			requirement.Title = withWrappedLines(requirement, doc.lines[i+1:], rows)
			occurrences = append(occurrences, specKitOccurrence(requirement, l, places[l.number]))
		}
	}
	var found reading
	found.define(occurrences)
	found.passOverTheRest(doc)
	return found
}

// withWrappedLines returns an entry's text with that of the lines right below it.
func withWrappedLines(entry Requirement, below []line, rows map[int]tableRow) string {
	parts := []string{entry.Title}
	for i, l := range below {
		_, inTable := rows[l.number]
		_, isEntry := parseSpecKitEntry(l)
		if inTable || isEntry || l.number != entry.Line+i+1 || l.role != roleItemRest && l.role != roleProse {
			break
		}
		parts = append(parts, l.text)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func specKitOccurrence(requirement Requirement, l line, at place) occurrence {
	found := occurrence{Requirement: requirement, place: at, firmness: loose, shape: "item"}
	switch {
	case specKitRemark().MatchString(l.text):
		found.firmness = remark
	case l.role == roleHeading:
		found.firmness, found.shape = firm, "heading"
	case isBold(checkBox().ReplaceAllString(l.text, "")):
		found.firmness = firm
	}
	return found
}

func parseSpecKitRow(row tableRow, number int) (Requirement, bool) {
	for _, entry := range row.entries() {
		if requirement, ok := parseSpecKitEntry(line{number: number, role: roleItem, text: entry}); ok {
			return requirement, true
		}
		if tableEntry().MatchString(entry) { // the row is about another id, such as a test's
			break
		}
	}
	return Requirement{}, false
}

// isTemplateShape tells a definition from a looser line, which may only repeat its id.
func isTemplateShape(l line) bool {
	return l.role == roleItem && isBold(checkBox().ReplaceAllString(l.text, ""))
}

func isBold(words string) bool {
	return strings.HasPrefix(words, "**") || strings.HasPrefix(words, "__")
}

func parseSpecKitEntry(l line) (Requirement, bool) {
	if l.role != roleItem && l.role != roleHeading && l.role != roleProse {
		return Requirement{}, false
	}
	match := specKitEntry().FindStringSubmatch(l.text)
	if match == nil || specKitMention().MatchString(match[3]) || len(match[2]) > maxIDLength-len("FR-") {
		return Requirement{}, false
	}
	bold, rest := match[1], match[3]
	if bold != "" {
		rest = strings.Replace(rest, bold, "", 1)
	}
	rest = strings.TrimSpace(rest)
	labelled := strings.IndexAny(rest, ":：") == 0
	if !labelled && l.role != roleHeading && !isTemplateShape(l) {
		return Requirement{}, false
	}
	return Requirement{ID: RequirementID("FR-" + match[2]), Title: strings.TrimLeft(rest, separators+" \t"), Line: l.number}, true
}
