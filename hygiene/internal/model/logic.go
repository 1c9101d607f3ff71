package model

import (
	"slices"
	"strconv"
)

var opposites = map[Operator]Operator{
	Equal: NotEqual, NotEqual: Equal, Less: GreaterOrEqual, GreaterOrEqual: Less, Greater: LessOrEqual, LessOrEqual: Greater,
}

var mirrors = map[Operator]Operator{
	Equal: Equal, NotEqual: NotEqual, Coerces: Coerces,
	Less: Greater, Greater: Less,
	LessOrEqual: GreaterOrEqual, GreaterOrEqual: LessOrEqual,
}

// Mirrored returns the comparison that says the same with its operands swapped, or "" if o is no comparison.
func (o Operator) Mirrored() Operator { return mirrors[o] }

// Negated returns the opposite of a claim, with the negation pushed as far in as it goes.
func (n *Node) Negated() *Node {
	if n == nil {
		return nil
	}
	switch operator := n.Operator(); {
	case operator == Negate:
		return n.Kid(0)
	case opposites[operator] != "":
		return Apply(opposites[operator], n.Line, n.Kids...)
	case operator == And:
		return Apply(Or, n.Line, n.Kid(0).Negated(), n.Kid(1).Negated())
	case operator == Or:
		return Apply(And, n.Line, n.Kid(0).Negated(), n.Kid(1).Negated())
	}
	return Apply(Negate, n.Line, n)
}

// Split returns the operands of a chain of And or of Or.
func (n *Node) Split(operator Operator) []*Node {
	if inner := n.Kid(0).Operator(); n.Operator() == Negate && (inner == Negate || inner == And || inner == Or || opposites[inner] != "") {
		return n.Kid(0).Negated().Split(operator)
	}
	if n.Operator() != operator {
		return []*Node{n}
	}
	return append(n.Kid(0).Split(operator), n.Kid(1).Split(operator)...)
}

// Truth evaluates a condition as far as literals decide it.
func (n *Node) Truth() (value, known bool) {
	switch operator := n.Operator(); {
	case n.Is(Constant):
		return n.Text == True, true
	case n.Is(Number):
		number, known := n.Value()
		return number != 0, known
	case n.Is(String):
		return n.Text != "", true
	case operator == Negate:
		value, known = n.Kid(0).Truth()
		return !value, known
	case operator == And || operator == Or:
		decisive := operator == Or
		left, leftKnown := n.Kid(0).Truth()
		right, rightKnown := n.Kid(1).Truth()
		if leftKnown && left == decisive || rightKnown && right == decisive {
			return decisive, true
		}
		return !decisive, leftKnown && rightKnown
	case opposites[operator] != "" || operator == Coerces:
		return n.compare()
	}
	return false, false
}

func (n *Node) compare() (value, known bool) {
	operator := n.Operator()
	left, leftKnown := n.Kid(0).Value()
	right, rightKnown := n.Kid(1).Value()
	if leftKnown && rightKnown {
		return map[Operator]bool{
			Equal: left == right, Coerces: left == right, NotEqual: left != right,
			Less: left < right, LessOrEqual: left <= right, Greater: left > right, GreaterOrEqual: left >= right,
		}[operator], true
	}
	if !n.Kid(0).IsLiteral() || !n.Kid(1).IsLiteral() || operator != Equal && operator != NotEqual && operator != Coerces {
		return false, false
	}
	isEqual := n.Kid(0).String() == n.Kid(1).String()
	if holds, known := n.Kid(1).Truth(); known && n.Kid(0).Is(Constant) && n.Kid(0).Text == Zero {
		isEqual = !holds
	}
	return isEqual == (operator != NotEqual), true
}

// IsLiteral reports whether n is a value written out in full.
func (n *Node) IsLiteral() bool {
	if n.Is(List) {
		return !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return !kid.IsLiteral() })
	}
	return n.Is(String) || n.Is(Number) || n.Is(Constant)
}

// Value evaluates arithmetic on literal numbers.
func (n *Node) Value() (float64, bool) {
	if n.Is(Number) {
		value, err := strconv.ParseFloat(n.Text, 64)
		return value, err == nil
	}
	if !n.Is(Operation) {
		return 0, false
	}
	left, known := n.Kid(0).Value()
	if len(n.Kids) == 1 || !known {
		return -left, known && n.Text == "-"
	}
	right, known := n.Kid(1).Value()
	value, arithmetic := map[string]float64{"+": left + right, "-": left - right, "*": left * right, "/": left / right}[n.Text]
	return value, known && arithmetic
}

// Replace returns a copy of n with each Name put through swap.
func (n *Node) Replace(swap func(name *Node) *Node) *Node {
	if n.Is(Name) {
		return swap(n)
	}
	if n == nil || len(n.Kids) == 0 {
		return n
	}
	copied := *n
	copied.Kids = make([]*Node, len(n.Kids))
	for i, kid := range n.Kids {
		copied.Kids[i] = kid.Replace(swap)
	}
	return &copied
}
