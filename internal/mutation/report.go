package mutation

import (
	"fmt"
	"slices"
	"strings"

	"flow/hygiene/code"
)

// Report is what a campaign found. Each function is in one of its first four lists.
type Report struct {
	Noticed   []*code.Function
	Unnoticed []Survivor
	Unbroken  []*code.Function // none of its mutants could be run
	Untried   []*code.Function // the budget did not reach it

	Mutants    int // that were tried
	Statements int // that are changed
	Unrun      []Unrun
	// StatementsOpen is true if the budget ended before it was known whether most changed statements run.
	StatementsOpen bool
}

// Survivor is a function that can be broken without a test failing.
type Survivor struct {
	Function *code.Function
	Mutants  []code.Mutant
}

func (s Survivor) String() string {
	var tried []string
	for _, mutant := range s.Mutants {
		tried = append(tried, mutant.Does)
	}
	return fmt.Sprintf("the tests still pass when %s is made to %s", s.Function.Name, strings.Join(tried, ", or to "))
}

// Unrun is a place that no test gets to.
type Unrun struct {
	Function   *code.Function
	Line       int
	Statements int // the changed ones that it leads to
}

func (u Unrun) String() string {
	return fmt.Sprintf("the tests still pass when %s is made to raise an error at line %d", u.Function.Name, u.Line)
}

// MostlyUnnoticed reports whether more than half of the functions go unnoticed.
// Those that were tried stand for the rest only if there are enough of them.
func (r Report) MostlyUnnoticed() bool {
	const sample = 6
	counted := len(r.Noticed) + r.missed()
	if counted < sample {
		counted += len(r.Untried)
	}
	return r.missed()*2 > counted
}

// missed counts the unnoticed functions that are held against the change.
func (r Report) missed() int { return len(r.Unnoticed) - len(r.excused()) }

// excused returns the unnoticed functions that only wire up a change of which the tests notice some other part.
func (r Report) excused() []Survivor {
	if len(r.Noticed) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Unnoticed), func(survivor Survivor) bool { return !survivor.Function.IsWiring })
}

// MostlyUnrun reports whether more than half of the changed statements never run.
func (r Report) MostlyUnrun() bool { return isMostOf(r.UnrunStatements(), r.Statements) }

// UnrunStatements counts the changed statements that are known never to run. There may be more.
func (r Report) UnrunStatements() (count int) {
	for _, place := range r.Unrun {
		count += place.Statements
	}
	return count
}

// isMostOf reports whether some statements are more than half of all, and too many to be a stray line or two.
func isMostOf(some, all int) bool { return some > 2 && some*2 > all }
