package mutation

import (
	"slices"

	"flow/hygiene/code"
)

// state is what is known of whether the tests run a block.
type state int

const (
	unknown state = iota
	run
	unrun
	unknowable // a trap in it does not build
)

// blocks is what the mutants have shown so far of the changed functions' blocks.
// If one runs, so do those on the way to it. If one does not, neither do those that it leads to.
type blocks struct {
	all    []*code.Block // each comes after those on the way to it
	owners map[*code.Block]*code.Function
	states map[*code.Block]state
	total  int // of changed statements
}

func newBlocks(functions []*code.Function) *blocks {
	b := &blocks{owners: map[*code.Block]*code.Function{}, states: map[*code.Block]state{}}
	for _, function := range functions {
		b.total += function.Changed()
		for _, block := range function.Blocks {
			b.all = append(b.all, block)
			b.owners[block] = function
		}
	}
	return b
}

// leaveOut takes a function's statements out of the count.
func (b *blocks) leaveOut(function *code.Function) {
	b.total -= function.Changed()
	b.all = slices.DeleteFunc(b.all, func(block *code.Block) bool { return b.owners[block] == function })
}

func (b *blocks) markRun(block *code.Block) {
	for ; block != nil; block = block.After {
		b.states[block] = run
	}
}

func (b *blocks) markUnrun(block *code.Block) {
	b.states[block] = unrun
	for _, later := range b.all {
		if b.states[later.After] == unrun {
			b.states[later] = unrun
		}
	}
}

// count returns how many changed statements are in a state.
func (b *blocks) count(wanted state) (count int) {
	for _, block := range b.all {
		if b.states[block] == wanted {
			count += block.Changed
		}
	}
	return count
}

func (b *blocks) mayBeMostlyUnrun() bool { return isMostOf(b.count(unrun)+b.count(unknown), b.total) }

// mostTelling returns the candidate at which a mutant would settle the most changed statements, or nil if all are known.
func (b *blocks) mostTelling(candidates []*code.Block) (best *code.Block) {
	worth := map[*code.Block]int{}
	for _, block := range candidates {
		if b.states[block] != unknown {
			continue
		}
		for earlier := block; earlier != nil; earlier = earlier.After {
			worth[earlier] += block.Changed
			if b.states[earlier] == unknown {
				worth[block] += earlier.Changed * b.optimism()
			}
		}
	}
	for _, block := range candidates {
		if b.states[block] == unknown && (best == nil || worth[block] > worth[best]) {
			best = block
		}
	}
	return best
}

// optimism weighs what a kill would settle: double, since most code runs, but nothing once a trap has survived,
// so that the search then starts at the top of what may never run.
func (b *blocks) optimism() int {
	for _, known := range b.states {
		if known == unrun {
			return 0
		}
	}
	return 2
}

// unrun returns the outermost places that never run and that lead to a changed statement.
func (b *blocks) unrun() []Unrun {
	var places []Unrun
	index := map[*code.Block]int{}
	for _, block := range b.all {
		if b.states[block] != unrun || block.Changed == 0 {
			continue
		}
		top := block
		for b.states[top.After] == unrun {
			top = top.After
		}
		if _, found := index[top]; !found {
			index[top] = len(places)
			places = append(places, Unrun{Function: b.owners[top], Line: top.Line})
		}
		places[index[top]].Statements += block.Changed
	}
	return places
}
