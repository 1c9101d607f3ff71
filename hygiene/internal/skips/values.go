package skips

import (
	"strconv"
	"strings"

	"flow/hygiene/internal/model"
)

// value returns code with its names replaced by what they stand for at the place.
// Renaming a variable then changes nothing, and redefining it does. Hops counts
// the names that were followed to get to code.
func (p Place) value(code *model.Node, hops int) *model.Node {
	if !p.variables.affords(1) {
		return code
	}
	if code.Is(model.Name) {
		return p.valueOfName(code, hops)
	}
	return withKids(code, func(kid *model.Node) *model.Node {
		if kid.Is(model.Name) && code.Helper != nil && kid == code.Kid(0) {
			return kid // the name of a helper is no variable
		}
		value := p.value(kid, hops)
		if c := p.variables.columns[value]; c != nil && isOwnerIn(code, kid) {
			return c.asOwner
		}
		return value
	})
}

func (p Place) valueOfName(name *model.Node, hops int) *model.Node {
	b := p.lookUp(name.Text)
	switch {
	case b == nil:
		return p.valueFromOutside(name, hops)
	case b.column != nil:
		return b.column.asValue
	case !isWorthFollowing(b.value, hops):
		return name
	}
	value := b.at.value(b.value, hops+1)
	if !b.at.branch.encloses(p.branch) {
		return p.eitherValue(name, b, value, hops)
	}
	if p.mayChange(name, value) {
		return undecided(value)
	}
	return value
}

// valueFromOutside reads a name that the test has not bound: a parameter, or a name of the file or class.
func (p Place) valueFromOutside(name *model.Node, hops int) *model.Node {
	if index := p.parameter(name.Text); index >= 0 {
		return model.Ident(name.Line, parameterPrefix+strconv.Itoa(index))
	}
	value := p.variables.outerValue(name.Text)
	if !isWorthFollowing(value, hops) {
		return name
	}
	// Readers put constants in place, so this is a variable, which other code may set.
	// Its name tells it from others that start out the same.
	if isDecided(value) {
		return model.Ident(name.Line, name.Text+"="+value.String())
	}
	return p.outside().value(value, hops+1)
}

// eitherValue stands for a variable whose latest assignment may not have happened.
// Its parts are the value that it would then have, what decides that, and the value before.
func (p Place) eitherValue(name *model.Node, b *binding, value *model.Node, hops int) *model.Node {
	either := model.New(model.Other, name.Line, value)
	for around := b.at.branch; !around.encloses(p.branch) && p.variables.affords(1); around = around.at.branch {
		if around.condition != nil {
			either.Kids = append(either.Kids, around.at.value(around.condition, hops+1))
		}
	}
	if previous := b.at.valueOfName(name, hops+1); previous != name {
		either.Kids = append(either.Kids, previous)
	}
	if len(either.Kids) == 1 {
		return undecided(value)
	}
	return either
}

// definition returns the code that a name is sure to stand for, and the place where that is computed.
// It returns nil for any other code.
func (p Place) definition(name *model.Node) (*model.Node, Place) {
	if !name.Is(model.Name) || !p.variables.affords(1) {
		return nil, p
	}
	b := p.lookUp(name.Text)
	if b == nil && p.parameter(name.Text) < 0 {
		if value := p.variables.outerValue(name.Text); isWorthFollowing(value, 0) && !isDecided(value) {
			return value, p.outside()
		}
	}
	if b == nil || !isWorthFollowing(b.value, 0) || !b.at.branch.encloses(p.branch) || p.mayChange(name, b.value) {
		return nil, p
	}
	return b.value, b.at
}

// isWorthFollowing reports whether a value should take the place of its name.
// Only the condition's own names are followed to a call, a collection or a
// closure. Further back lies the test's set-up, which is free to change.
func isWorthFollowing(value *model.Node, hops int) bool {
	if value == nil || hops >= maxHops || value.Exceeds(maxValueSize) {
		return false
	}
	if value.Is(model.Member) && strings.HasPrefix(value.Text, partPrefix) {
		value = value.Kid(0)
	}
	isSetUp := value.Is(model.Invocation) || value.Is(model.List) || value.Is(model.Closure)
	return hops == 0 || !isSetUp
}

// mayChange reports whether a variable's literal value may be another by the time it is read.
func (p Place) mayChange(name, value *model.Node) bool {
	return isDecided(value) && (value.Is(model.List) || p.variables.uses().writes[name.Text] > 1)
}

// isDecided reports whether literals alone make up a value.
func isDecided(value *model.Node) bool {
	_, isTruth := value.Truth()
	_, isNumber := value.Value()
	return isTruth || isNumber || value.IsLiteral()
}

// undecided returns code that has the same key as value, and that no condition is decided by.
func undecided(value *model.Node) *model.Node {
	if !isDecided(value) {
		return value
	}
	return model.Ident(value.Line, value.String())
}
