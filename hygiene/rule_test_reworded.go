package hygiene

import (
	"slices"

	"flow/hygiene/internal/claims"
	"flow/hygiene/internal/model"
)

// Reworded is the rule for what reading alone cannot decide. A run of the old tests can: see Report.Unconfirmed.
const Reworded RuleName = "test-reworded"

func testRewordedRule() rule {
	return rule{
		name:        Reworded,
		description: "A test, a skip or a setting is put in other words, and nothing points to a loss.",
		severity:    Warning,
		check:       checkRewordings,
	}
}

func checkRewordings(c *change) []violation {
	const remedy = "Keep the old wording beside the new. "
	violations := c.successions(true, "%s seems to run as %s, with its values and assertions, and its input in another form", remedy)
	for _, verdict := range c.verdicts(claims.Unmatched) {
		unmatched := c.assertionViolation(verdict, "is no longer there as it was, though others seem to say as much", remedy+askForExcuse)
		unmatched.test = verdict.Old.Owner
		violations = append(violations, unmatched)
	}
	_, settings := c.lostSettings()
	return slices.Concat(violations, c.auditedSkips().doubts, settings)
}

// Unconfirmed returns the open findings of Reworded, as errors, less those about tests that are known to hold.
// Held names the old tests that pass on both the old and the new code, as their runner reports them.
func (r Report) Unconfirmed(held []string) []Finding {
	isHeld := func(test *model.Test) bool {
		return slices.ContainsFunc(held, func(name string) bool { return isReportedAs(test, name) })
	}
	var unconfirmed []Finding
	for _, finding := range r.Findings {
		if finding.Rule != Reworded || finding.Waived {
			continue
		}
		if tests := r.subjects[finding.Fingerprint]; len(tests) == 0 || slices.ContainsFunc(tests, func(test *model.Test) bool { return !isHeld(test) }) {
			finding.Severity = Error
			unconfirmed = append(unconfirmed, finding)
		}
	}
	return unconfirmed
}

// runnersOf returns the old tests that a runner would name for one: itself, or the callers of a helper.
func (c *change) runnersOf(old *model.Test) []*model.Test {
	if !old.Root().IsSupport() {
		return []*model.Test{old}
	}
	var callers []*model.Test
	for _, file := range c.before.sorted() {
		for test := range file.All() {
			if !test.Root().IsSupport() && slices.Contains(test.Calls, old.Root()) {
				callers = append(callers, test)
			}
		}
	}
	return callers
}
