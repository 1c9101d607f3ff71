package trace

import (
	"slices"

	"flow/hygiene/internal/api"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/skips"
)

// Bounds on searches that are quadratic. What lies past them is not found, and so counts as lost.
const (
	maxComparisons = 50_000_000
	maxMisses      = 300 // old steps that one new run lacks
)

// Finder finds the tests that do what an old one did.
type Finder struct {
	comparer
	runs map[*model.Test][]run
}

// NewFinder returns a Finder that lets tests follow a change of names and signatures, and do more than they did.
func NewFinder(code *api.Change) *Finder {
	return &Finder{comparer: comparer{code: code}, runs: map[*model.Test][]run{}}
}

// NewStrictFinder returns a Finder for which a test may add claims, but nothing that could bear on the old ones.
func NewStrictFinder(code *api.Change) *Finder {
	f := NewFinder(code)
	f.strict = true
	return f
}

// NewLenientFinder returns a Finder for which a test may also give its old values to the code in another way, if
// the code has turned from the old one. It cannot know that the two ways mean the same.
func NewLenientFinder(code *api.Change) *Finder {
	f := NewFinder(code)
	f.lenient = true
	return f
}

// Candidate is a top-level test after a change. Past, unless it is nil, is another old test that it continues.
// What that did already is nothing that the candidate has taken over.
type Candidate struct{ Test, Past *model.Test }

// Legacy is what became of an old test.
type Legacy struct {
	// Heirs holds the top-level tests that have its steps between them.
	Heirs   []*model.Test
	Renames []Rename
}

// share is the steps of an old run that one new run has.
type share struct {
	heir    *model.Test
	steps   []int
	renames []Rename
}

// Find looks among candidates, the likeliest first, for every input and claim of an old test or case.
// It reports whether all of them are there, and run wherever they did.
func (f *Finder) Find(old *model.Test, candidates []Candidate) (legacy Legacy, survives bool) {
	for _, way := range f.runsOf(old.Root()) {
		if !slices.Contains(way.tests, old) {
			continue
		}
		f.noteWorkedOn(way)
		missing := needed(way)
		for _, share := range f.shares(way, candidates) {
			before := len(missing)
			for _, index := range share.steps {
				delete(missing, index)
			}
			if len(missing) == before {
				continue
			}
			legacy.Renames = append(legacy.Renames, share.renames...)
			if !slices.Contains(legacy.Heirs, share.heir) {
				legacy.Heirs = append(legacy.Heirs, share.heir)
			}
		}
		if len(missing) > 0 {
			return Legacy{}, false
		}
		survives = true
	}
	return legacy, survives
}

func (f *Finder) runsOf(test *model.Test) []run {
	if _, known := f.runs[test]; !known {
		f.runs[test] = runsOf(test)
	}
	return f.runs[test]
}

// needed returns the indexes of the steps that must survive: all but the ways out.
func needed(way run) map[int]bool {
	indexes := map[int]bool{}
	for i, step := range way.steps {
		if step.role != exit {
			indexes[i] = true
		}
	}
	return indexes
}

// shares returns what the candidates' runs have of an old run, the largest share first.
func (f *Finder) shares(old run, candidates []Candidate) []share {
	var shares []share
	all := len(needed(old))
	for _, candidate := range candidates {
		had := 0
		for way := range f.liveRuns(candidate.Past, old) {
			had = max(had, len(f.share(old, way)))
		}
		for way := range f.liveRuns(candidate.Test, old) {
			f.renames = nil
			one := share{heir: candidate.Test, steps: f.share(old, way)}
			one.renames = f.renames
			switch {
			case len(one.steps) <= had:
			case len(one.steps) == all:
				return []share{one}
			default:
				shares = append(shares, one)
			}
		}
	}
	slices.SortStableFunc(shares, func(a, b share) int { return len(b.steps) - len(a.steps) })
	return shares
}

// liveRuns yields the runs of a test, which may be nil, that are skipped nowhere that an old run was not.
func (f *Finder) liveRuns(test *model.Test, old run) func(func(run) bool) {
	return func(yield func(run) bool) {
		if test == nil || f.work > maxComparisons {
			return
		}
		had := skips.NewSet(skipsOf(old))
		for _, way := range f.runsOf(test) {
			isLive := !slices.ContainsFunc(skipsOf(way), func(skip model.Skip) bool { return !had.Covers(skip) })
			if isLive && !yield(way) {
				return
			}
		}
	}
}

func skipsOf(way run) (all []model.Skip) {
	for _, test := range way.tests {
		all = append(all, test.Skips...)
	}
	return all
}

// share returns the indexes of the old steps that a new run has, each after the actions that came before it.
// Claims about one subject keep their order too, since a call that is repeated may give another answer each time.
func (f *Finder) share(old, now run) (indexes []int) {
	partners := make([]int, len(now.steps)) // the index of each one's old step, plus one
	afterClaim := map[string]int{}          // by subject
	from, misses := 0, 0
	for i, step := range old.steps {
		for from < len(partners) && partners[from] != 0 {
			from++
		}
		at := from
		if step.role == claim {
			at = max(at, afterClaim[step.subject])
		}
		for at < len(now.steps) && (partners[at] != 0 || !f.sameStep(step, now.steps[at])) {
			at++
		}
		if at == len(now.steps) && (step.role == action || misses == maxMisses) {
			break
		}
		if at == len(now.steps) {
			misses++
			continue
		}
		partners[at] = i + 1
		switch step.role {
		case action:
			from = at + 1
		case claim:
			afterClaim[step.subject] = at + 1
		}
	}
	for at, partner := range partners[:f.firstIntruder(now, partners)] {
		if partner != 0 && now.steps[at].role != exit {
			indexes = append(indexes, partner-1)
		}
	}
	return indexes
}

// firstIntruder returns the index of the first new step that may keep those after it from doing what they did.
func (f *Finder) firstIntruder(now run, partners []int) int {
	used := map[*model.Node]bool{}
	for i, step := range now.steps {
		if f.strict && (partners[i] != 0 || step.role == claim) {
			for node := range step.code.All() {
				used[node] = true
			}
		}
	}
	for i, step := range now.steps {
		hasEffect := step.role == action || step.code.Is(model.Invocation) && !used[step.code]
		if partners[i] != 0 || step.role != exit && (!f.strict || !hasEffect) {
			continue
		}
		if now.tests[len(now.tests)-1].IsSupport() { // its callers' steps are still to come
			return 0
		}
		return i
	}
	return len(now.steps)
}
