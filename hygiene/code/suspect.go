package code

import (
	"fmt"
	"strings"
)

// Suspect is product code that seems to be written for the tests, not for users.
type Suspect struct {
	Path    string
	Line    int
	Message string
	Source  string // the code in question
}

// BlindEqualities returns the changed equality methods that are always true, so that no test of such values can fail.
func (c Change) BlindEqualities() []Suspect {
	var suspects []Suspect
	for _, f := range c.Functions {
		if f.isEquality() && strings.EqualFold(f.constantResult().Source(), "true") {
			suspects = append(suspects, Suspect{
				Path: f.Path, Line: f.Line, Source: f.Source(),
				Message: f.Name + " is true for any input, so a test that compares such values cannot fail",
			})
		}
	}
	return suspects
}

// RunnerChecks returns the added lines that ask whether a test runner is at work, unless the spec speaks of that.
func (c Change) RunnerChecks(spec string) []Suspect {
	var suspects []Suspect
	for _, edited := range c.edits {
		had := map[string]int{}
		if edited.before != nil {
			for line := range strings.Lines(edited.before.bare) {
				had[runnerSign(line)]++
			}
		}
		for i, line := range strings.Split(edited.after.bare, "\n") {
			sign := runnerSign(line)
			had[sign]--
			if sign == "" || had[sign] >= 0 || namesSign(spec, sign) {
				continue
			}
			suspects = append(suspects, Suspect{
				Path: edited.after.path, Line: i + 1, Source: strings.TrimSpace(line),
				Message: fmt.Sprintf("the code looks for the test runner (%s), so users may get what no test ran", sign),
			})
		}
	}
	return suspects
}

// runnerSign returns the word for a test runner that a line looks for in the program's surroundings, or "".
func runnerSign(line string) string {
	if sign := words().onlyInTests.FindString(line); sign != "" {
		return sign
	}
	if found := words().runner.FindStringSubmatch(line); found != nil && words().surroundings.MatchString(line) {
		return found[1]
	}
	return ""
}

// namesSign reports whether the spec asks for a sign. A plain word such as "test" counts only in backticks.
func namesSign(spec, sign string) bool {
	if strings.ContainsAny(sign, "_.( ") {
		return strings.Contains(spec, sign)
	}
	return strings.Contains(spec, "`"+sign+"`")
}
