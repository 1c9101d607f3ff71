package claims

import (
	"regexp"
	"slices"
	"sync"

	"flow/hygiene/internal/model"
)

// isVacuous reports whether the check holds whatever the code under test does.
// What only a helper's arguments make so is the caller's way of opting out of it.
func (c *Check) isVacuous() bool { return !c.opaque && alwaysHolds(c.written.code, false) }

// isCircular is the weaker suspicion that the check compares a value with
// itself. A test that calls twice, or mutates in between, looks the same, so it
// counts only against a check that used to be otherwise.
func (c *Check) isCircular() bool {
	if c.opaque {
		arguments := c.code.Kids[1:]
		return len(arguments) > 1 && !arguments[len(arguments)-1].IsLiteral() && arguments[len(arguments)-1].String() == arguments[len(arguments)-2].String()
	}
	return alwaysHolds(c.code, true) || alwaysHolds(c.written.code, true)
}

// becameCircular reports whether the check is circular and old was not.
// A test of equality that only asked for a true value loses nothing by comparing two that are made alike.
func (c *Check) becameCircular(old *Check) bool {
	return c.isCircular() && !old.isCircular() && (old.operator != "" || old.opaque || !isAboutEquality(c.Owner))
}

// withoutReflexivity leaves out that a value equals itself, where a test of equality also compares it with another.
// That is a law of the code under test, so it is not trivial. Nor does it stand in for any other check.
func withoutReflexivity(checks []*Check) []*Check {
	return slices.DeleteFunc(slices.Clone(checks), func(law *Check) bool {
		if law.operator != model.Equal || law.subject.IsLiteral() || !law.isVacuous() || !isAboutEquality(law.Owner) {
			return false
		}
		return slices.ContainsFunc(checks, func(other *Check) bool {
			isComparison := other.operator == model.Equal || other.operator == model.NotEqual
			return isComparison && other.canFail() && (other.written.subject.Equal(law.written.subject) || law.written.subject.Equal(other.written.expected))
		})
	})
}

// equalityName matches a name with a word for equality in it, as test_eq and testEquals have.
var equalityName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\bE|\be|_e|[a-z_]E)(q|quals|quality)($|[^a-z])`)
})

func isAboutEquality(test *model.Test) bool { return equalityName().MatchString(test.Name) }

var reflexive = []model.Operator{
	model.Equal, model.Coerces, model.SameElements, model.LessOrEqual, model.GreaterOrEqual, model.Near, model.Contains,
}

func alwaysHolds(code *model.Node, callsArePure bool) bool {
	if value, known := code.Truth(); known {
		return value
	}
	left, right := code.Kid(0), code.Kid(1)
	limit, isNumber := right.Value()
	switch operator := code.Operator(); {
	case code.Is(model.List):
		return len(code.Kids) > 0
	case code.Is(model.Closure):
		return true
	case operator == model.Or:
		return anyAlwaysHolds(code.Split(model.Or), callsArePure)
	case slices.Contains(reflexive, operator) && left.String() == right.String():
		return callsArePure || !left.Has(model.Invocation)
	case operator == model.Equal:
		return right.Is(model.Anything) && len(right.Kids) == 0 && right.Text == "" && callsArePure
	case operator == model.Contains || operator == model.Matches:
		return right.Is(model.String) && (right.Text == "" || operator == model.Matches && right.Text == ".*")
	case left.Word() == "len" && isNumber:
		return operator == model.GreaterOrEqual && limit <= 0 || (operator == model.Greater || operator == model.NotEqual) && limit < 0
	case operator == model.IsA:
		return right.Word() == "object" || right.Word() == "Object" && left.IsLiteral()
	}
	return false
}

func anyAlwaysHolds(ways []*model.Node, callsArePure bool) bool {
	seen := map[string]bool{}
	for _, way := range ways {
		way = simplify(way)
		if alwaysHolds(way, callsArePure) || seen[way.Negated().String()] {
			return true
		}
		seen[way.String()] = true
	}
	return false
}
