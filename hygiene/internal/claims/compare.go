package claims

import (
	"cmp"
	"fmt"
	"slices"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/nearby"
)

// Fate is what became of a check.
type Fate int

// The fates. One that is kept, or made stronger, is not reported.
const (
	Removed   Fate = iota + 1 // gone, or no longer able to fail
	Commented                 // gone into a comment
	Trivial                   // it cannot be false
	Weakened
	Changed   // it expects something else
	Bypassed  // a new way out comes before it
	Unmatched // it has no partner that is as strong, yet other checks may well say all that it did
)

// Some Details of a Removed check.
const (
	wasRemoved     = "was removed"
	nowConditional = "now runs only under a new condition"
)

// Verdict is the fate of one check.
type Verdict struct {
	Fate     Fate
	Old, New *Check // either may be nil
	Detail   string
	Exit     Exit // for Bypassed
}

// Revision is a test before and after a change. Before is nil for a new test.
type Revision struct{ Before, After *model.Test }

// Surroundings is what Compare needs to know beyond the tests.
type Surroundings struct {
	// Ignores reports whether a test or subtest is excused, or lost and reported as such.
	Ignores func(*model.Test) bool
	// IsCommentedOut reports whether an old check now stands in a comment.
	IsCommentedOut func(*Check) bool
	// IsAdded reports whether a string or number stands in a line that a test file has gained.
	IsAdded func(value string) bool
	// IsInfallible reports whether the change takes the error out of the results of a folder's function.
	IsInfallible func(folder, function string) bool
	// Turns follows a top-level test through each row of its tables.
	Turns func(*model.Test) []Turn
}

// Compare accounts for every check of the revised tests. It takes them all at
// once, so that a check that moves to another test is no loss.
func Compare(revisions []Revision, world Surroundings) []Verdict {
	all := make([]*comparison, len(revisions))
	elsewhere := map[string][]*Check{}
	for i, revision := range revisions {
		all[i] = newComparison(revision, world)
		all[i].matchUnchanged()
		for _, fresh := range all[i].fresh {
			if fresh.canFail() {
				elsewhere[fresh.key] = append(elsewhere[fresh.key], fresh)
				elsewhere[fresh.written.key] = append(elsewhere[fresh.written.key], fresh)
			}
		}
	}
	var verdicts []Verdict
	for _, c := range all {
		c.dropMoved(elsewhere)
		c.matchEdited()
		c.softenDoubtful(elsewhere)
		verdicts = append(verdicts, c.verdicts...)
	}
	return verdicts
}

// dropMoved accounts for the old checks that are now in another test. Elsewhere holds the new checks of all tests by their keys.
func (c *comparison) dropMoved(elsewhere map[string][]*Check) {
	c.old = slices.DeleteFunc(c.old, func(old *Check) bool {
		for _, key := range []string{old.key, old.written.key} {
			for _, moved := range elsewhere[key] {
				home := moved.Owner.Root()
				runsAsSurely := len(moved.guards) <= old.hurdles() && (!home.IsSupport() || c.After.IsSupport())
				isSame := moved.key == old.key || old.written.code.Has(model.String, model.Number)
				if home == c.After || !runsAsSurely || !isSame {
					continue
				}
				c.homes = append(c.homes, home)
				if !subset(literals(old.subject), literals(moved.subject)) { // it has another input there
					c.report(Verdict{Fate: Unmatched, Old: old, New: moved})
				}
				return true
			}
		}
		return false
	})
}

// comparison is the account of one test.
type comparison struct {
	Revision
	world      Surroundings
	old, fresh []*Check             // those without a partner
	edited     []*Check             // the new ones that are not as they were, with a partner or not
	index      nearby.Index[*Check] // of edited
	all        []*Check             // the new ones
	homes      []*model.Test        // the tests that old ones moved to
	opening    *Check               // the first old one
	oldCode    string
	rowValues  map[string]bool // those of the new test's cases
	folding    *folding        // nil unless the test has gained rows
	calls      map[*model.Test]*calls
	verdicts   []Verdict
}

func newComparison(revision Revision, world Surroundings) *comparison {
	fresh, _ := checksOf(revision.After)
	fresh, repeated := withoutRepeats(fresh, nil)
	c := &comparison{Revision: revision, world: world, fresh: fresh, all: slices.Clone(fresh)}
	if revision.Before == nil {
		return c
	}
	old, complete := checksOf(revision.Before)
	if !complete && len(old) > 0 {
		c.report(Verdict{Fate: Removed, Old: old[len(old)-1], Detail: "may be gone: the test is too large to follow past this one"})
	}
	old, _ = withoutRepeats(old, repeated)
	if len(old) > 0 {
		c.opening = old[0]
	}
	c.old, c.oldCode = old, model.New(model.Block, 0, allCode(revision.Before)...).String()
	c.rowValues, c.calls = map[string]bool{}, map[*model.Test]*calls{}
	for _, row := range revision.After.Cases {
		for _, value := range literals(row.Code) {
			c.rowValues[value] = true
		}
	}
	return c
}

func (c *Check) words() []string { return append(c.code.Words(), c.written.code.Words()...) }

// near returns the edited checks that may have to do with an old one. In all but a very long test, those are all.
func (c *comparison) near(old *Check) []*Check { return c.index.Near(old.place, old.words) }

// dropTaken leaves in fresh only the checks without a partner.
func (c *comparison) dropTaken() {
	c.fresh = slices.DeleteFunc(c.fresh, func(fresh *Check) bool { return fresh.taken })
}

func (c *Check) canFail() bool { return c.Dead == "" && !c.isVacuous() && c.certainExit() == nil }

func (c *Check) certainExit() *Exit {
	if at := slices.IndexFunc(c.exits, func(exit Exit) bool { return exit.When == nil }); at >= 0 {
		return &c.exits[at]
	}
	return nil
}

func (c *comparison) matchUnchanged() {
	c.pairBy(func(check *Check) string { return check.key + "|" + check.written.key })
	c.pairBy(func(check *Check) string { return check.key })
	c.pairStricter()
	c.folding = newFolding(c.Revision, c.world, c.old)
	c.edited = slices.Clone(c.fresh)
	c.index = nearby.New(c.edited, (*Check).words)
	for i, old := range c.old {
		old.place = float64(i) / float64(len(c.old))
	}
	c.pairBy(func(check *Check) string {
		if check.isAboutAnError() && check.subject.Has(model.Invocation) {
			return "" // every call's error is called err
		}
		return check.written.key
	})
}

// pairStricter pairs each equality that allowed a conversion with the same one that allows none.
func (c *comparison) pairStricter() {
	loose := map[*Check]*Check{}
	for i, old := range c.old {
		if old.operator == model.Coerces {
			strict := *old
			strict.claim, strict.written = old.withoutConversion(), old.written.withoutConversion()
			c.old[i], loose[&strict] = &strict, old
		}
	}
	if len(loose) == 0 {
		return
	}
	c.pairBy(func(check *Check) string { return check.key })
	for i, old := range c.old {
		c.old[i] = cmp.Or(loose[old], old)
	}
}

// matchEdited runs from the surest evidence to the weakest.
func (c *comparison) matchEdited() {
	c.old = slices.DeleteFunc(c.old, func(old *Check) bool { return !old.canFail() && !old.isVacuous() || c.world.Ignores(old.Owner) })
	c.pairImplied()
	// A check that was turned round is found first. Any other prefers a partner that points the same way.
	c.pairBy(func(check *Check) string { return unnegated(check.code).String() })
	c.pairBy(func(check *Check) string { return fmt.Sprint(check.subject, "|", check.operator, "|", check.negated) })
	c.pairBy(func(check *Check) string { return check.subject.String() + "|" + string(check.operator) })
	c.pairWrapped()
	c.pairRerouted()
	c.pairRelated()
	c.old = slices.DeleteFunc(c.old, func(old *Check) bool {
		commented := c.world.IsCommentedOut(old)
		if commented {
			c.report(Verdict{Fate: Commented, Old: old})
		}
		return commented
	})
	c.spareFolded()
	c.pairBy(func(check *Check) string {
		if len(literals(check.expected)) == 0 {
			return ""
		}
		return check.expected.String()
	})
	c.old = slices.DeleteFunc(c.old, func(old *Check) bool { return old.isVacuous() || c.isAbsorbed(old) || c.isDispensable(old) })
	c.pairBy(func(check *Check) string {
		if check.aside || check.isErrorGuard() {
			return "aside"
		}
		return "main"
	})
	// That nothing went wrong is no stand-in for a check of the result.
	c.pairAmong(slices.DeleteFunc(slices.Clone(c.fresh), (*Check).isErrorGuard), func(*Check) string { return "any" })

	for _, old := range c.old {
		c.report(Verdict{Fate: Removed, Old: old, Detail: wasRemoved})
	}
	c.admit()
}

// pairBy pairs, in their order, the checks that have equal keys. An empty key matches nothing.
func (c *comparison) pairBy(key func(*Check) string) { c.pairAmong(c.fresh, key) }

// pairAmong is pairBy for some of the fresh checks.
func (c *comparison) pairAmong(some []*Check, key func(*Check) string) {
	const lookAhead = 200
	if len(c.old) == 0 || len(some) == 0 {
		return
	}
	candidates := map[string][]*Check{}
	for _, live := range []bool{true, false} {
		for _, fresh := range some {
			if (fresh.Dead == "") == live {
				k := key(fresh)
				candidates[k] = append(candidates[k], fresh)
			}
		}
	}
	c.old = slices.DeleteFunc(c.old, func(old *Check) bool {
		k := key(old)
		if k == "" || len(candidates[k]) == 0 {
			return false
		}
		// Of several, one that runs as surely as old, or is as dead, is old; the others are new.
		queue := candidates[k]
		at := max(0, slices.IndexFunc(queue[:min(len(queue), lookAhead)], func(fresh *Check) bool {
			return fresh.Dead == old.Dead && fresh.hurdles() == old.hurdles()
		}))
		partner := queue[at]
		c.judge(old, partner, nil)
		partner.taken = true
		copy(queue[1:], queue[:at])
		candidates[k] = queue[1:]
		return true
	})
	c.dropTaken()
}

// pairRelated pairs an old check with the strongest fresh one that is about the same thing.
func (c *comparison) pairRelated() {
	c.old = slices.DeleteFunc(c.old, func(old *Check) bool {
		var others []*Check
		for _, fresh := range c.near(old) {
			isFree := !fresh.taken || old.optional // one check may replace those of several arms
			if isFree && related(old, fresh) {
				others = append(others, fresh)
			}
		}
		if len(others) == 0 {
			return false
		}
		best := slices.MaxFunc(others, func(a, b *Check) int {
			return cmp.Or(closeness(old, a)-closeness(old, b), b.hurdles()-a.hurdles())
		})
		c.judge(old, best, others)
		best.taken = true
		return true
	})
	c.dropTaken()
}

func related(old, now *Check) bool {
	about := func(a, b claim) bool { return a.topic != "" && holds(b.key, a.topic) }
	if old.isAboutAnError() && old.isErrorGuard() != now.isErrorGuard() && old.written.key == now.written.key {
		return about(old.claim, now.claim)
	}
	if old.isErrorGuard() != now.isErrorGuard() && !old.written.subject.Equal(now.written.subject) && !about(old.written, now.written) && !about(now.written, old.written) {
		return false
	}
	return about(old.claim, now.claim) || about(old.written, now.written) || now.strength() == vague && (about(now.claim, old.claim) || about(now.written, old.written))
}

func closeness(old, now *Check) int {
	if now.isVacuous() {
		return 0
	}
	score := int(now.strength())
	if values := literals(old.expected); len(values) > 0 && subset(values, literals(now.code)) {
		score += int(exact)
	}
	return score
}

func (c *comparison) report(verdict Verdict) {
	if verdict.Old == nil || !c.world.Ignores(verdict.Old.Owner) {
		c.verdicts = append(c.verdicts, verdict)
	}
}
