package claims

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// isErrorGuard reports whether the check only says that a call returned no error.
func (c *Check) isErrorGuard() bool {
	if c.FailsAt > 0 && c.operator == model.IsA && c.expected.Word() == "is_ok" { // Err(e) => panic!()
		return true
	}
	if c.subject.Is(model.Invocation) && (promisesCheck(c.subject) || startsWithWord(c.subject.Word(), "compare")) {
		return false // the error is the verdict of a check
	}
	return c.isAboutAnError()
}

// isAboutAnError reports whether the check says that a variable holds no error.
func (c *Check) isAboutAnError() bool {
	isNone := c.operator == model.Equal && c.expected.Is(model.Constant) || c.operator == "" && c.negated
	return isNone && (isErrorName(c.written.subject.Word()) && !c.written.subject.Is(model.Invocation) || c.written.subject.Word() == caught)
}

// isAbsorbed reports whether a wider check took over what old checked: a
// comparison of whole values, a loop over a table, or a helper that is out of view.
func (c *comparison) isAbsorbed(old *Check) bool {
	expected := literals(old.expected)
	if old.opaque || old.operator == model.Satisfies {
		expected = literals(old.written.code)
	}
	subject := old.subject.String()
	return slices.ContainsFunc(c.near(old), func(wider *Check) bool {
		values := literals(wider.code)
		switch {
		case !wider.canFail(), losesPosition(old, wider), leavesOut(old, wider), c.lossInFolding(old, wider) != "":
			return false
		case takesIn(old, wider) && wider.hurdles() <= old.hurdles():
			return true
		case len(wider.loops) > len(old.loops) || len(c.After.Cases) > len(c.Before.Cases):
			wanted := slices.Concat(expected, literals(old.written.code))
			isComparable := len(wanted) > 0 || old.operator == wider.operator
			wanted = slices.DeleteFunc(wanted, func(value string) bool { return c.rowValues[value] })
			isInRow := c.folding != nil && c.folding.runsForRows(wider) && anyHas(c.folding.turns, literals(old.code))
			return isComparable && (len(wanted) == 0 || isInRow || subset(wanted, slices.Concat(values, literals(wider.loops...))))
		case wider.strength() == exact && wider.expected.Is(model.List) && wider.expected.IsLiteral() && wraps(old.subject, unconverted(wider.subject)) &&
			(old.strength() < exact || subset(expected, values)):
			return true
		case wider.operator == model.Raises && old.operator == model.IsA:
			return wider.expected.String() == old.expected.String()
		case wider.operator == model.Raises && old.operator == model.Equal && wider.code.Kid(2) != nil && wider.code.Kid(2).Equal(old.expected):
			return true // the error's message moved into the check that it is raised
		case wider.opaque || wider.operator == model.Satisfies || wider.operator == model.Raises:
			return len(expected) > 0 && subset(expected, values) || wider.opaque && !old.opaque && len(expected) == 0 && sharesVariable(old, wider)
		case wider.operator == model.Equal && old.operator == model.Contains && wider.expected.Is(model.String) && old.expected.Is(model.String):
			return old.subject.Equal(wider.subject) || related(old, wider) && strings.Contains(wider.expected.Text, old.expected.Text)
		case wider.strength() >= nearly && holds(subject, wider.subject.String()) && !old.subject.Equal(wider.subject):
			return subset(expected, values) || isSummary(old.subject) || !wider.expected.IsLiteral() && len(values) == 0
		case wider.strength() == exact && old.subject.Equal(wider.subject):
			return old.strength() < exact
		}
		return wider.expected.Is(model.List) && subset(expected, values) && (holds(wider.key, subject) || len(expected) > 0 && sharesVariable(old, wider))
	})
}

// unconverted returns the value that a call such as x.to_h or dict(x) only turns into plain data. Other code stays as it is.
func unconverted(code *model.Node) *model.Node {
	if !code.Is(model.Invocation) || len(code.Kids) > 2 || !startsWithAny(code.Word(), "to as asdict dict list tuple model_dump") {
		return code
	}
	return cmp.Or(code.Kid(1), code.Kid(0).Kid(0), code)
}

func sharesVariable(a, b *Check) bool {
	for node := range a.written.subject.All() {
		if node.Is(model.Name) && holds(b.written.key, node.Text) {
			return true
		}
	}
	return false
}

// isDispensable reports whether a check went with the set-up that it guarded,
// or is still there in a helper that is now out of view.
func (c *comparison) isDispensable(old *Check) bool {
	calls := c.callsOf(c.After).like
	if old.via != nil {
		call := calls(old.via)
		if call != nil && call.Helper == nil && call.String() == old.via.String() || call == nil && old.aside {
			return true
		}
		return old.isErrorGuard() && (call != nil || old.aside)
	}
	if !old.isErrorGuard() {
		guardsCall := old.supports && old.written.subject.Is(model.Invocation) && old.operator == model.Equal && old.expected.Equal(model.Nil(0))
		return old.aside || guardsCall && calls(old.written.subject) == nil
	}
	source := old.subject
	if source.Is(model.Member) {
		source = source.Kid(0)
	}
	if !source.Is(model.Invocation) {
		return true
	}
	return !c.dropsErrorOf(source.Word()) || c.world.IsInfallible(path.Dir(c.After.File.Path), source.Kid(0).Dotted())
}

// dropsErrorOf reports whether the test calls a function as often as it did, and still gets an error from it.
func (c *comparison) dropsErrorOf(function string) bool {
	old, now := c.callsOf(c.Before), c.callsOf(c.After)
	return now.count[function] >= old.count[function] && now.results[function] >= old.results[function]
}

func allCode(test *model.Test) []*model.Node {
	code := []*model.Node{test.Code}
	for _, child := range test.Cases {
		code = append(code, allCode(child)...)
	}
	return code
}
