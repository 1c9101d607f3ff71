package skips

import "flow/hygiene/internal/model"

// Place is a point in a test's code, with what must hold to get there and what the names stand for.
type Place struct {
	// InClosure marks a place in a function inside the test.
	InClosure bool

	// owner is the innermost test or case around the place.
	owner *model.Test
	// branch is the innermost one around the place. It is nil for a place outside the test.
	branch *branch
	// exits holds the earlier ways out that would pass over the place.
	exits     []exit
	variables *variables
	// bindings counts those that were made before the place.
	bindings    int
	inLoop      bool
	isStatement bool
}

// branch is code that may not run: an arm of a choice, the body of a loop or closure, or a handler.
type branch struct {
	code *model.Node
	// condition is nil if nothing says when the branch is taken. It is tested at at.
	condition *model.Node
	at        Place
	// opened numbers the branch. Closed is the number of the last branch inside it, or 0 until that is known.
	opened, closed int
	// gaveVerdict is set once the branch itself has failed or skipped the test.
	gaveVerdict bool
	// reached remembers the answer of Place.Conditions, if known is set.
	reached []model.Condition
	known   bool
}

// encloses reports whether inner is b, or is inside it.
func (b *branch) encloses(inner *branch) bool {
	return b.opened <= inner.opened && (b.closed == 0 || inner.opened <= b.closed)
}

// exit is a return, break or continue.
type exit struct {
	from   *branch
	isJump bool
}

// Choice is one arm of an If.
type Choice struct {
	Code *model.Node
	// Taken and NotTaken list the conditions under which the arm runs, and those under which it does not.
	Taken, NotTaken []model.Condition
}

// Choices lists the arms that the place is in, innermost first.
func (p Place) Choices() []Choice {
	var choices []Choice
	for b := p.branch; b != nil; b = b.at.branch {
		if b.condition != nil {
			choices = append(choices, Choice{b.code, b.at.when(b.condition), b.at.when(b.condition.Negated())})
		}
	}
	return choices
}

// SharesChoicesOf reports whether the place is in every arm that other is in.
func (p Place) SharesChoicesOf(other Place) bool {
	for b := other.branch; b != nil; b = b.at.branch {
		if b.condition != nil {
			return b.encloses(p.branch)
		}
	}
	return true
}

// Conditions lists those under which all the branches around the place are taken.
func (p Place) Conditions() []model.Condition {
	b := p.branch
	if b == nil {
		return always()
	}
	if !b.known {
		b.reached = both(b.at.Conditions(), b.at.when(b.condition))
		b.known = true
	}
	return b.reached
}

// reached lists the conditions under which the place is reached: its branches are taken, and no earlier exit is.
func (p Place) reached() []model.Condition {
	conditions := p.Conditions()
	for _, e := range p.exits {
		var avoided []model.Condition
		for b := e.from; !b.encloses(p.branch); b = b.at.branch {
			if b.condition != nil {
				avoided = append(avoided, b.at.when(b.condition.Negated())...)
			}
		}
		// An exit that cannot be avoided is not trusted to hide a skip: it may be a goto.
		if len(avoided) > 0 {
			conditions = both(conditions, avoided)
		}
	}
	return conditions
}

// when lists the conditions under which code is true at the place. Nil code always is.
func (p Place) when(code *model.Node) []model.Condition {
	if code == nil {
		return always()
	}
	return p.whenWithin(code, 0)
}

func (p Place) whenWithin(code *model.Node, hops int) []model.Condition {
	return expand(code, func(term *model.Node) []model.Condition {
		if holds, known := term.Truth(); known {
			return decided(holds)
		}
		bare, negated := unnegated(term)
		if definition, from := p.definition(bare); definition != nil && hops < maxHops {
			return orUnknown(from.whenWithin(negatedIf(negated, definition), hops+1), term)
		}
		return orUnknown(p.variables.split(p.value(term, 0), 0), term)
	})
}

// orUnknown keeps a term that only the value of a name makes false. Code out of
// view may change that value, and a skip that is dropped is never reported.
func orUnknown(alternatives []model.Condition, term *model.Node) []model.Condition {
	if len(alternatives) == 0 {
		return []model.Condition{opaque(single(term).String())}
	}
	return alternatives
}
