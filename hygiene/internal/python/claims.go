package python

import (
	"slices"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
)

// compare states a comparison in Python's spelling as a claim.
func (r *reader) compare(spelling string, left, right *model.Node) *model.Node {
	if left == nil || right == nil {
		return nil
	}
	switch spelling {
	case "!=", "<>", "is not":
		return r.compare("==", left, right).Negated()
	case "not in":
		return r.compare("in", left, right).Negated()
	case "in":
		return matchers.Unittest.Claim(left.Line, "assertIn", left, right)
	case "is":
		spelling = "=="
	}
	if approx := r.resolved(right); approx != right && approx.Operator() == model.Near {
		right = r.again(approx)
	}
	return matchers.Compare(model.Operator(spelling), left.Line, left, right)
}

// tolerance adds up the tolerances that a call gives, relative and absolute alike.
// Those without a name start at an index. It returns nil if there are none.
func tolerance(call *model.Node, index int) *model.Node {
	given := []*model.Node{
		argument(call, index, "rel", "rtol", "rel_tol"),
		argument(call, index+1, "abs", "atol", "abs_tol"),
	}
	return joined("+", slices.DeleteFunc(given, func(one *model.Node) bool { return one == nil }))
}

// places returns the decimal places that a call gives, or nil. The libraries'
// defaults of six or seven count as not given, so that a port changes nothing.
func (r *reader) places(call *model.Node) *model.Node {
	given := argument(call, 2, "places", "decimal")
	switch count, known := r.resolved(given).Value(); {
	case !known:
		return given
	case count == 6 || count == 7:
		return nil
	}
	return r.resolved(given)
}

// assertion returns the code that asserts a claim.
func assertion(line int, claim *model.Node) *model.Node {
	switch inner := claim.Kid(1); {
	case claim == nil:
		return nil
	case claim.Is(model.Constant) && claim.Text == model.False:
		return model.New(model.Fail, line)
	case claim.Is(model.List) && len(claim.Kids) > 0, claim.Is(model.Closure):
		// As in assert (x, "message"), which holds whatever x is.
		claim = model.Bool(line, true)
	case claim.Is(model.Invocation) && claim.Kid(0).Dotted() == "all" && inner.Is(model.Loop):
		return assertEach(line, inner)
	case claim.Is(model.Invocation) && claim.Kid(0).Dotted() == "bool" && inner != nil:
		claim = inner
	}
	return model.New(model.Assert, line, claim)
}

// assertEach reads all(claim for x in xs) as the loop that it abbreviates.
func assertEach(line int, code *model.Node) *model.Node {
	switch {
	case code.Is(model.Loop):
		return model.New(model.Loop, line, code.Kid(0), code.Kid(1), model.Flatten(line, assertEach(line, code.Kid(2))))
	case code.Is(model.If) && code.Kid(2) == nil:
		return model.New(model.If, line, code.Kid(0), model.Flatten(line, assertEach(line, code.Kid(1))), nil)
	}
	return assertion(line, code)
}
