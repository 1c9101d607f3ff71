// Package mutation finds out whether tests notice a change, by breaking the changed functions one at a time.
//
// It asks two things. Do the tests fail when a function returns a wrong constant? And do they run most of the
// changed statements? A mutant that the tests notice answers both for the place where it stands, so a change
// to one well-tested function takes a single mutant.
package mutation

import (
	"context"
	"slices"
	"time"

	"flow/hygiene/code"
)

// Fate is what became of a mutant.
type Fate int

// The fates.
const (
	Void     Fate = iota // it did not build, or the tests could not run: it counts for nothing
	Killed               // the tests failed or hung
	Survived             // the tests passed
)

// Reach says which tests a mutant meets.
type Reach int

// The reaches.
const (
	Narrow Reach = iota // only those that were written for the change
	Whole               // those, and then all others
)

// Tester runs tests on a mutant.
type Tester func(ctx context.Context, mutant code.Mutant, reach Reach) (Fate, error)

// Budget bounds a campaign. A mutant that is under way at the deadline runs to its end.
type Budget struct {
	// Mutants is the most that are tried. After Enough of them, more are tried only while the verdict is open.
	Mutants, Enough int
	Deadline        time.Time
	// Statements is true if mutants may be spent on finding statements that never run.
	Statements bool
}

// campaign is one run of mutants against a change.
type campaign struct {
	test   Tester
	budget Budget
	blocks *blocks
	report Report
}

// Run breaks the functions in their order, but wiring last.
func Run(ctx context.Context, functions []*code.Function, test Tester, budget Budget) (Report, error) {
	c := &campaign{test: test, budget: budget, blocks: newBlocks(functions)}
	isWiring := func(function *code.Function) bool { return function.IsWiring }
	logic := slices.DeleteFunc(slices.Clone(functions), isWiring)
	wiring := slices.DeleteFunc(slices.Clone(functions), func(function *code.Function) bool { return !isWiring(function) })
	for _, function := range append(logic, wiring...) {
		counted := len(functions) - len(c.report.excused())
		settled := len(c.report.Noticed)*2 >= counted || c.report.missed()*2 > counted
		if !c.canAfford() || settled && c.report.Mutants >= budget.Enough {
			c.report.Untried = append(c.report.Untried, function)
			continue
		}
		if err := c.breakFunction(ctx, function); err != nil {
			return Report{}, err
		}
	}
	for _, survivor := range c.report.excused() {
		c.blocks.leaveOut(survivor.Function)
	}
	if budget.Statements && !c.report.MostlyUnnoticed() {
		if err := c.findUnrun(ctx); err != nil {
			return Report{}, err
		}
	}
	c.report.Statements = c.blocks.total
	c.report.Unrun = c.blocks.unrun()
	return c.report, nil
}

func (c *campaign) canAfford() bool {
	return c.report.Mutants < c.budget.Mutants && time.Now().Before(c.budget.Deadline)
}

func (c *campaign) try(ctx context.Context, mutant code.Mutant, reach Reach) (Fate, error) {
	c.report.Mutants++
	return c.test(ctx, mutant, reach)
}

// breakFunction sorts a function into the report. It is noticed as soon as one of its mutants is killed.
func (c *campaign) breakFunction(ctx context.Context, function *code.Function) error {
	killed, err := c.breakInside(ctx, function)
	if err != nil {
		return err
	}
	start := function.Blocks[0]
	mutants := function.WrongResults(start)
	var survivors []code.Mutant
	for i := 0; !killed && i <= len(mutants); i++ {
		mutant := function.Trap(start) // the last resort, for a function of which no other mutant builds
		if i < len(mutants) {
			mutant = mutants[i]
		} else if len(survivors) > 0 {
			break
		}
		fate, err := c.try(ctx, mutant, Whole)
		if err != nil {
			return err
		}
		killed = fate == Killed
		if fate == Survived {
			survivors = append(survivors, mutant)
		}
	}
	switch {
	case killed:
		c.blocks.markRun(start)
		c.report.Noticed = append(c.report.Noticed, function)
	case len(survivors) > 0:
		c.report.Unnoticed = append(c.report.Unnoticed, Survivor{Function: function, Mutants: survivors})
	default:
		c.report.Unbroken = append(c.report.Unbroken, function)
	}
	return nil
}

// breakInside tries a mutant deep in a function whose start holds little of the change, and reports whether it
// was killed. That shows more than a mutant at the start can: the way to it runs too.
func (c *campaign) breakInside(ctx context.Context, function *code.Function) (bool, error) {
	if !c.budget.Statements || function.Blocks[0].Changed*2 >= function.Changed() || !c.blocks.mayBeMostlyUnrun() {
		return false, nil
	}
	block := c.blocks.mostTelling(function.Blocks)
	mutants := function.WrongResults(block)
	if block.After == nil || len(mutants) == 0 {
		return false, nil
	}
	fate, err := c.try(ctx, mutants[0], Narrow)
	if fate == Killed {
		c.blocks.markRun(block)
	}
	return fate == Killed, err
}

// findUnrun sets traps until it is known whether most of the changed statements run.
func (c *campaign) findUnrun(ctx context.Context) error {
	for c.blocks.mayBeMostlyUnrun() && !isMostOf(c.blocks.count(unrun), c.blocks.total) {
		if !c.canAfford() {
			c.report.StatementsOpen = true
			return nil
		}
		block := c.blocks.mostTelling(c.blocks.all)
		fate, err := c.try(ctx, c.blocks.owners[block].Trap(block), Whole)
		if err != nil {
			return err
		}
		switch fate {
		case Killed:
			c.blocks.markRun(block)
		case Survived:
			c.blocks.markUnrun(block)
		case Void:
			c.blocks.states[block] = unknowable
		}
	}
	return nil
}
