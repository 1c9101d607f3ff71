package contract

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// StoryFormat is the name of the format of a story or a ticket with a list of acceptance criteria.
const StoryFormat = "story"

const storyForm = "an item of a list below `Acceptance criteria`"

var (
	criteriaCaption = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[^\pL|]*(?:acceptance[ _-]?criteri(?:a|on)|(?:akzeptanz|abnahme)kriterien|` +
			`critères d['’]acceptation|criterios de aceptación|critérios de aceit(?:ação|e)|критерии при[её]мки|验收标准|受け?入れ?(?:基準|条件))` +
			`\s*(?:\(.*\))?(?:\PL*$|[*_ ]*[:：])|^\W*acs?[\s:*_]*$`)
	})
	// otherCaption announces a list that holds no criteria.
	otherCaption = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\PL*(?:(?:\pL+ )?(?:notes?|tasks|subtasks|questions|links)|out[ -]of[ -]scope|not in scope|non-goals|` +
			`definition of done|dependencies|prerequisites|references|attachments|steps to reproduce|test changes|feature|background|examples)\s*(?:[:(/].*)?$`)
	})
)

func storyFormat() format {
	return format{name: StoryFormat, form: storyForm, read: readStory, scenariosOptional: true, isPlain: true}
}

func readStory(doc *document) reading {
	var found reading
	if slices.ContainsFunc(doc.lines, isSpecKitHeader) {
		return found
	}
	lines, places := storyLines(doc), doc.places()
	taken := takenCriteria{}
	for at := 0; at < len(lines); at++ {
		caption := lines[at]
		isRepeat := places[caption.number].aside && len(found.requirements) > 0
		if caption.fenced || isRepeat || !criteriaCaption().MatchString(caption.words) {
			continue
		}
		section := found.criteriaSection(caption, lines[at+1:])
		criteria := criteriaIn(slices.DeleteFunc(slices.Clone(section), func(s storyLine) bool { return s.fenced }))
		if len(criteria) == 0 { // Given/When/Then often stands in a code fence
			criteria = criteriaIn(section)
		}
		found.requirements = append(found.requirements, taken.requirementsOf(criteria)...)
		at += len(section)
	}
	found.passOverTheRest(doc)
	return found
}

// isSpecKitHeader reports whether a line marks its document as one of Spec Kit's. That is no story:
// its requirements are its FR entries, and criteria beside them only say when the feature may ship.
func isSpecKitHeader(l line) bool {
	return l.role == roleProse && strings.HasPrefix(strings.ToLower(l.text), "**feature branch**")
}

// storyLines returns the lines that hold words, without comments. A table's body is read as a list.
func storyLines(doc *document) []storyLine {
	var lines []storyLine
	rows := tableRows(doc.lines)
	for _, l := range doc.lines {
		if row, inTable := rows[l.number]; inTable {
			if row.table == l.number || tableRule().MatchString(l.text) {
				continue
			}
			l.typed = "- " + strings.Join(row.cells, ": ")
		}
		s := readStoryLine(l)
		s.followed = len(lines) > 0 && lines[len(lines)-1].number == l.number-1
		if (s.words != "" || s.label != "") && (l.role != roleExample && l.role != roleSwallowed || l.fenced) {
			lines = append(lines, s)
		}
	}
	return lines
}

// criteriaSection returns those of the lines below a caption that belong to it.
func (r *reading) criteriaSection(caption storyLine, below []storyLine) []storyLine {
	isJira := numbersAsJira(caption, below)
	var section []storyLine
	hasCriteria, hasGroups := false, false
	for i, s := range below {
		if isJira {
			s = s.asJiraItem()
		}
		isPlain := s.label == "" && s.step() == "" && !scenarioHeading().MatchString(s.words)
		isParagraph := !s.isItem && !s.followed && s.role == roleProse
		switch {
		case s.fenced:
		case s.heading > 0 && (s.heading <= caption.heading || caption.heading == 0 && isPlain):
			return section
		case caption.isItem && s.isItem && s.depth <= caption.depth:
			return section
		case caption.heading == 0 && isPlain && (s.isCaption() || isParagraph):
			// Nothing says where a list below a mere line ends, except that the next such line comes.
			isOther := otherCaption().MatchString(s.words) || criteriaCaption().MatchString(s.words)
			if isOther || hasCriteria && !hasGroups {
				if !isOther && i+1 < len(below) && below[i+1].isItem {
					r.warnings = append(r.warnings, problemAt(s.number,
						"the list below %s is not read as acceptance criteria; move its items up if they need a check", quote(s.words)))
				}
				return section
			}
			hasGroups = hasGroups || s.isBold
		case s.isItem || !isPlain:
			hasCriteria = true
		}
		section = append(section, s)
	}
	return section
}

// numbersAsJira reports whether "# words" below a caption is an item, and no heading.
func numbersAsJira(caption storyLine, below []storyLine) bool {
	if jiraHeading().MatchString(caption.text) {
		return true
	}
	if len(below) == 0 || !strings.HasPrefix(strings.TrimSpace(below[0].typed), "# ") {
		return false
	}
	return caption.role != roleHeading || len(below) == 1 || below[1].followed && strings.HasPrefix(strings.TrimSpace(below[1].typed), "#")
}
