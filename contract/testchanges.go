package contract

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// TestChange excuses the deletion, renaming or change of existing tests.
type TestChange struct {
	Pattern string // a test's name or a glob of test files
	Reason  string
	Line    int
}

const testChangeForm = "\"- `TestName or glob`: reason\""

var (
	testChangesHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\PL*tests?[ -]+changes?\PL*(?:\(.*\))?$`)
	})
	noChanges = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)^[*_(]*(?:`(?:none|n/a)`|none|n/a|nothing|no(?: test)? changes?)[*_).,:;!]*(?:$|\\s)")
	})
	checkBox      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[ xX]\]\s+`) })
	quotedPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^(?:\\s*,)?\\s*(?:and\\s+)?[*_]*(?:``(.+?)``|`([^`]+)`)[*_]*")
	})
	barePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\S+?)(?:\s*:(?:\s|$)|\s+[–—-]\s|$)`) })
)

func readTestChanges(doc *document) (changes []TestChange, problems, warnings []Problem) {
	entries, warnings := testChangeEntries(doc)
	for _, entry := range entries {
		if entry.text == "" || noChanges().MatchString(entry.text) {
			continue
		}
		patterns, reason := splitTestChange(entry.text)
		switch {
		case len(patterns) == 0:
			problems = append(problems, problemAt(entry.number, "%s names no test; write it as %s", quote(entry.text), testChangeForm))
		case !strings.ContainsFunc(reason, unicode.IsLetter):
			problems = append(problems, problemAt(entry.number,
				"the change to %s has no reason; write it as %s", quote(patterns[0]), testChangeForm))
		}
		for _, pattern := range patterns {
			if fault := testPatternFault(pattern); fault != "" {
				problems = append(problems, problemAt(entry.number, "%s %s", quote(pattern), fault))
			}
			changes = append(changes, TestChange{Pattern: pattern, Reason: reason, Line: entry.number})
		}
	}
	return changes, problems, warnings
}

// testChangeEntries returns the list items of the section, each joined into one line.
func testChangeEntries(doc *document) (entries []line, warnings []Problem) {
	var parts [][]string
	for _, l := range testChangeSection(doc) {
		l.text = checkBox().ReplaceAllString(l.text, "")
		namesTest := quotedPattern().MatchString(strings.TrimPrefix(l.text, "-"))
		switch {
		case l.role == roleItem && (l.level == 1 || namesTest || len(entries) == 0):
			entries, parts = append(entries, l), append(parts, []string{l.text})
		case (l.role == roleItem || l.role == roleItemRest) && len(entries) > 0:
			parts[len(parts)-1] = append(parts[len(parts)-1], l.text)
		case namesTest && l.role != roleExample && !noChanges().MatchString(l.text):
			warnings = append(warnings, problemAt(l.number,
				"%s is not a list item, so it excuses nothing; write it as %s", quote(l.text), testChangeForm))
		}
	}
	for i := range entries {
		entries[i].text = strings.TrimSpace(strings.Join(parts[i], " "))
	}
	return entries, warnings
}

func testChangeSection(doc *document) []line {
	var section []line
	openLevel := 0
	for _, l := range doc.lines {
		switch {
		case l.role != roleHeading:
			if openLevel > 0 {
				section = append(section, l)
			}
		case opensTestChanges(l):
			openLevel = l.level
		case openLevel > 0 && (l.level <= openLevel || isRequirementHeading(l)):
			openLevel = 0
		}
	}
	return section
}

// opensTestChanges is false of a title: a change may be called "Test change".
func opensTestChanges(l line) bool {
	return l.role == roleHeading && !l.title && testChangesHeading().MatchString(l.text)
}

// isRequirementHeading is true in any format.
func isRequirementHeading(heading line) bool {
	alone := &document{lines: []line{heading}}
	return slices.ContainsFunc(formats(), func(f format) bool { return len(f.read(alone).requirements) > 0 })
}

// splitTestChange reads "`A`, `B`: reason", or "A: reason" for a single word.
func splitTestChange(entry string) (patterns []string, reason string) {
	for {
		match := quotedPattern().FindStringSubmatch(entry)
		if match == nil {
			break
		}
		patterns = append(patterns, strings.TrimSpace(match[1]+match[2]))
		entry = entry[len(match[0]):]
	}
	if patterns == nil {
		match := barePattern().FindStringSubmatch(entry)
		if match == nil {
			return nil, ""
		}
		patterns, entry = []string{withoutBold(match[1])}, entry[len(match[0]):]
	}
	return patterns, strings.TrimLeft(entry, ":：–—- \t")
}

// withoutBold tells **TestName** from a glob by the slash that ** needs in one.
func withoutBold(word string) string {
	if len(word) > 4 && strings.HasPrefix(word, "**") && strings.HasSuffix(word, "**") && !strings.Contains(word, "/") {
		return word[2 : len(word)-2]
	}
	return word
}

func testPatternFault(pattern string) string {
	switch {
	// A test's name may hold a lone bracket; only a star shows that a glob was meant.
	case strings.Contains(pattern, "*") && !doublestar.ValidatePattern(pattern):
		return "is not a valid glob; close each [ and {"
	case isCatchAll(pattern):
		return "would excuse changes to any test; name the test, its file or its sub-folder, as in `TestExport*` or `export/**`"
	default:
		return ""
	}
}
