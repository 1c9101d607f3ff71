package python

import (
	"cmp"
	"strings"

	"flow/hygiene/internal/model"
)

// mark is a decorator, or an entry of pytestmark or of a row's marks.
type mark struct {
	code *model.Node
	// line is where it is applied, which may be far from where it is spelt out.
	line int
}

// marksIn reads a mark, a list of marks, or a name for either.
func (r *reader) marksIn(code *model.Node) []mark {
	if code == nil {
		return nil
	}
	var marks []mark
	var collect func(code *model.Node, line, hops int)
	collect = func(code *model.Node, line, hops int) {
		switch value := r.resolved(code); {
		case value == nil || hops > maxHops || !r.affords(1):
		case value.Is(model.List) || value.Operator() == "+":
			for _, kid := range value.Kids {
				if value == code && kid != nil && hops == 0 {
					line = kid.Line
				}
				collect(kid, line, hops+1)
			}
		case value.Is(model.If):
			collect(value.Kid(1), line, hops+1)
			collect(value.Kid(2), line, hops+1)
		default:
			marks = append(marks, mark{value, line})
		}
	}
	collect(code, code.Line, 0)
	return marks
}

// markName returns the dotted name of a mark, whether or not it is called.
func (r *reader) markName(code *model.Node) string {
	if function := callee(code); function.Is(model.Invocation) && function.Word() == "getattr" && function.Kid(2).Is(model.String) {
		return r.qualified(function.Kid(1)) + "." + function.Kid(2).Text
	}
	if code.Is(model.Invocation) && code.Word() == "getattr" && code.Kid(2).Is(model.String) {
		return r.markName(invoke(code))
	}
	return strings.TrimSuffix(r.qualified(callee(code)), ".with_args")
}

// skipCondition reports whether code is a mark that skips or expects failure, and when. Nil is always.
func (r *reader) skipCondition(code *model.Node) (condition *model.Node, skips bool) {
	if inner := code.Kid(0); code.Is(model.Invocation) && inner.Is(model.Invocation) && inner.Word() != "getattr" {
		code = inner
	}
	condition = r.withPlatforms(r.withConstants(argument(code, 0, "condition"), anyValue))
	switch r.markName(code) {
	case "pytest.mark.skip", "unittest.skip", "unittest.expectedFailure":
		return nil, true
	case "pytest.mark.skipif", "pytest.mark.xfail":
		// pytest evaluates a string as code.
		if condition.Is(model.String) && condition.Text != "True" {
			condition = model.Ident(condition.Line, condition.Text)
		}
		return condition, true
	case "unittest.skipIf":
		return condition, true
	case "unittest.skipUnless":
		return condition.Negated(), true
	}
	return nil, false
}

// skipCode returns the code that has the effect of a mark, or nil if it skips nothing.
func (r *reader) skipCode(code *model.Node) *model.Node {
	condition, skips := r.skipCondition(r.resolved(code))
	if !skips {
		return nil
	}
	skip := model.New(model.SkipTest, code.Line)
	if condition == nil {
		return skip
	}
	return model.New(model.If, code.Line, condition, skip, nil)
}

func (r *reader) applySkips(test *model.Test, marks []mark) {
	for _, m := range marks {
		if condition, skips := r.skipCondition(m.code); skips {
			test.SkipWhen(condition, m.line)
		}
	}
}

// fixture is how a function is offered to tests.
type fixture struct {
	name    string
	autouse bool
	params  *model.Node
}

func (r *reader) fixtureOf(function *definition) (offered fixture, isFixture bool) {
	for _, m := range function.marks {
		if kind := r.markName(m.code); kind == "pytest.fixture" || kind == "pytest.yield_fixture" {
			offered = fixture{name: function.name, params: named(m.code, "params")}
			offered.autouse, _ = named(m.code, "autouse").Truth()
			if alias := named(m.code, "name"); alias.Is(model.String) {
				offered.name = cmp.Or(alias.Text, offered.name)
			}
			return offered, true
		}
	}
	return fixture{}, false
}
