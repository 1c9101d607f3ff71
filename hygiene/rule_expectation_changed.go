package hygiene

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/claims"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

const confirmExpectation = "Make sure that the spec asks for the new value."

func expectationChangedRule() rule {
	return rule{
		name:        "expectation-changed",
		description: "An expected value or a snapshot changed.",
		severity:    Warning,
		check:       checkExpectations,
	}
}

func checkExpectations(c *change) []violation {
	var violations []violation
	for _, verdict := range c.verdicts(claims.Changed) {
		violations = append(violations, c.assertionViolation(verdict, "expects something else", confirmExpectation))
	}
	for _, pair := range c.tests.Pairs {
		old, now := pair.Before, pair.After
		if old.Kind == model.Row && now.Kind == model.Row && old.Body.Retained(now.Body) < 1 && slices.EqualFunc(old.Skips, now.Skips, sameCondition) && !c.excuses.cover(old) {
			changed := violation{
				at: now.Position, before: old.Position, after: now.Position,
				message: fmt.Sprintf("%s has other values", old), remedy: confirmExpectation,
				content: append(now.Names(), old.Body.Digest, now.Body.Digest),
			}
			c.pointAtChange(&changed, old.Code, now.Code)
			violations = append(violations, changed)
		}
	}
	for _, item := range c.droppedItems {
		if !c.excuses.cover(item) {
			violations = append(violations, violation{
				at: item.Position, before: item.Position,
				message: fmt.Sprintf("%s no longer expects this item", item.Parent), remedy: confirmExpectation,
				content: append(item.Names(), item.Body.Digest),
			})
		}
	}
	for _, file := range c.Files {
		if file.Before != nil && isSnapshot(file.Before.Path) && file.Before.digest() != file.After.digest() && !c.excuses.coverFile(file.Before.Path) {
			violations = append(violations, violation{
				at:      model.Position{Path: file.Before.Path},
				message: "the snapshot or golden file was changed or deleted", remedy: confirmExpectation,
				content: []string{file.Before.digest(), file.After.digest()},
			})
		}
	}
	return violations
}

// sameCondition leaves a row whose skip changed to test-skipped.
func sameCondition(a, b model.Skip) bool { return a.When.String() == b.When.String() }

func isSnapshot(name string) bool {
	marks := []string{"snap", "snapshot", "golden", "ambr", "approved", "expected", "verified"}
	return strs.InFolder(name, "__snapshots__", "snapshots", "golden", "goldens") && readerOf(name) == nil ||
		slices.ContainsFunc(strings.Split(path.Base(name), ".")[1:], func(part string) bool { return slices.Contains(marks, part) })
}
