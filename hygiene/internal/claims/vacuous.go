package claims

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// isVacuous reports whether the check holds whatever the code under test does.
// What only a helper's arguments make so is the caller's way of opting out of it.
func (c *Check) isVacuous() bool { return !c.opaque && alwaysHolds(c.written.code, false) }

// isBarePass reports whether a claim always holds as it is written. It gives no verdict, and so excuses no way around other checks.
func isBarePass(claim *model.Node) bool { return alwaysHolds(simplify(claim), false) }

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

// hasPurpose reports whether a check that looks vacuous can still tell something. That a value equals itself is a law of
// a type's own comparison, if the test says so or has a real check too. In a test that counts its assertions,
// one in a callback shows that the callback ran.
func (c *Check) hasPurpose(besideRealCheck bool) bool {
	comparesItself := c.operator.Mirrored() != "" && c.subject.Equal(c.expected) && !c.subject.IsLiteral()
	isNamedSo := strs.Contains(strings.ToLower(c.Owner.Name), "self", "reflexiv", "sameobject", "sameinstance")
	isLaw := comparesItself && isAboutEquality(c.Owner) && (isNamedSo || besideRealCheck)
	return isLaw || c.called && countsAssertions(c.Owner)
}

func countsAssertions(test *model.Test) bool {
	for node := range test.Code.All() {
		if node.Is(model.Invocation) && strs.Listed("plan assertions hasAssertions", node.Word()) {
			return true
		}
	}
	return false
}

// equalityName matches a name with a word for equality or comparison in it, as test_eq and testEquals have.
var equalityName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\bE|\be|_e|[a-z_]E)(q|quals|quality)($|[^a-z])|[Cc]omparison`)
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
