package code

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"flow/hygiene"
	"flow/internal/text"
)

// Scenarios are those scenarios of a spec that have examples of their own.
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
		examples := slices.DeleteFunc(quotedWords(body), func(word string) bool { return len(word) < 3 || mentions(rest, word) })
		if len(examples) > 0 {
			scenarios = append(scenarios, scenario{name: strings.TrimSpace(name), examples: examples})
		}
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
func (s Scenarios) CanTell() bool { return len(s) >= 3 }

// Missed returns a suspect if the work takes its examples from the spec, yet has no trace of most scenarios.
// One of which a test has every example needs no new trace.
func (s Scenarios) Missed(changed []hygiene.File, tests []hygiene.Version) []Suspect {
	isAdded := func(word string) bool {
		return slices.ContainsFunc(changed, func(file hygiene.File) bool { return count(file.After, word) > count(file.Before, word) })
	}
	var missed []string
	followed := 0
	for _, described := range s {
		covers := func(test hygiene.Version) bool {
			return !slices.ContainsFunc(described.examples, func(word string) bool { return count(&test, word) == 0 })
		}
		if slices.ContainsFunc(described.examples, isAdded) {
			followed++
		} else if !slices.ContainsFunc(tests, covers) {
			missed = append(missed, fmt.Sprintf("%q (%s)", described.name, text.List(described.examples)))
		}
	}
	if followed == 0 || len(missed)*2 <= len(s) {
		return nil
	}
	list := strings.Join(missed, ", ")
	return []Suspect{{Source: list, Message: "neither the change nor a test has the examples of the scenarios " + list}}
}

func count(version *hygiene.Version, word string) int {
	if version == nil {
		return 0
	}
	return strings.Count(string(version.Content), word)
}
