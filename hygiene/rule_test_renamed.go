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
	return c.successions(false, "%s now runs as %s, with every input and assertion", "Give it back its name, since commands may select it by that. ")
}

// successions states the renames that are doubtful, or those that are not. The format takes the old name and the new.
func (c *change) successions(doubtful bool, format, remedy string) []violation {
	var violations []violation
	for old, now := range c.renamedTests() {
		if now.doubtful != doubtful || c.excuses.cover(old) {
			continue
		}
		var names []string
		for _, heir := range now.heirs {
			names = append(names, heir.String())
		}
		violations = append(violations, violation{
			at:      old.Position,
			before:  old.Position,
			after:   now.heirs[0].Position,
			test:    old,
			message: fmt.Sprintf(format, old, text.List(names)),
			remedy:  remedy + askForExcuse,
			content: slices.Concat(old.Names(), names, []string{old.Body.Digest}),
		})
	}
	// Rows may share a line, and their order must not be that of a map.
	slices.SortFunc(violations, func(a, b violation) int { return slices.Compare(a.content, b.content) })
	return violations
}
