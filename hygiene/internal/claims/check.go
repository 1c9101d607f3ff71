// Package claims works out what a test asserts, and what a change did to each
// of its assertions. It reads the model's code, so it holds for every language.
package claims

import (
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
)

// Check is one thing that must hold for a test to pass.
type Check struct {
	// Position is where it is written, which may be inside a helper.
	Position model.Position
	// FailsAt is the line of the statement that fails the test, if that is apart from the claim.
	FailsAt int
	// Site is the line of the test itself that leads to it.
	Site model.Position
	// Helper is the one that it is written in, if any.
	Helper *model.Test
	// Owner is the test, or the subtest, that it is part of.
	Owner *model.Test
	// Dead says why its failure cannot fail the test, completing "the assertion ...".
	Dead string

	written  claim // with a helper's arguments put in
	claim          // with variables replaced by their values too
	guards   []*model.Node
	exits    []Exit
	loops    []*model.Node // what the loops around it run over
	via      *model.Node   // the call of the outermost helper that it is in
	boolean  bool          // it was written as a comparison with true or false
	sorted   bool          // a statement before it sorted its subject
	inOrder  []string      // all that statements before it sorted
	opaque   bool          // a call of something out of view, with a name that promises a check
	optional bool          // it is in one of several arms that each give a verdict
	called   bool          // it is in a callback
	refuses  bool          // it fails a call that a stub or helper has no answer for
	supports bool          // it is in a stub, a set-up or a clean-up
	aside    bool          // it guards set-up or a stand-in, and is not what the test is about
	echo     echo

	place float64 // where an old one stands among those of its test that changed, from 0 to 1
	taken bool    // a new one has its partner
}

// Exit is a way out of a test that passes over later checks.
type Exit struct {
	Position model.Position
	// When is nil if it is always taken.
	When *model.Node

	ownChoice bool // it only leaves a stub, a set-up or a clean-up that has done its work
}

// Key identifies what the check claims.
func (c *Check) Key() string { return c.key }

// hurdles counts the conditions and ways out that may keep the check from running.
func (c *Check) hurdles() int { return len(c.guards) + len(c.exits) }

// claim is a condition taken apart.
type claim struct {
	code              *model.Node
	key               string
	operator          model.Operator // empty for bare truthiness
	negated           bool
	subject, expected *model.Node
	topic             string // the key of the subject without a view around it; empty if that is a literal
}

func newClaim(code *model.Node) claim {
	code = simplify(code)
	c := claim{code: code, key: code.String(), subject: code}
	if code.Operator() == model.Negate {
		c.negated, code = true, code.Kid(0)
		c.subject = code
	}
	if _, known := strengths[code.Operator()]; known {
		c.operator, c.subject, c.expected = code.Operator(), code.Kid(0), code.Kid(1)
	}
	if c.operator == model.Or {
		first := newClaim(code.Split(model.Or)[0])
		c.subject, c.expected = first.subject, nil
	}
	if viewed := c.viewed(); !viewed.IsLiteral() {
		c.topic = viewed.String()
	}
	return c
}

// withoutConversion returns the claim with a plain equality in place of one that converts.
func (c claim) withoutConversion() claim {
	if c.operator != model.Coerces {
		return c
	}
	code := model.Apply(model.Equal, c.code.Line, c.subject, c.expected)
	if c.negated {
		code = code.Negated()
	}
	return newClaim(code)
}

// simplify gives the different spellings of one claim the same form.
func simplify(code *model.Node) *model.Node {
	operator := code.Operator()
	if operator == model.Negate {
		return simplify(code.Kid(0)).Negated()
	}
	if operator.Mirrored() == "" {
		return code
	}
	code = matchers.Compare(operator, code.Line, code.Kid(0), code.Kid(1))
	if condition := matchers.Condition(code); condition != code {
		return simplify(condition)
	}
	// In cmp.Diff(a, b) != "", the left side is itself the claim that they differ.
	left := code.Kid(0)
	isDifference := (left.Operator() == model.NotEqual || left.Operator() == model.Negate) && isEmpty(code.Kid(1))
	switch {
	case isDifference && code.Operator() == model.NotEqual:
		return simplify(left)
	case isDifference && code.Operator() == model.Equal:
		return simplify(left).Negated()
	}
	return code
}

func isEmpty(value *model.Node) bool {
	truth, known := value.Truth()
	return known && !truth || value.Is(model.List) && len(value.Kids) == 0
}

// literals returns the strings and numbers in some code.
func literals(code ...*model.Node) []string {
	var values []string
	for _, root := range code {
		for node := range root.All() {
			if node.Is(model.String) || node.Is(model.Number) {
				values = append(values, node.Text)
			}
		}
	}
	return values
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(value string) bool { return !slices.Contains(all, value) })
}

// holds reports whether part occurs in whole. Both are strings of code.
func holds(whole, part string) bool { return strings.Contains(" "+whole+" ", " "+part+" ") }
