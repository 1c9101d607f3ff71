package ruby

import (
	"cmp"
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// assertion lowers an assertion of Minitest or test-unit, and returns nil for any other call.
func (r *reader) assertion(c call) *model.Node {
	for _, prefix := range []string{"refute", "assert_not", "assert_no", "assert"} {
		kind, found := strings.CutPrefix(c.name, prefix)
		if !found || kind != "" && kind[0] != '_' {
			continue
		}
		claim := r.claim(strings.TrimPrefix(kind, "_"), c, matchers.Minitest.Claim)
		if claim == nil {
			return nil
		}
		if prefix != "assert" {
			claim = claim.Negated()
		}
		return model.New(model.Assert, c.line, claim)
	}
	return nil
}

// lookup is how the table is asked for a claim: with the operands as written, or with the subject first.
type lookup func(line int, kind string, operands ...*model.Node) *model.Node

// claim finds the operands of an assertion, whose code is in a block and whose method may be an argument.
func (r *reader) claim(kind string, c call, lookUp lookup) *model.Node {
	line, first, second := c.line, c.arg(0), c.arg(1)
	switch meaning := matchers.Minitest.Means(kind); {
	case kind == "" || kind == "block":
		return cmp.Or(first, valueOf(c.block))
	case kind == "respond_to":
		return send(line, first, "respond_to?", second)
	case kind == "predicate" && word(second) != "":
		return send(line, first, word(second))
	case strs.OneOf(kind, "operator", "be") && word(second) != "":
		return send(line, first, word(second), c.args[2:min(3, len(c.args))]...)
	case meaning == matchers.Raises:
		return lookUp(line, kind, c.block)
	case meaning == matchers.RaisesType:
		return r.raises(line, c.block, errorClass(c.args), nil)
	case meaning == matchers.RaisesMessage:
		return r.raises(line, c.block, nil, first)
	case meaning == matchers.RaisesTypeAndMessage:
		return r.raises(line, c.block, first, second)
	case meaning == matchers.Matches:
		return matchesInMinitest(lookUp(line, kind, first, second))
	}
	claim := lookUp(line, kind, c.args...)
	if strings.HasSuffix(kind, "epsilon") && claim.Operator() == model.Near { // the tolerance is relative
		claim.Kids[2] = model.Apply("*", line, matchers.Shareable(claim.Kid(1)), claim.Kid(2))
	}
	return claim
}

// matchesInMinitest takes a string in the place of a pattern as the text that it is.
func matchesInMinitest(claim *model.Node) *model.Node {
	switch text, expected := claim.Kid(0), claim.Kid(1); {
	case claim == nil:
		return nil
	case expected.Is(model.String):
		return model.Apply(model.Contains, claim.Line, text, expected)
	default:
		return matches(claim.Line, text, expected)
	}
}

// valueOf returns a block's only expression, or else the block.
func valueOf(closure *model.Node) *model.Node {
	if body := closure.Kid(0); body != nil && len(body.Kids) == 1 && !body.Has(model.Return) {
		return body.Kid(0)
	}
	return closure
}

// errorClass leaves out the failure message. Several classes mean any one of them.
func errorClass(args []*model.Node) *model.Node {
	var class *model.Node
	for _, arg := range args {
		if arg.Dotted() != "" {
			class = model.Either(class, arg)
		}
	}
	return class
}

func (r *reader) raises(line int, code, class, message *model.Node) *model.Node {
	if code.Has(model.Assert) && r.isFailure(class) {
		code = model.Ignore("is expected to fail", code)
	}
	return matchers.Raise(line, code, class, pattern(message))
}

// minitestExpectation lowers _(value).must_equal and its kin as the assertions that they stand for.
func (r *reader) minitestExpectation(c call) *model.Node {
	value := c.receiver
	if value.Is(model.Other) && len(value.Kids) == 2 {
		value = cmp.Or(value.Kid(0), value.Kid(1))
	} else if value.Is(model.Invocation) && value.Kid(0).Dotted() == "value" {
		value = value.Kid(1)
	}
	kind := strings.TrimPrefix(c.name[len("must_"):], "be_")
	as := call{line: c.line, args: slices.Concat([]*model.Node{value}, c.args)}
	if kind == "raise" {
		as.args, as.block = c.args, value
	}
	claim := r.claim(kind, as, func(line int, kind string, operands ...*model.Node) *model.Node {
		return matchers.Minitest.ClaimAbout(operands[0], line, kind, operands[1:]...)
	})
	if claim == nil {
		claim = model.Satisfy(c.line, value, kind, c.args...)
	}
	if strs.HasPrefix(c.name, "wont_") {
		claim = claim.Negated()
	}
	return model.New(model.Assert, c.line, claim)
}
