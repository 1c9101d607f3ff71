package contract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"flow/internal/text"
)

// The groups are the kind of an id, its dash and its number.
var namedID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\pL\d-])(FR|REQ|AC|R)([-‑–_]?)((?:[A-Z]+-)?\d+[a-z]?)\b`)
})

// shortfall warns if the spec holds far more than was read: ids that it names, or acceptance criteria.
// The other warnings go by the shape of a line, so this is what remains for a shape that nobody foresaw.
func shortfall(doc *document, best reading, all []reading) []Problem {
	const fewest = 3
	count := len(best.requirements)
	if count == 0 {
		return nil
	}
	if unread := unreadIDs(doc, best); len(unread) >= max(count, fewest) {
		return []Problem{{Message: fmt.Sprintf("flow reads %s, and the spec names %d more ids, such as %s; write each that needs a check as %s",
			text.Count(count, "requirement"), len(unread), text.List(unread[:fewest]), best.format.form)}}
	}
	criteria := all[slices.IndexFunc(all, func(r reading) bool { return r.format.name == StoryFormat })].requirements
	isOutnumbered := best.format.scenariosOptional && len(criteria) >= max(2*count, fewest)
	if best.format.name != StoryFormat && len(criteria) > 0 && (best.format.isPlain || isOutnumbered) {
		return []Problem{problemAt(criteria[0].Line, "flow reads %s, and not the acceptance criteria that start here; write each that needs a check as %s",
			text.Count(count, "requirement"), best.format.form)}
	}
	return nil
}

// unreadIDs returns the ids that a document names outside its examples, and that no requirement has.
func unreadIDs(doc *document, found reading) []string {
	key := func(match []string) string { return match[1] + strings.TrimLeft(match[3], "0") }
	seen := map[string]bool{}
	for _, requirement := range found.requirements {
		if match := namedID().FindStringSubmatch(string(requirement.ID)); match != nil {
			seen[key(match)] = true
		}
	}
	var unread []string
	for _, l := range doc.lines {
		if l.role == roleExample {
			continue
		}
		for _, match := range namedID().FindAllStringSubmatch(l.text, -1) {
			// Criteria are the detail of a requirement, where there are both.
			isDetail := match[1] == "AC" && !found.format.scenariosOptional
			if !seen[key(match)] && !isDetail {
				seen[key(match)] = true
				unread = append(unread, match[1]+match[2]+match[3])
			}
		}
	}
	return unread
}
