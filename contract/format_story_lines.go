package contract

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// storyLine is a line of a story, read from the text as it was typed: Markdown's
// parser makes a heading of Jira's "# item", and drops the numbers of a list.
type storyLine struct {
	line
	words    string // without markup, check box and label
	heading  int    // its level, if it is one
	isItem   bool
	depth    int    // of an item: greater for one that is nested deeper
	label    string // the number that it was given, such as "3" or "1.2"
	isBold   bool   // from end to end
	followed bool   // it comes right below another line of text
}

var (
	jiraHeading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:h([1-6])\.\s*|\{panel:.*?title=([^|}]*).*)`) })
	jiraMacro   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{(?:color|panel|quote|code|noformat)(?::[^}]*)?\}|\{[*_+]\}|</?(?:b|strong|u|h\d|summary|details)>`)
	})
	// The groups are the indentation, a bullet and a number.
	itemMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:> ?)*( *)(?:([*#]+|[-+–]|--)\s+|[•◦▪●☐☑✅]\s*|\(?(\d{1,4}(?:\.\d{1,4}){0,3})[.)]\s+|\(?[a-z]\)\s+|\[[ xX]?\]\s+)`)
	})
	tickMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\[[ xX~-]?\]|\([/x]\)|[✅☐☑✓✔❌]\x{FE0F}?)\s*`)
	})
	// As in "AC-3:", "#3" and "1.2".
	criterionLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\[?(?:(?i:AC)[ #_-]{0,2}|#)0*(\d{1,4}(?:[.-]\d{1,4}){0,3}[a-z]?)\]?(?:\s*[:：.)–—-]|\s|$)|(\d{1,4}(?:\.\d{1,4}){0,3})[.):]\s)\s*`)
	})
	leadingEmphasis = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[*_+]+([^*_+]+)[*_+]+`) })
)

func readStoryLine(l line) storyLine {
	s := storyLine{line: l, words: l.text}
	typed := strings.ReplaceAll(l.typed, "\t", "    ")
	jira, item := jiraHeading().FindStringSubmatch(l.text), itemMark().FindStringSubmatch(typed)
	switch {
	case jira != nil && jira[1] != "":
		s.heading, s.words = int(jira[1][0]-'0'), l.text[len(jira[0]):]
	case jira != nil:
		s.words = jira[2] + ":"
	case l.role == roleHeading:
		s.heading = l.level
	case item != nil:
		s.isItem, s.label = true, item[3]
		s.depth = len(item[1]) + 2*max(len(item[2])-1, 0)
		s.words = inlineComment().ReplaceAllString(typed[len(item[0]):], "")
	}
	s.words = tickMark().ReplaceAllString(strings.TrimSpace(jiraMacro().ReplaceAllString(s.words, "")), "")
	emphasised := leadingEmphasis().FindString(s.words)
	s.isBold = emphasised != "" && strings.TrimRight(s.words[len(emphasised):], ": ") == ""
	s.words = strings.TrimSpace(leadingEmphasis().ReplaceAllString(s.words, "$1"))
	if label := criterionLabel().FindStringSubmatch(s.words); label != nil {
		s.label, s.words = label[1]+label[2], s.words[len(label[0]):]
	}
	return s
}

// asJiraItem reads a line that Markdown takes for a heading as an item of Jira's numbered list.
// A deeper one after a blank line stays a heading.
func (s storyLine) asJiraItem() storyLine {
	if s.role == roleHeading && strings.HasPrefix(strings.TrimSpace(s.typed), "#") && (s.level == 1 || s.followed) {
		s.heading, s.isItem, s.depth = 0, true, 2*(s.level-1)
	}
	return s
}

// isCaption reports whether the line announces what follows, as a heading would.
func (s storyLine) isCaption() bool {
	// Markdown joins a line to the item right above it, even if it is not indented.
	isOfItem := s.isItem || s.role == roleItemRest && (s.isIndented() || strings.IndexFunc(s.words, unicode.IsLower) == 0)
	return s.heading > 0 || !isOfItem && (s.isBold || strings.HasSuffix(s.words, ":"))
}

func (s storyLine) isIndented() bool { return strings.IndexAny(s.typed, " \t") == 0 }

// step returns the word, in lower case, with which a step of Given/When/Then starts, or "".
func (s storyLine) step() string {
	word, _, _ := strings.Cut(s.words, " ")
	switch word = strings.ToLower(strings.TrimRight(word, ":,")); word {
	case "given", "when", "then", "and", "but":
		return word
	}
	return ""
}
