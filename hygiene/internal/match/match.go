// Package match decides which test after a change is which test before it. It
// looks across the whole diff, so that a move is no deletion.
package match

import (
	"slices"

	"flow/hygiene/internal/model"
)

// Pair is one test, case or helper on both sides of a change.
type Pair struct {
	Before, After *model.Test
	// Renamed marks a top-level test that is known again by its body alone.
	Renamed bool
}

// Result accounts for the tests of a change.
type Result struct {
	Pairs []Pair
	// Lost holds the outermost tests and cases that are gone, and no helpers.
	Lost []*model.Test
	// Added holds all that is new, helpers and nested cases included.
	Added []*model.Test

	partners  map[*model.Test]*model.Test
	newSuites map[string]bool
}

// Partner returns test as it is on the other side of the change, or nil.
func (r *Result) Partner(test *model.Test) *model.Test { return r.partners[test] }

// IsNewSuite reports whether a suite has tests in view, and all of them are new.
func (r *Result) IsNewSuite(suite string) bool { return r.newSuites[suite] }

// Tests matches the two sides. renames maps a file's old path to its new one.
func Tests(before, after []*model.File, renames map[string]string) *Result {
	m := matcher{
		Result:  &Result{partners: map[*model.Test]*model.Test{}, newSuites: map[string]bool{}},
		before:  flatten(before),
		after:   flatten(after),
		renamed: map[*model.File]string{},
		old:     map[*model.File]bool{},
	}
	for _, file := range before {
		m.renamed[file], m.old[file] = renames[file.Path], true
	}
	for _, stage := range stages() {
		m.run(stage)
	}
	for _, file := range before {
		m.collectLost(file.Tests)
	}
	m.Lost = slices.DeleteFunc(m.Lost, m.duplicates())
	m.Added = m.after
	for _, test := range m.Added {
		if test.Kind == model.Function {
			m.newSuites[test.File.Suite] = true
		}
	}
	for _, pair := range m.Pairs {
		if pair.After.Kind == model.Function {
			delete(m.newSuites, pair.After.File.Suite)
		}
	}
	return m.Result
}

type matcher struct {
	*Result
	// before and after hold what has no partner yet.
	before, after []*model.Test
	renamed       map[*model.File]string
	old           map[*model.File]bool
}

func flatten(files []*model.File) []*model.Test {
	var tests []*model.Test
	for _, file := range files {
		tests = slices.AppendSeq(tests, file.All())
	}
	return tests
}

// run pairs the tests to which a stage gives equal keys.
func (m *matcher) run(s stage) {
	candidates, demoted := map[key][]*model.Test{}, map[*model.Test]bool{}
	for _, test := range m.after {
		if s.applies(test) || (s.orInto != nil && s.orInto(test)) {
			k := m.key(test, s.same)
			candidates[k] = append(candidates[k], test)
		}
	}
	for _, test := range m.before {
		if !s.applies(test) {
			continue
		}
		k := m.key(test, s.same)
		queue := candidates[k]
		at := choose(test, queue, s.same&gist != 0)
		if at < 0 {
			continue
		}
		partner := queue[at]
		copy(queue[1:], queue[:at])
		candidates[k] = queue[1:]
		if s.demotes {
			demoted[test] = partner.Kind == model.Helper
			continue
		}
		m.partners[test], m.partners[partner] = partner, test
		m.Pairs = append(m.Pairs, Pair{
			Before:  test,
			After:   partner,
			Renamed: test.Kind == model.Function && test.Name != partner.Name,
		})
	}
	paired := func(test *model.Test) bool { return m.partners[test] != nil || demoted[test] }
	m.before, m.after = slices.DeleteFunc(m.before, paired), slices.DeleteFunc(m.after, paired)
}

// choose returns the index of test's partner among candidates, or -1.
func choose(test *model.Test, candidates []*model.Test, bySimilarity bool) int {
	// Edits mostly keep their order, so a bounded look ahead finds them in linear time.
	const lookAhead, leastRetained = 128, 0.5
	if !bySimilarity {
		return min(0, len(candidates)-1)
	}
	best, bestShare := -1, 0.0
	for i, candidate := range candidates[:min(len(candidates), lookAhead)] {
		if share := test.Body.Retained(candidate.Body); share >= leastRetained && share > bestShare {
			best, bestShare = i, share
		}
	}
	return best
}

func (m *matcher) collectLost(tests []*model.Test) {
	survives := func(test *model.Test) bool { return m.partners[test] != nil }
	for _, test := range tests {
		// A subtest that only grouped others is no loss while some of them run.
		regrouped := test.Kind == model.Subtest && slices.ContainsFunc(test.Cases, survives)
		if test.IsSupport() && !survives(test) && m.hasLivingTwin(test) {
			continue
		}
		if survives(test) || test.IsSupport() || regrouped {
			m.collectLost(test.Cases)
		} else {
			m.Lost = append(m.Lost, test)
		}
	}
}

// hasLivingTwin reports whether a helper with rows was one of several copies in a suite, of which another has moved to a shared place.
func (m *matcher) hasLivingTwin(helper *model.Test) bool {
	return len(helper.Cases) > 0 && slices.ContainsFunc(m.Pairs, func(pair Pair) bool {
		isCopy := pair.After.Name == helper.Name && pair.After.File.Suite == helper.File.Suite && pair.After.Body.Digest == helper.Body.Digest
		return isCopy && pair.After.File.Path != pair.Before.File.Path && slices.EqualFunc(pair.After.Cases, helper.Cases, func(a, b *model.Test) bool {
			return a.Body.Digest == b.Body.Digest
		})
	})
}

// duplicates returns a test for a lost one whose twin, beside it and under the same hooks, still runs.
func (m *matcher) duplicates() func(*model.Test) bool {
	type twin struct {
		file        *model.File
		group, body string
	}
	isPlain := func(test *model.Test) bool {
		skipsByItself := slices.ContainsFunc(test.Skips, func(skip model.Skip) bool { return skip.Via == "" })
		return test.Kind == model.Function && len(test.Cases) == 0 && !skipsByItself && test.Code.Has(model.Assert, model.Fail)
	}
	survivors := map[twin]*model.Test{}
	for _, pair := range m.Pairs {
		if len(m.Lost) > 0 && isPlain(pair.After) && pair.Before.Body.Digest == pair.After.Body.Digest {
			survivors[twin{pair.Before.File, pair.Before.Group, pair.Before.Body.Digest}] = pair.Before
		}
	}
	return func(lost *model.Test) bool {
		survivor := survivors[twin{lost.File, lost.Group, lost.Body.Digest}]
		return survivor != nil && isPlain(lost) && slices.Equal(survivor.Hooks, lost.Hooks)
	}
}
