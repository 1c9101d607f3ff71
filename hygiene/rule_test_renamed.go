package hygiene

import (
	"fmt"
	"slices"

	"flow/internal/text"
)

func testRenamedRule() rule {
	return rule{
		name:        "test-renamed",
		description: "A test is renamed, merged or folded into a table, with all of its inputs and assertions.",
		severity:    Warning,
		check:       checkRenamedTests,
	}
}

func checkRenamedTests(c *change) []violation {
	var violations []violation
	for old, heirs := range c.renamedTests() {
		if c.excuses.cover(old) {
			continue
		}
		var names []string
		for _, heir := range heirs {
			names = append(names, heir.String())
		}
		violations = append(violations, violation{
			at:      old.Position,
			before:  old.Position,
			after:   heirs[0].Position,
			message: fmt.Sprintf("%s now runs as %s, with every input and assertion", old, text.List(names)),
			remedy:  "Give it back its name, since commands may select it by that. " + askForExcuse,
			content: slices.Concat(old.Names(), names, []string{old.Body.Digest}),
		})
	}
	// Rows may share a line, and their order must not be that of a map.
	slices.SortFunc(violations, func(a, b violation) int { return slices.Compare(a.content, b.content) })
	return violations
}
