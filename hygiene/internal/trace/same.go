package trace

import (
	"slices"
	"strings"

	"flow/hygiene/internal/api"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// Rename is a name that an old test used, and the one that stands in its place.
type Rename struct{ Old, New string }

// place says how a value is used, and so how it may differ.
type place int

const (
	expected place = iota // by names alone
	subject               // it is computed by the test
	argument              // it is handed to a call
)

// comparer tells whether new code does what old code did.
type comparer struct {
	code *api.Change
	// strict refuses the further fields of an input that no signature asks for.
	strict bool
	// lenient lets an input take another form where the code retires a name that it used.
	lenient bool
	renames []Rename
	work    int
	// workedOn holds the values that the old run at hand changes or calls for their effect.
	workedOn map[*model.Node]bool
}

func (c *comparer) sameStep(old, now step) bool {
	if old.role != now.role && max(old.role, now.role) > action {
		return false
	}
	taken := len(c.renames)
	isSame := (c.same(old.code, now.code, subject) || c.lenient && c.mayFollow(old, now)) && c.sameAll(old.under, now.under, subject)
	if !isSame {
		c.renames = c.renames[:taken]
	}
	return isSame
}

func (c *comparer) sameAll(old, now []*model.Node, at place) bool {
	return slices.EqualFunc(old, now, func(a, b *model.Node) bool { return c.same(a, b, at) })
}

func (c *comparer) same(old, now *model.Node, at place) bool {
	c.work++
	switch {
	case old == nil || now == nil:
		return old == now
	case c.unwrapped(now) != nil && c.same(old, c.unwrapped(now), at), c.unwrapped(old) != nil && c.same(c.unwrapped(old), now, at):
		return true
	case old.Is(model.Constant) && old.Text == model.Zero, now.Is(model.Constant) && now.Text == model.Zero:
		return isFalse(old) && isFalse(now)
	case old.Dotted() != "" && now.Dotted() != "" && old.Word() == now.Word() && c.code.Moves(old.Word()):
		return true
	case old.Form != now.Form || old.IsSet != now.IsSet:
		return false
	case old.Is(model.Invocation):
		return c.sameCall(old, now, at)
	case old.Is(model.Name) || old.Is(model.Member):
		return c.sameName(old.Text, now.Text) && c.sameAll(old.Kids, now.Kids, min(at, subject))
	case old.Is(model.String) && at == argument: // it may name what is to be mocked
		return old.Text == now.Text || slices.EqualFunc(strings.Split(old.Text, "."), strings.Split(now.Text, "."), c.sameName)
	case isRecord(old) && isRecord(now):
		return c.sameEntries(old.Kids, now.Kids, at)
	case old.Is(model.Operation) && len(old.Kids) > 0 && len(now.Kids) > 0:
		return old.Text == now.Text && c.same(old.Kids[0], now.Kids[0], min(at, subject)) && c.sameAll(old.Kids[1:], now.Kids[1:], expected)
	}
	return old.Text == now.Text && c.sameAll(old.Kids, now.Kids, at)
}

func isFalse(code *model.Node) bool {
	holds, known := code.Truth()
	return known && !holds
}

func (c *comparer) sameName(old, now string) bool {
	if old != now && c.code.Renames(old, now) {
		c.renames = append(c.renames, Rename{old, now})
		return true
	}
	return old == now
}

// unwrapped returns the value inside code that only takes it out of a new kind of result. Otherwise it returns nil.
func (c *comparer) unwrapped(code *model.Node) *model.Node {
	var call *model.Node
	switch {
	case code.Is(model.Member) && code.Text == "0":
		call = code.Kid(0)
	case code.Is(model.Invocation) && strs.Listed("get join orElseThrow", code.Word()):
		call = code.Kid(0).Kid(0)
	}
	if call.Is(model.Invocation) && (c.code.Calls(call.Word(), call.Word()).Result || c.code.Adds(call.Word())) {
		return call
	}
	return nil
}

// sameEntries lets the input of a call gain fields.
func (c *comparer) sameEntries(old, now []*model.Node, at place) bool {
	if len(now) < len(old) || len(now) > len(old) && (at != argument || c.strict) {
		return false
	}
	for i, entry := range old {
		isKept := func(other *model.Node) bool {
			return c.sameName(entry.Kid(0).Text, other.Kid(0).Text) && c.same(entry.Kid(1), other.Kid(1), at)
		}
		if !slices.ContainsFunc(now[i:i+1+len(now)-len(old)], isKept) { // a list of pairs looks the same, so the order counts
			return false
		}
	}
	return true
}

func (c *comparer) sameCall(old, now *model.Node, at place) bool {
	if !c.same(old.Kid(0), now.Kid(0), at) {
		return false
	}
	change := c.code.Calls(old.Word(), now.Word())
	had, has := old.Kids[1:], now.Kids[1:]
	if at != expected {
		at = argument
	}
	if c.sameAll(had, has, at) {
		return true
	}
	if change.Parameters {
		return c.keepsArguments(had, has, change)
	}
	if len(had) == 0 && len(has) > 0 && at == argument && !c.strict && c.isSetUp(old) { // it had no fields to lose
		return len(has) == 1 && isRecord(has[0]) || isRecord(model.New(model.List, 0, has...))
	}
	named := slices.IndexFunc(had, (*model.Node).IsEntry)
	return named >= 0 && len(has) > len(had) && c.sameAll(had[:named], has[:named], at) &&
		c.same(model.New(model.List, 0, had[named:]...), model.New(model.List, 0, has[named:]...), at)
}

// isSetUp reports whether a call makes something that the test goes on to work on, by code that the change leaves alone.
func (c *comparer) isSetUp(call *model.Node) bool {
	return c.workedOn[call] && !c.code.Declares(call.Word())
}

// noteWorkedOn finds the calls whose results a run's actions are made on.
func (c *comparer) noteWorkedOn(old run) {
	c.workedOn = map[*model.Node]bool{}
	for _, step := range old.steps {
		if step.role != action {
			continue
		}
		owner := step.code.Kid(0)
		for owner.Is(model.Member) {
			owner = owner.Kid(0)
		}
		c.workedOn[owner] = true
	}
}

// keepsArguments reports whether a call of a function with other parameters passes the values that it did.
// They may be in another order, named or gathered in an object. As many may come or go as the parameters did.
func (c *comparer) keepsArguments(had, has []*model.Node, change api.CallChange) bool {
	isSwitch := func(added *model.Node) bool { return added.Equal(model.Bool(0, true)) }
	if len(has)-len(had) > change.Added {
		return false
	}
	if len(has) > len(had) && change.Unchecked && slices.ContainsFunc(spread(has[len(had):]), isSwitch) {
		return false // the old call is still good, and must give the old answer
	}
	isKept := func(old, now *model.Node) bool { return c.same(old, now, argument) }
	isFrom := func(now, old *model.Node) bool { return c.same(old, now, argument) }
	return isAmong(valuesOf(had), spread(has), isKept) || isAmong(valuesOf(has), spread(had), isFrom)
}

// valuesOf returns arguments less their names.
func valuesOf(arguments []*model.Node) []*model.Node {
	values := slices.Clone(arguments)
	for i, argument := range values {
		if argument.IsEntry() {
			values[i] = argument.Kid(1)
		}
	}
	return values
}

// spread returns arguments, and the values that each of them gathers or wraps.
func spread(arguments []*model.Node) []*model.Node {
	values := slices.Concat(arguments, valuesOf(arguments))
	for _, argument := range valuesOf(arguments) {
		if argument.Is(model.List) || argument.Is(model.Invocation) {
			values = append(values, valuesOf(argument.Kids)...)
		}
	}
	return values
}

func isAmong(some, all []*model.Node, same func(one, other *model.Node) bool) bool {
	for _, one := range some {
		at := slices.IndexFunc(all, func(other *model.Node) bool { return same(one, other) })
		if at < 0 {
			return false
		}
		found := all[at]
		all = slices.DeleteFunc(all, func(other *model.Node) bool { return other == found })
	}
	return true
}
