package hygiene

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"flow/hygiene/internal/comments"
	"flow/hygiene/internal/model"
)

func todoRule() rule {
	return rule{
		name:        "todo",
		description: "A comment has a new TODO or FIXME.",
		severity:    Error,
		check:       checkTodos,
	}
}

func checkTodos(c *change) []violation {
	added, removed := c.changedRemarks([]string{"todo", "fixme", "to-do", "to do:"}, findTodos)
	var olds []gist
	for _, note := range removed {
		olds = append(olds, gistOf(note))
	}
	var violations []violation
	for _, note := range added {
		// Notes mostly keep their order, so a bounded look ahead keeps this linear.
		const lookAhead = 256
		if at := slices.IndexFunc(olds[:min(len(olds), lookAhead)], gistOf(note).rewords); at >= 0 {
			olds = slices.Delete(olds, at, at+1)
			continue
		}
		violations = append(violations, violation{
			at:      note.at,
			after:   note.at,
			message: "a new comment marks work as unfinished",
			remedy:  "Do the work, or record it as a task of its own and take the note out.",
			content: []string{note.text},
		})
	}
	return violations
}

// findTodos gives each note the comment lines that continue it as its context.
func findTodos(version *Version) []remark {
	const longestNote = 8 // lines
	var notes []remark
	next := 0 // the line that would continue the last note
	isHeading := todoHeadings(version)
	for _, comment := range version.comments() {
		if text, found := todoIn(comment.Text); found && !isHeading(comment) {
			notes = append(notes, remark{at: model.Position{Path: version.Path, Line: comment.Line}, text: text})
			next = comment.Line + 1
		} else if comment.Line == next && comment.Text != "" && next-notes[len(notes)-1].at.Line < longestNote {
			notes[len(notes)-1].context += " " + comment.Text
			next++
		}
	}
	return notes
}

// todoHeadings returns a test for the lone word "Todo" as a heading: it stands over code that has the word inside
// a longer name, in a file that has other headings of one word.
func todoHeadings(version *Version) func(comments.Comment) bool {
	is := todoSyntax()
	lines := sync.OnceValue(func() []string { return strings.Split(version.text(), "\n") })
	hasOthers := sync.OnceValue(func() bool {
		return slices.ContainsFunc(version.comments(), func(other comments.Comment) bool {
			return is.heading.MatchString(other.Text) && !is.marker.MatchString(other.Text)
		})
	})
	return func(comment comments.Comment) bool {
		return comment.Text == "Todo" && comment.Line < len(lines()) && is.partOfName.MatchString(lines()[comment.Line]) && hasOthers()
	}
}

// todoPatterns are matched against the text on either side of a marker.
type todoPatterns struct {
	marker, inName, isName, labelled, clause, mentioned, noun, order *regexp.Regexp
	// These are matched against a whole comment, and a whole line.
	heading, partOfName *regexp.Regexp
}

var todoSyntax = sync.OnceValue(func() todoPatterns {
	return todoPatterns{
		marker:     regexp.MustCompile(`(?i)\b(?:todo|fixme|to[- ]do)\b|\bTODOs:`),
		heading:    regexp.MustCompile(`^[A-Z][a-z]+$`),
		partOfName: regexp.MustCompile(`\w(?:todo|Todo)|(?:todo|Todo)\w`),
		inName:     regexp.MustCompile("(?:[\\w)][./-]|::|->|\\w,|\\s[./]|[\"'`$={])$"),
		isName:     regexp.MustCompile("^(?:\\(\\)(?:$|[^:])|!\\(|[.-][a-z]|['\"`]|/[a-z{:]|\\s*:?=|(?:\\s*(?:,|/|\\||->|→|or|and)\\s*[A-Z_]{4,}\\b)+(?:$|[^:]))"),
		labelled:   regexp.MustCompile(`^(?:\s?[(\[][^)\]]+[)\]]\s*:|\([^)]+\)|\s*:|\s+[-–—]+\s|!)`),
		clause:     regexp.MustCompile(`(?:^|[^\pL\pN\s])\s*$`),
		mentioned:  regexp.MustCompile(`(?i)\b(?:an?|another|see|also|the|each|every|any|no|all|of|for|from|to|in|as|is|or|and|new|old|its|their|per|with|status|state|contains?|@param)\s+$`),
		noun:       regexp.MustCompile(`(?i)^\s+(?:(?:list|item|app|comment|marker|note|column|state|status|rule)s?|entry|entries|is an?|is the status|are)\b(?:\s+(all|every)\b)?`),
		order: regexp.MustCompile(`(?i)^(?:\s*$|\s+(?:add|fix|handle|implement|remove|replace|refactor|rewrite|make|use|support|check|validate|` +
			`clean|move|finish|write|test|drop|figure|avoid|revisit|investigate|we|this|later)\b)`),
	}
})

// todoIn returns a comment from its marker on, if it has one that marks work to do.
func todoIn(comment string) (note string, found bool) {
	const mostMarkers = 16
	for _, at := range todoSyntax().marker.FindAllStringIndex(comment, mostMarkers) {
		if marksWork(comment[:at[0]], comment[at[0]:at[1]], comment[at[1]:]) {
			return comment[at[0]:], true
		}
	}
	return "", false
}

func marksWork(before, marker, after string) bool {
	is := todoSyntax()
	starts, labelled := is.clause.MatchString(before), is.labelled.MatchString(after)
	switch {
	case strings.EqualFold(after[:min(len(after), 6)], "/fixme"):
		return before == ""
	case is.inName.MatchString(before) || is.isName.MatchString(after):
		return false
	case strings.HasSuffix(before, "@") || strings.HasSuffix(before, `\`):
		return true
	case strings.ContainsAny(marker, "- "):
		return before == "" && labelled
	case marker == "TODO" || strings.EqualFold(marker, "fixme") || marker == "TODOs:":
		noun := is.noun.FindStringSubmatch(after)
		return labelled || !is.mentioned.MatchString(before) && (noun == nil || noun[1] != "")
	default:
		// In lower case it is also an ordinary word, and a name in commented-out code.
		starts = starts && !strings.HasSuffix(before, "(") && !strings.HasSuffix(before, ", ")
		return starts && labelled || before == "" && is.order.MatchString(after)
	}
}

// gist is the stems of a note's words: those of its first line, and those of all its lines.
type gist struct{ first, whole []string }

func gistOf(note remark) gist { return gist{stems(note.text), stems(note.text + note.context)} }

func stems(text string) []string {
	const stemLength = 5
	fillers := strings.Fields("todo fixme a an the to of for in on and or is be it this that we should")
	var found []string
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !slices.Contains(fillers, word) {
			found = append(found, strings.TrimSuffix(word[:min(len(word), stemLength)], "s"))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (g gist) rewords(old gist) bool {
	return alike(g.whole, old.whole) || len(g.first) > 0 && alike(g.first, old.first)
}

// alike reports whether most words are shared, or one side only adds detail to the other.
func alike(a, b []string) bool {
	const leastShare = 0.6
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return float64(2*shared) >= leastShare*float64(len(a)+len(b)) || shared >= 2 && shared == min(len(a), len(b))
}
