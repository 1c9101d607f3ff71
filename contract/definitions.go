package contract

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// asideHeading heads a section that speaks of requirements which are defined elsewhere.
	asideHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)traceab|change ?log|\b(?:(?:change|revision|version|document) history|revisions|coverage|mapping|` +
			`notes|clarifications|references|open questions|qa results|agent record|(?:developer|code|qa) review)\b|^\PL*(?:history|review|changes)\PL*$`)
	})
	modalVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(?:must|shall|should)\b`) })
)

// place is where in a document's outline a line stands.
type place struct {
	section int    // the line of the heading of level 1 or 2 above it
	heading string // the nearest one
	aside   bool   // below a heading such as "Traceability" or "Change log"
}

// places returns the place of each line, by its number.
func (d *document) places() map[int]place {
	places := make(map[int]place, len(d.lines))
	var here place
	asideLevel := 0
	for _, l := range d.lines {
		if l.role == roleHeading {
			here.heading = l.text
			if l.level <= 2 {
				here.section = l.number
			}
			if l.level <= asideLevel {
				here.aside = false
			}
		}
		places[l.number] = here
		if l.role == roleHeading && !l.title && !here.aside && asideHeading().MatchString(l.text) {
			here.aside, asideLevel = true, l.level
		}
	}
	return places
}

// firmness is how much the form of a line says that it defines its id.
type firmness int

const (
	remark firmness = iota // "**FR-2 gets simpler** now"
	loose                  // "FR-2: text", without bold type
	firm                   // a bold id, a heading or a row
)

// occurrence is a line that starts with an id, and so either defines or mentions a requirement.
type occurrence struct {
	Requirement
	place
	firmness firmness
	shape    string // the same for lines that are written alike: a table's header, or a kind of line
	table    int    // the line on which its table starts, or 0
}

func (o occurrence) outranks(earlier occurrence) bool {
	if o.aside != earlier.aside {
		return earlier.aside
	}
	return o.firmness > earlier.firmness
}

// define takes one definition of each id, the first of the firmest, and passes over its mentions.
// A second line of the same shape in the same section is taken too, so that the spec is refused for it.
func (r *reading) define(occurrences []occurrence) {
	best := map[string]occurrence{}
	for _, o := range occurrences {
		if earlier, seen := best[o.ID.folded()]; !seen || o.outranks(earlier) {
			best[o.ID.folded()] = o
		}
	}
	cites := citationTest(occurrences, best)
	for _, o := range occurrences {
		definition := best[o.ID.folded()]
		isNear := o.section == definition.section
		switch {
		case o.Line == definition.Line:
			if !cites(o) {
				r.requirements = append(r.requirements, o.Requirement)
			}
		case o.shape != definition.shape || o.firmness != definition.firmness || o.aside && !isNear:
		case isNear && o.aside == definition.aside || isRequirementsHeading(o.heading) && !o.aside:
			r.requirements = append(r.requirements, o.Requirement)
		default:
			r.warnings = append(r.warnings, problemAt(o.Line,
				"%s is defined on line %d, so this is read as a mention of it; give it a number of its own if it needs a check", o.ID, definition.Line))
		}
	}
}

// citationTest returns a test for an id that only stands among mentions, such as that of another spec in a table of tests.
func citationTest(occurrences []occurrence, best map[string]occurrence) func(occurrence) bool {
	surplus := map[int]int{}   // by table, how many more of its rows define than mention
	defining := map[int]bool{} // the sections that hold a definition
	for _, o := range occurrences {
		if best[o.ID.folded()].table == o.table {
			surplus[o.table]++
		} else {
			surplus[o.table]--
		}
		if !o.aside {
			defining[o.section] = true
		}
	}
	return func(o occurrence) bool {
		isAmongMentions := o.table > 0 && surplus[o.table] <= 0 || o.aside && len(defining) > 0 && !defining[o.section]
		return isAmongMentions && !modalVerb().MatchString(o.Title)
	}
}

func isRequirementsHeading(heading string) bool {
	return strings.HasSuffix(strings.ToLower(strings.TrimRight(heading, ":*_ ")), "requirements")
}

// passOverTheRest notes every line that is no requirement's first.
func (r *reading) passOverTheRest(doc *document) {
	taken := map[int]bool{}
	for _, requirement := range r.requirements {
		taken[requirement.Line] = true
	}
	r.passedOver = slices.DeleteFunc(slices.Clone(doc.lines), func(l line) bool { return taken[l.number] })
}
