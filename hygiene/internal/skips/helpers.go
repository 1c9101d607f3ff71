package skips

import (
	"slices"
	"strconv"
	"strings"

	"flow/hygiene/internal/model"
)

// parameterPrefix starts the name that stands for a helper's parameter. Its index, from 0, follows.
const parameterPrefix = "$"

// withArguments puts a call's arguments in place of the helper's parameters.
func withArguments(code *model.Node, arguments []*model.Node) *model.Node {
	return code.Replace(func(name *model.Node) *model.Node {
		digits, isParameter := strings.CutPrefix(name.Text, parameterPrefix)
		index, err := strconv.ParseUint(digits, 10, 16)
		switch {
		case !isParameter, err != nil:
			return name
		case int(index) >= len(arguments):
			return model.Ident(name.Line, "(default "+digits+")")
		case arguments[index].Exceeds(maxTermSize):
			return model.Ident(name.Line, model.Digest(arguments[index].String()))
		}
		return arguments[index]
	})
}

// split lists the conditions under which code is true. The code's names have
// been replaced already. Hops counts the helpers that were followed to get to it.
func (v *variables) split(code *model.Node, hops int) []model.Condition {
	return expand(code, func(term *model.Node) []model.Condition {
		bare, negated := unnegated(term)
		if holds, known := term.Truth(); known && !isTrueInRuby(bare) {
			return decided(holds)
		}
		if !bare.Is(model.Invocation) || bare.Helper == nil || !isOwnFunction(bare) {
			return []model.Condition{single(term)}
		}
		if answer := v.answerOf(bare); answer != nil && hops < maxHops {
			return orUnknown(v.split(negatedIf(negated, answer), hops+1), term)
		}
		// The helper's body takes the place of its name, so that an edit of the one shows and of the other does not.
		call := model.Invoke(bare.Line, model.Ident(bare.Line, bare.Helper.Body.Digest), bare.Kids[1:]...)
		return []model.Condition{single(negatedIf(negated, call))}
	})
}

// isTrueInRuby picks out "" and 0, on whose truth the languages disagree.
func isTrueInRuby(value *model.Node) bool {
	truth, _ := value.Truth()
	return !truth && (value.Is(model.String) || value.Is(model.Number))
}

// answerOf returns what a call evaluates to, if its helper is a single expression. Otherwise it returns nil.
func (v *variables) answerOf(call *model.Node) *model.Node {
	helper := call.Helper
	answer := helper.Code
	for (answer.Is(model.Block) || answer.Is(model.Return)) && len(answer.Kids) == 1 {
		answer = answer.Kid(0)
	}
	expressions := []model.Form{model.Name, model.Constant, model.Member, model.Invocation, model.Operation}
	if !slices.ContainsFunc(expressions, answer.Is) || answer.Exceeds(maxValueSize) || !v.affords(maxValueSize) {
		return nil
	}
	inside := Place{variables: newVariables(helper), branch: &branch{}}
	answer = inside.value(answer, 0)
	if !v.affords(inside.variables.steps) {
		return nil
	}
	if helper.Group != "" { // a subclass may answer otherwise
		answer = undecided(answer)
	}
	return withArguments(answer, call.Kids[1:])
}
