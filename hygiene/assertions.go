package hygiene

import (
	"slices"
	"strings"

	"flow/hygiene/internal/claims"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/trace"
)

// verdicts returns what became of the assertions with one fate. The rules on
// assertions share one comparison, made when the first of them asks.
func (c *change) verdicts(fate claims.Fate) []claims.Verdict {
	if c.fates == nil {
		c.fates = map[claims.Fate][]claims.Verdict{}
		type place struct {
			fate     claims.Fate
			old, now model.Position
		}
		seen := map[place]bool{} // a helper's check is reported once, not for each caller
		world := claims.Surroundings{
			Ignores: c.ignores(), IsCommentedOut: c.commentedOut(), IsAdded: c.addedToTests(), Turns: trace.Turns,
			IsInfallible: func(folder, function string) bool { return c.codeChange().LosesError(folder, function) },
		}
		for _, verdict := range claims.Compare(c.revisions(), world) {
			at := place{fate: verdict.Fate, now: verdict.Exit.Position}
			if verdict.Fate != claims.Bypassed {
				at.old, at.now = c.blame(verdict.Old), c.blame(verdict.New)
			}
			if !seen[at] {
				seen[at] = true
				c.fates[verdict.Fate] = append(c.fates[verdict.Fate], verdict)
			}
		}
	}
	return c.fates[fate]
}

// blame returns the line to look at for a check: in its helper if that changed, and else in the test.
func (c *change) blame(check *claims.Check) model.Position {
	switch {
	case check == nil:
		return model.Position{}
	case check.Helper != nil && c.tests.Partner(check.Helper) != nil && c.tests.Partner(check.Helper).Body.Digest != check.Helper.Body.Digest:
		return check.Position
	}
	return check.Site
}

// revisions lists the tests whose code, or whose helpers' code, is new or changed.
func (c *change) revisions() []claims.Revision {
	differs := differ{partner: c.tests.Partner, known: map[*model.Test]bool{}}
	called := map[*model.Test]bool{}
	for _, pair := range c.tests.Pairs {
		for _, helper := range helpersOf(pair.Before) {
			called[helper] = true
		}
	}
	var revisions []claims.Revision
	for _, pair := range c.tests.Pairs {
		// A helper is judged through its callers, unless none is in view.
		if pair.Before.Parent == nil && !called[pair.Before] && (differs.test(pair.After) || differs.test(pair.Before)) {
			revisions = append(revisions, claims.Revision{Before: pair.Before, After: pair.After})
		}
	}
	for _, test := range c.tests.Added {
		if test.Kind == model.Function {
			revisions = append(revisions, claims.Revision{After: test})
		}
	}
	return revisions
}

type differ struct {
	partner func(*model.Test) *model.Test
	known   map[*model.Test]bool
}

func (d differ) test(test *model.Test) bool {
	if differs, known := d.known[test]; known {
		return differs
	}
	d.known[test] = false // ends the recursion of helpers that call each other
	other := d.partner(test)
	d.known[test] = other == nil || other.Body.Digest != test.Body.Digest || slices.ContainsFunc(test.Cases, d.test) ||
		slices.ContainsFunc(helpersOf(test), d.test) || !test.Code.Equal(other.Code)
	return d.known[test]
}

func helpersOf(test *model.Test) []*model.Test {
	var helpers []*model.Test
	for node := range test.Code.All() {
		if node.Helper != nil && node.Helper.Kind == model.Helper {
			helpers = append(helpers, node.Helper)
		}
	}
	return helpers
}

func (c *change) ignores() func(*model.Test) bool {
	lost := map[*model.Test]bool{}
	for _, test := range c.tests.Lost {
		lost[test] = true
	}
	return func(test *model.Test) bool {
		for around := test; around != nil; around = around.Parent {
			if lost[around] {
				return true
			}
		}
		return c.excuses.cover(test)
	}
}

// commentedOut looks for an old check's line among the comments that its file gained.
func (c *change) commentedOut() func(*claims.Check) bool {
	squash := func(s string) string { return strings.Join(strings.Fields(s), "") }
	gained := map[string]string{}
	return func(check *claims.Check) bool {
		places := []model.Position{check.Site, check.Position, {Path: check.Position.Path, Line: check.FailsAt}}
		return slices.ContainsFunc(places, func(at model.Position) bool {
			if _, read := gained[at.Path]; !read {
				var comments strings.Builder
				for _, file := range c.byPath[at.Path] {
					for _, comment := range file.addedComments() {
						comments.WriteString(squash(comment.Text))
					}
				}
				gained[at.Path] = comments.String()
			}
			line := squash(c.sourceLine(at, File.before))
			return len(line) > 5 && strings.Contains(gained[at.Path], line)
		})
	}
}

// assertionViolation states a verdict. Predicate completes "an assertion of TestX ...".
func (c *change) assertionViolation(verdict claims.Verdict, predicate, remedy string) violation {
	v := violation{before: c.blame(verdict.Old), after: c.blame(verdict.New), remedy: remedy}
	var owner *model.Test
	if verdict.Old != nil {
		owner, v.at, v.content = verdict.Old.Owner, v.before, []string{verdict.Old.Key()}
	}
	if verdict.New != nil {
		owner, v.at, v.content = verdict.New.Owner, v.after, append(v.content, verdict.New.Key())
	}
	if verdict.Old != nil && verdict.New != nil {
		c.pointAtChange(&v, verdict.Old.Code(), verdict.New.Code())
	}
	v.message = "an assertion of " + c.asItWas(owner).String() + " " + predicate
	v.content = slices.Concat(owner.Names(), v.content, []string{predicate})
	return v
}

// assertionRule is a rule that reports each assertion with one fate.
func assertionRule(r rule, fate claims.Fate, predicate func(claims.Verdict) string, remedy string) rule {
	r.check = func(c *change) []violation {
		var violations []violation
		for _, verdict := range c.verdicts(fate) {
			violations = append(violations, c.assertionViolation(verdict, predicate(verdict), remedy))
		}
		return violations
	}
	return r
}
