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

// RunnerChecks returns the added lines that ask whether a test runner is at work, unless the spec speaks of that.
func (c Change) RunnerChecks(spec string) []Suspect {
	var suspects []Suspect
	for _, edited := range c.edits {
		for i, line := range strings.Split(edited.after.bare, "\n") {
			sign := words().runner.FindString(line)
			if sign == "" || strings.Contains(spec, sign) {
				continue
			}
			if edited.before != nil && strings.Count(edited.before.bare, sign) >= strings.Count(edited.after.bare, sign) {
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
