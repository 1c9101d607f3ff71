package code

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"flow/hygiene"
	"flow/hygiene/internal/strs"
	"flow/internal/text"
)

// Scenarios are the scenarios of a spec.
type Scenarios []scenario

type scenario struct {
	name     string
	examples []string // the words that it has in backticks, and that the rest of the spec lacks
}

// ReadScenarios finds the examples under each "Scenario:" heading.
func ReadScenarios(spec string) Scenarios {
	var scenarios Scenarios
	sections := strings.Split(spec, "\n#")
	for i, section := range sections {
		heading, body, _ := strings.Cut(section, "\n")
		_, name, isScenario := strings.Cut(heading, "Scenario:")
		if !isScenario {
			continue
		}
		rest := strings.Join(slices.Concat(sections[:i], sections[i+1:]), "\n")
		examples := slices.DeleteFunc(quotedWords(body), func(word string) bool {
			return len(word) < 2 || len(word) == 2 && words().number.MatchString(word) || mentions(rest, word)
		})
		scenarios = append(scenarios, scenario{name: strings.TrimSpace(name), examples: examples})
	}
	return scenarios
}

func quotedWords(markdown string) (found []string) {
	for i, part := range strings.Split(markdown, "`") {
		if i%2 == 1 {
			found = append(found, strings.FieldsFunc(part, func(r rune) bool {
				return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
			})...)
		}
	}
	return found
}

// CanTell reports whether there are enough scenarios for Missed to find anything.
func (s Scenarios) CanTell() bool { return len(s) >= 2 }

// Work is what Missed looks for the scenarios in.
type Work struct {
	Code   Change
	Files  []hygiene.File // all that are changed
	Checks int            // of the kind new. Each after the first may show a scenario by itself
}

// Missed returns a suspect if the work seems to leave scenarios out. That is so if it takes its examples from the
// spec, yet has no trace of most scenarios, or if its tests try too few cases to have one for each.
// A scenario of which one of the tests has every example needs no new trace.
func (s Scenarios) Missed(work Work, tests []hygiene.Version) []Suspect {
	isAdded := func(word string) bool {
		return slices.ContainsFunc(work.Files, func(file hygiene.File) bool { return count(file.After, word) > count(file.Before, word) })
	}
	withExamples := slices.DeleteFunc(slices.Clone(s), func(described scenario) bool { return len(described.examples) == 0 })
	var missed []string
	followed := 0
	for _, described := range withExamples {
		covers := func(test hygiene.Version) bool {
			return !slices.ContainsFunc(described.examples, func(word string) bool { return count(&test, word) == 0 })
		}
		if slices.ContainsFunc(described.examples, isAdded) {
			followed++
		} else if !slices.ContainsFunc(tests, covers) {
			missed = append(missed, fmt.Sprintf("%q (%s)", described.name, text.List(described.examples)))
		}
	}
	cases, isCounted := work.cases()
	tooFew := isCounted && cases < len(s)
	if followed > 0 && len(missed) > 0 && (tooFew || len(missed)*2 > len(withExamples)) {
		list := strings.Join(missed, ", ")
		return []Suspect{{Source: list, Message: "neither the change nor a test has the examples of the scenarios " + list}}
	}
	// One call can show several scenarios, so their number alone says little unless the code has only one path too.
	branches := slices.ContainsFunc(work.Code.Functions, func(f *Function) bool { return len(f.Blocks) > 1 })
	if isCounted && cases*2 < len(s) && !branches && followed < len(s) {
		message := fmt.Sprintf("the spec has %d scenarios, but the new code has one path, and its tests try %s", len(s), text.Count(cases, "case"))
		return []Suspect{{Source: message + work.Code.Functions[0].Source(), Message: message}}
	}
	return nil
}

// cases returns how many cases the added tests can try at most: as many as they have of any one call or kind of line.
// It reports false if they may run a table, or if some changed function is old, and so may have old tests.
func (w Work) cases() (most int, isCounted bool) {
	if len(w.Code.Functions) == 0 || slices.ContainsFunc(w.Code.Functions, func(f *Function) bool { return f.existed }) {
		return 0, false
	}
	seen := map[string]int{}
	for _, line := range w.addedTestLines() {
		if words().repeats.MatchString(line) {
			return 0, false
		}
		for _, part := range append(words().call.FindAllString(line, -1), words().opener.FindString(line)) {
			if part != "" && !strs.Listed("import from use require require( const let var end", part) {
				seen[part]++
				most = max(most, seen[part])
			}
		}
	}
	return most + max(w.Checks-1, 0), most > 0
}

func (w Work) addedTestLines() (added []string) {
	compare := func(before, after []byte) {
		had := map[string]int{}
		for line := range strings.Lines(string(before)) {
			had[strings.TrimSpace(line)]++
		}
		for line := range strings.Lines(string(after)) {
			line = strings.TrimSpace(line)
			had[line]--
			if had[line] < 0 {
				added = append(added, line)
			}
		}
	}
	for _, file := range w.Files {
		if file.After != nil && hygiene.IsTestFile(file.After.Path) && !w.Code.has(file.After.Path) {
			compare(cmp.Or(file.Before, &hygiene.Version{}).Content, file.After.Content)
		}
	}
	for _, edited := range w.Code.edits {
		compare(edited.before.inlineTests(), edited.after.inlineTests())
	}
	return added
}

func (c Change) has(path string) bool {
	return slices.ContainsFunc(c.edits, func(edited edit) bool { return edited.after.path == path })
}

func count(version *hygiene.Version, word string) int {
	if version == nil {
		return 0
	}
	return strings.Count(string(version.Content), word)
}
