package contract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	laterStep = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(?:when|then)\b`) })
	boldStep  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\*+(given|when|then|and|but)\*+`) })
	// noCriterion matches a placeholder, and an item that is struck out.
	noCriterion = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\PL*(?:tbd|todo|none|n/a)?\PL*|~~.*~~)$`)
	})
)

// criterion is one acceptance criterion while it is read.
type criterion struct {
	first     storyLine
	group     string // the caption above it
	statement []string
	details   []string
	isTitled  bool // its first line is a title, and all that follows is its detail
}

// criteriaIn groups the lines of a section into criteria.
func criteriaIn(section []storyLine) []*criterion {
	var criteria []*criterion
	var current *criterion
	group := ""
	isSkipping := false // below a caption such as "Out of scope"
	for i, s := range section {
		headsSteps := s.isCaption() && s.step() == "" && i+1 < len(section) && section[i+1].step() == "given"
		isNamed := s.label != "" || scenarioHeading().MatchString(s.words)
		isTitle := !s.isItem && (isNamed || headsSteps)
		switch {
		case current != nil && current.takes(s, isNamed):
			current.add(s)
		case s.isCaption() && otherCaption().MatchString(s.words):
			current, isSkipping = nil, true
		case isTitle, !isSkipping && (s.isItem || s.step() == "given" || s.step() == "when"):
			current, isSkipping = &criterion{first: s, group: group, statement: []string{s.words}, isTitled: isTitle && s.step() == ""}, false
			criteria = append(criteria, current)
		case s.isCaption():
			current, group, isSkipping = nil, s.words, false
		default:
			current = nil
		}
	}
	return criteria
}

// takes reports whether a line goes on with the criterion.
func (c *criterion) takes(s storyLine, isNamed bool) bool {
	last := c.statement[len(c.statement)-1]
	switch {
	case s.heading > 0:
		return c.first.heading > 0 && s.heading > c.first.heading
	case c.first.isItem && (s.isItem && s.depth > c.first.depth || !s.isItem && s.isIndented()):
		return true
	case c.first.heading > 0:
		return true
	case isNamed && !s.isItem, s.isCaption() && s.step() == "":
		return false
	case c.isTitled:
		return true
	case s.step() == "given":
		return c.first.step() == "" && c.first.isItem && !s.isItem && len(c.details) == 0
	case s.step() == "when" && c.first.step() != "":
		return c.first.step() == "given" && !slices.ContainsFunc(c.statement, laterStep().MatchString)
	case s.step() != "" && c.first.step() != "":
		return true
	case s.isItem: // a list of outcomes below "Then:"
		return !c.first.isItem && (strings.HasSuffix(last, ":") || strings.EqualFold(last, "then"))
	default:
		return s.followed || s.step() != ""
	}
}

func (c *criterion) add(s storyLine) {
	isStep := s.step() != "" && c.first.step() != ""
	isWrapped := !s.isItem && s.followed && len(c.details) == 0 && !c.first.isCaption() && s.step() != "given"
	if isStep || isWrapped {
		c.statement = append(c.statement, s.words)
	} else {
		c.details = append(c.details, s.words)
	}
}

// title returns what the criterion says, on one line. One that has only a label says it in its detail.
func (c *criterion) title() string {
	title := strings.TrimSpace(strings.Join(c.statement, " "))
	if title == "" {
		title = strings.Join(c.details, " ")
	}
	if scenario := scenarioHeading().FindStringSubmatch(title); scenario != nil && c.isTitled {
		title = cmp.Or(strings.TrimSpace(scenario[1]), strings.Join(c.details, " "))
	}
	return boldStep().ReplaceAllString(title, "$1")
}

// takenCriteria holds the ids that a story's criteria have, and those that their words would give them.
type takenCriteria map[RequirementID]bool

// requirementsOf gives the criteria of one list their ids. A criterion has its number if the list's numbers
// are all different and new, and otherwise a digest of its words, so that adding or moving one renames no other.
func (taken takenCriteria) requirementsOf(criteria []*criterion) []Requirement {
	labels, areDistinct := map[string]bool{}, true
	for _, c := range criteria {
		if label := c.first.label; label != "" {
			areDistinct = areDistinct && !labels[label] && !taken[RequirementID("AC-"+label)]
			labels[label] = true
		}
	}
	var requirements []Requirement
	inList := map[RequirementID]bool{}
	for _, c := range criteria {
		title := c.title()
		id := digestID(title)
		if inList[id] { // the same words, of another subject
			id = digestID(c.group + " " + title + " " + strings.Join(c.details, " "))
		}
		inList[id] = true
		isNumbered := areDistinct && c.first.label != ""
		if taken[id] && !isNumbered || noCriterion().MatchString(title) {
			continue
		}
		taken[id] = true
		if isNumbered {
			id = RequirementID("AC-" + c.first.label)
			taken[id] = true
		}
		requirements = append(requirements, Requirement{ID: id, Title: title, Line: c.first.number, Scenarios: c.details})
	}
	return requirements
}

// digestID names a criterion by its words, whatever their letter case and spacing.
func digestID(words string) RequirementID {
	const digits = 6
	return RequirementID("AC-" + Hash([]byte(slug(words, true)))[:digits])
}
