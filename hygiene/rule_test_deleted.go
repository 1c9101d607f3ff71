package hygiene

import (
	"fmt"
	"slices"

	"flow/hygiene/internal/model"
)

func testDeletedRule() rule {
	return rule{
		name:        "test-deleted",
		description: "A test, subtest or table row is gone or no longer run, or lost an input or assertion in a rename.",
		severity:    Error,
		check:       checkDeletedTests,
	}
}

func checkDeletedTests(c *change) []violation {
	var violations []violation
	// One finding for an unread file says more than one for each test in it.
	unread := map[string]bool{}
	for _, file := range c.unread {
		if file.Before != nil {
			unread[file.Before.Path] = true
		}
		if !c.excuses.coverFile(file.paths()[0]) {
			violations = append(violations, unreadTests(file))
		}
	}
	for _, file := range c.Files {
		if name := file.paths()[0]; c.isLostUnread(name) && !c.excuses.coverFile(name) {
			violations = append(violations, violation{
				at:      model.Position{Path: name},
				message: name + " was deleted or is no longer named as a test, and flow cannot read its language",
				remedy:  "Restore it and make it pass. " + askForExcuse,
				content: []string{"lost", file.Before.digest()},
			})
		}
	}
	renamed := c.renamedTests()
	for _, test := range c.tests.Lost {
		if !unread[test.File.Path] && !c.excuses.cover(test) && !c.isAccountedFor(test) && !c.neverRan(test) && renamed[test].heirs == nil {
			violations = append(violations, violation{
				at:      test.Position,
				before:  test.Position,
				message: fmt.Sprintf("%s was deleted or no longer runs", test),
				remedy:  "Restore it and make it pass. " + askForExcuse,
				content: append(test.Names(), test.Body.Digest),
			})
		}
	}
	for _, pair := range c.tests.Pairs {
		if pair.Renamed && !c.excuses.cover(pair.Before) && renamed[pair.Before].heirs == nil {
			violations = append(violations, violation{
				at:      pair.Before.Position,
				before:  pair.Before.Position,
				after:   pair.After.Position,
				message: fmt.Sprintf("%s was renamed to %s, and no longer runs with all of its inputs and assertions", pair.Before, pair.After),
				remedy:  "Restore them and make it pass. " + askForExcuse,
				content: append(pair.Before.Names(), pair.After.Name, pair.Before.Body.Digest),
			})
		}
	}
	return violations
}

// isLostUnread reports whether the change takes away a test file of a language that nothing here reads.
func (c *change) isLostUnread(name string) bool {
	return isUnreadTestFile(name) && slices.ContainsFunc(c.byPath[name], func(file File) bool {
		return file.Before != nil && file.Before.Path == name && (file.After == nil || !isNamedAsTest(file.After.Path))
	})
}

// isAccountedFor reports whether a lost declaration only stood for a file that
// is gone too. The tests in that file then speak for themselves.
func (c *change) isAccountedFor(test *model.Test) bool {
	return slices.ContainsFunc(test.Declares, func(path string) bool {
		return slices.ContainsFunc(c.byPath[path], func(file File) bool { return file.After == nil || file.After.Path != path })
	})
}

func unreadTests(file unreadFile) violation {
	return violation{
		at:      model.Position{Path: file.version.Path},
		message: fmt.Sprintf("cannot tell whether the tests in %s survive: %v", file.version.Path, file.reason),
		remedy:  "Make it a regular file that parses and is within the size limit. " + askForExcuse,
		content: []string{"unread", file.Before.digest(), file.After.digest()},
	}
}
