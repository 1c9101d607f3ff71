package model

import (
	"slices"
	"strings"
)

// Condition is a set of terms that must all hold, ordered by key. An empty one
// always holds. "a or b" is stated as two conditions.
type Condition []Term

// Term is a part of a condition that has no "and" or "or" at its top.
type Term struct {
	Code *Node
	// Key is equal for terms that say the same.
	Key string
	// Subject is the key of the left side of an Equal or NotEqual, and "" for any other term.
	Subject string
}

// IsExclusion reports whether the term only rules out one value of its subject.
func (t Term) IsExclusion() bool { return t.Code.Operator() == NotEqual }

// Always reports whether the condition holds wherever the test runs.
func (c Condition) Always() bool { return len(c) == 0 }

// And returns the condition under which both c and other hold.
func (c Condition) And(other Condition) Condition {
	both := slices.Concat(c, other)
	slices.SortStableFunc(both, compareTerms)
	both = slices.CompactFunc(both, func(a, b Term) bool { return a.Key == b.Key })
	var needed Condition
	for _, term := range both {
		if !both.rulesOut(term) {
			needed = append(needed, term)
		}
	}
	return needed
}

// rulesOut reports whether term is "x != a" and c has "x == b". An arm of a
// switch so has the same condition whichever arms come before it.
func (c Condition) rulesOut(term Term) bool {
	return term.IsExclusion() && slices.ContainsFunc(c, func(other Term) bool {
		return other.Code.Operator() == Equal && other.Subject == term.Subject && !other.Code.Kid(1).Equal(term.Code.Kid(1))
	})
}

// Implies reports whether other holds wherever c does, as far as their terms tell.
func (c Condition) Implies(other Condition) bool {
	for _, term := range other {
		if _, found := slices.BinarySearchFunc(c, term, compareTerms); !found && !c.rulesOut(term) {
			return false
		}
	}
	return true
}

// String is equal for conditions that have the same terms.
func (c Condition) String() string {
	keys := make([]string, len(c))
	for i, term := range c {
		keys[i] = term.Key
	}
	return strings.Join(keys, " && ")
}

func compareTerms(a, b Term) int { return strings.Compare(a.Key, b.Key) }
