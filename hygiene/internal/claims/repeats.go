package claims

import (
	"slices"

	"flow/hygiene/internal/model"
)

// echo says how an assertion repeats an earlier one, with nothing in between that could change the answer.
type echo int

const (
	sameWords    echo = iota + 1
	swappedSides      // b == a after a == b, which may test that equality is symmetric
)

// quietRun holds the claims of the latest statements of a block, back to the last one that may have had an effect.
type quietRun map[string]bool

// add takes the next statement of the block, and says how it repeats one in the run, if it does.
func (r *quietRun) add(statement *model.Node) (kind echo) {
	claim := claimOf(statement)
	if claim == nil || !onlyReads(claim) {
		*r = nil
		return 0
	}
	claim = simplify(claim)
	key := claim.String()
	if (*r)[key] {
		kind = sameWords
	} else if (*r)[swapped(claim).String()] {
		kind = swappedSides
	}
	if *r == nil || claim.Has(model.Member) { // a field may be computed, and so change what others hold
		*r = quietRun{}
	}
	(*r)[key] = true
	return kind
}

// claimOf returns the claim of an assertion, or of a choice that does nothing but fail. It is nil for any other statement.
func claimOf(statement *model.Node) *model.Node {
	switch body := statement.Kid(1); {
	case statement.Is(model.Assert):
		return statement.Kid(0)
	case statement.Is(model.If) && statement.Kid(2) == nil && body.Is(model.Block) && len(body.Kids) == 1 && body.Kid(0).Is(model.Fail):
		return statement.Kid(0).Negated()
	}
	return nil
}

// reading holds the operators that only look at their operands.
var reading = []model.Operator{
	model.Equal, model.NotEqual, model.Less, model.LessOrEqual, model.Greater, model.GreaterOrEqual, model.And, model.Or, model.Negate,
	model.Coerces, model.SameElements, model.Contains, model.Matches, model.Near, model.IsA, "+", "-", "*", "/",
}

// onlyReads reports whether code has no effect. Any call may have one: a second pop() or save() is a test of its own.
func onlyReads(code *model.Node) bool {
	for node := range code.All() {
		isValue := node.Form >= model.Name && node.Form <= model.Member
		isLength := node.Is(model.Invocation) && node.Kid(0).Dotted() == "len"
		if !isValue && !isLength && !slices.Contains(reading, node.Operator()) {
			return false
		}
	}
	return true
}

// swapped returns an equality or inequality with its sides exchanged. Any other claim stays as it is.
func swapped(claim *model.Node) *model.Node {
	if operator := claim.Operator(); operator == model.Equal || operator == model.NotEqual {
		return model.Apply(operator, claim.Line, claim.Kid(1), claim.Kid(0))
	}
	return claim
}

// withoutRepeats leaves out the checks that repeat another in the same words, and counts those by their keys.
// It also leaves out a check with swapped sides for each such repeat in the other version of the test.
func withoutRepeats(checks []*Check, inOther map[string]int) (rest []*Check, repeated map[string]int) {
	repeated = map[string]int{}
	rest = slices.DeleteFunc(checks, func(check *Check) bool {
		if check.echo == sameWords && check.canFail() {
			repeated[check.written.key]++
		}
		if check.echo != swappedSides {
			return check.echo == sameWords
		}
		for _, key := range []string{check.written.key, swapped(check.written.code).String()} {
			if inOther[key] > 0 {
				inOther[key]--
				return true
			}
		}
		return false
	})
	return rest, repeated
}
