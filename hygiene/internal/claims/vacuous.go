package claims

import (
	"slices"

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
