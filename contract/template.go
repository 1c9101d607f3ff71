package contract

import (
	"bytes"
	"slices"
	"strings"
)

// The placeholders of the template. ParseSpec refuses a spec that still has one.
const (
	namePlaceholder     = "[what must be true]"
	scenarioPlaceholder = "[a case that shows it]"
	outcomePlaceholder  = "[What happens in that case.]"
)

// Template is what a spec starts from.
const Template = `<!--
Replace what is in square brackets. Number further requirements R2, R3 and so on, and give
each at least one scenario. A command must be able to check each of them.
-->

### R1: ` + namePlaceholder + `
#### Scenario: ` + scenarioPlaceholder + `
` + outcomePlaceholder + `
`

// IsTemplate reports whether a file is the template, with nothing but its white space changed.
func IsTemplate(content []byte) bool {
	return len(content) < 2*len(Template) && slices.Equal(strings.Fields(string(content)), strings.Fields(Template))
}

// withoutTemplate blanks the lines of an untouched template to which a spec was appended.
func withoutTemplate(source []byte) []byte {
	spec, found := bytes.CutPrefix(source, []byte(Template))
	if !found || len(bytes.TrimSpace(spec)) == 0 {
		return source
	}
	return append(bytes.Repeat([]byte("\n"), strings.Count(Template, "\n")), spec...)
}

// placeholdersIn finds the lines that were left as the template has them.
func placeholdersIn(doc *document) []Problem {
	var problems []Problem
	for _, l := range doc.lines {
		for _, placeholder := range []string{namePlaceholder, scenarioPlaceholder, outcomePlaceholder} {
			if l.role != roleExample && strings.HasSuffix(l.text, placeholder) {
				problems = append(problems, problemAt(l.number, "%s is left from the template; write your own words in its place", placeholder))
			}
		}
	}
	return problems
}
