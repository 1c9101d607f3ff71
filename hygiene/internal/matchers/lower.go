package matchers

import (
	"math"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// use is a matcher with its operands. Detail is the third: a tolerance, an upper bound or a message.
type use struct {
	line                      int
	subject, expected, detail *model.Node
}

// oriented puts right a test that gives the expected value where the subject belongs.
func (u use) oriented() use {
	if !u.subject.Is(model.Anything) && expectedness(u.subject) > expectedness(u.expected) {
		u.subject, u.expected = u.expected, u.subject
	}
	return u
}

type lowering = func(use) *model.Node

func itself(u use) *model.Node { return u.subject }

func apply(operator model.Operator) lowering {
	return func(u use) *model.Node { return model.Apply(operator, u.line, u.subject, u.expected) }
}

func compare(operator model.Operator) lowering {
	return func(u use) *model.Node { return Compare(operator, u.line, u.subject, u.expected) }
}

func isNil(u use) *model.Node { return model.Apply(model.Equal, u.line, u.subject, model.Nil(u.line)) }

// boolean compares with true or false, which tells that the subject is a boolean. A comparison tells that by itself.
func boolean(value bool) lowering {
	return func(u use) *model.Node {
		claim := model.Apply(model.Equal, u.line, u.subject, model.Bool(u.line, value))
		if u.subject.Is(model.Operation) && u.subject.Operator() != "[]" {
			return Condition(claim)
		}
		return claim
	}
}

// on lowers a matcher that is about a part of its subject.
func on(part, lower lowering) lowering {
	return func(u use) *model.Node {
		u.subject = part(u)
		return lower(u)
	}
}

func method(name string) lowering {
	return func(u use) *model.Node { return model.Invoke(u.line, model.Field(u.line, u.subject, name)) }
}

func shared(u use) *model.Node  { return Shareable(u.subject) }
func length(u use) *model.Node  { return model.Length(u.line, u.subject) }
func message(u use) *model.Node { return method("getMessage")(u) }

// wildcard is Anything inside an expected value, and otherwise a claim that always holds.
func wildcard(u use) *model.Node {
	if u.subject.Is(model.Anything) {
		return u.subject
	}
	return model.Bool(u.line, true)
}

func sameElements(u use) *model.Node { return apply(model.SameElements)(u.oriented()) }

func near(u use) *model.Node {
	if tolerance, known := u.detail.Value(); known && tolerance == 0 && !u.subject.Is(model.Anything) {
		return Compare(model.Equal, u.line, u.subject, u.expected)
	}
	u = u.oriented()
	return model.Apply(model.Near, u.line, u.subject, u.expected, u.detail)
}

// nearToPlaces turns a number of decimal places into a tolerance.
func nearToPlaces(u use) *model.Node {
	if places, known := u.detail.Value(); known {
		u.detail = model.Float(u.line, math.Pow(10, -places)/2)
	} else {
		u.detail = model.Apply("/", u.line, model.Float(u.line, 1), u.detail)
	}
	return near(u)
}

func between(u use) *model.Node {
	return model.Both(
		Compare(model.GreaterOrEqual, u.line, u.subject, u.expected),
		Compare(model.LessOrEqual, u.line, Shareable(u.subject), u.detail),
	)
}

// oneOf states a choice among a few values that are written out, and otherwise that a collection has the subject.
func oneOf(u use) *model.Node {
	const mostChoices = 16
	isList := func(code *model.Node) bool { return code.Is(model.List) }
	choices := u.expected
	if isList(choices) && len(choices.Kids) == 1 && isList(choices.Kid(0)) {
		choices = choices.Kid(0)
	}
	count := len(choices.Kids)
	if !isList(choices) || count == 0 || count > mostChoices || slices.ContainsFunc(choices.Kids, isList) {
		return model.Apply(model.Contains, u.line, u.expected, u.subject)
	}
	u.expected = choices
	return each(model.Or, u, compare(model.Equal))
}

func containsEach(u use) *model.Node {
	if !u.expected.Is(model.List) {
		return apply(model.Contains)(u)
	}
	return each(model.And, u, apply(model.Contains))
}

func containsNone(u use) *model.Node {
	return each(model.Or, u, apply(model.Contains)).Negated()
}

// each joins a claim for each element of the expected list.
func each(joint model.Operator, u use, lower lowering) *model.Node {
	subject := Shareable(u.subject)
	var claims []*model.Node
	for _, element := range u.expected.Kids {
		claims = append(claims, lower(use{line: u.line, subject: subject, expected: element}))
	}
	return model.Join(joint, u.line, claims)
}

func hasEntry(u use) *model.Node {
	entry := model.Invoke(u.line, model.Field(u.line, u.subject, "get"), u.expected)
	return Compare(model.Equal, u.line, entry, u.detail)
}

func snapshot(u use) *model.Node {
	if u.expected.Is(model.String) {
		u.expected = model.Leaf(model.String, u.line, strings.Join(strings.Fields(u.expected.Text), " "))
	}
	return apply(model.Snapshot)(u)
}

// Raise returns the claim that code raises an error. The type and the message may be nil.
// It serves readers that have to tell those two apart by their form.
func Raise(line int, code, errorType, message *model.Node) *model.Node {
	if message.Is(model.String) && slices.Contains([]string{"", ".", ".*", ".+"}, message.Text) {
		message = nil
	}
	return model.Apply(model.Raises, line, code, errorType, message)
}

func raises(u use) *model.Node        { return Raise(u.line, u.subject, u.expected, u.detail) }
func raisesMessage(u use) *model.Node { return Raise(u.line, u.subject, nil, u.expected) }

// calls is the list of a mock's calls, in the form that jest gives it.
func calls(u use) *model.Node {
	return model.Field(u.line, model.Field(u.line, u.subject, "mock"), "calls")
}

func lastCall(u use) *model.Node       { return model.Field(u.line, calls(u), "last") }
func calledTimes(u use) *model.Node    { return on(on(calls, length), compare(model.Equal))(u) }
func calledWith(u use) *model.Node     { return on(calls, apply(model.Contains))(u) }
func lastCalledWith(u use) *model.Node { return on(lastCall, apply(model.Equal))(u) }

func called(u use) *model.Node {
	return model.Apply(model.Greater, u.line, model.Length(u.line, calls(u)), model.Float(u.line, 0))
}

// once adds to a claim about a mock that it was called one time. It repeats the subject.
func once(lower lowering) lowering {
	return func(u use) *model.Node {
		count := use{line: u.line, subject: u.subject, expected: model.Float(u.line, 1)}
		return model.Both(calledTimes(count), lower(u))
	}
}

// MaxShared is the size, in nodes, of the largest code that is repeated.
const MaxShared = 255

// Shareable returns code that may be repeated without the tree's growing out of bounds:
// the code itself, or a name for it if it is large.
func Shareable(code *model.Node) *model.Node {
	if !code.Exceeds(MaxShared) {
		return code
	}
	return model.Ident(code.Line, model.BodyOf(code).Digest)
}
