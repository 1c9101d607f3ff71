package python

import (
	"cmp"
	"slices"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// errorArguments returns how many arguments come before the code in an assertion
// that expects an error or a warning, and 0 for any other call.
func errorArguments(function string, call *model.Node) int {
	switch cmp.Or(matchers.PythonLibrary.Means(function), matchers.Unittest.Means(checkName(function, call))) {
	case matchers.RaisesType:
		return 1
	case matchers.RaisesTypeAndMessage:
		return 2
	}
	return 0
}

// raisesCall translates the form that is given a function. The other is left for withItem.
func (r *reader) raisesCall(call *model.Node, offset int) *model.Node {
	function := argument(call, offset)
	if function == nil {
		return nil
	}
	code := invoke(function, call.Kids[offset+2:]...)
	if function.Is(model.Closure) {
		code = function.Kid(0)
	}
	var message *model.Node
	if offset > 1 {
		message = argument(call, 1)
	}
	return r.raises(call.Line, code, argument(call, 0), message)
}

func (r *reader) raises(line int, code, kind, message *model.Node) *model.Node {
	if r.names(kind, "Exception", "BaseException", "Warning") {
		kind = nil
	}
	return model.New(model.Assert, line, matchers.Raise(line, model.Flatten(line, code), kind, message))
}

// names reports whether kind, an error type or a tuple of them, includes one of the types.
func (r *reader) names(kind *model.Node, types ...string) bool {
	kinds := []*model.Node{kind}
	if kind = r.resolved(kind); kind.Is(model.List) {
		kinds = kind.Kids
	}
	return slices.ContainsFunc(kinds, func(one *model.Node) bool { return slices.Contains(types, r.qualified(one)) })
}

func (r *reader) catchesAssertions(kind *model.Node) bool {
	return r.names(kind, "AssertionError", "Exception", "BaseException", "ExceptionGroup",
		"self.failureException", "pytest.fail.Exception", "builtins.AssertionError", "builtins.Exception")
}

func (r *reader) with(l *parsed.Lowering, node *syntax.Node) *model.Node {
	code := l.Lower(node.Child("body"))
	for _, item := range slices.Backward(withItems(node.First("with_clause"))) {
		if !item.Is("as_pattern") {
			code = r.withItem(l.Lower(item), nil, code)
		} else {
			code = r.withItem(l.Lower(item.Part(0)), l.Lower(item.Part(1)), code)
		}
	}
	return code
}

func withItems(node *syntax.Node) []*syntax.Node {
	if !node.Is("with_clause", "with_item", "tuple", "parenthesized_expression") {
		return []*syntax.Node{node}
	}
	var items []*syntax.Node
	for _, part := range node.Parts() {
		items = append(items, withItems(part)...)
	}
	return items
}

func (r *reader) withItem(manager, target, body *model.Node) *model.Node {
	if manager == nil {
		return body
	}
	line, call := manager.Line, r.resolved(manager)
	function := r.qualified(callee(call))
	switch offset := errorArguments(function, call); {
	case offset > 0:
		expected, message := argument(call, 0, "expected_exception", "expected_warning"), named(call, "match", "expected_regex")
		if offset > 1 {
			message = cmp.Or(argument(call, 1), message)
		}
		warns := strs.Contains(cmp.Or(function, call.Word()), "warns", "Warns", "deprecated_call")
		return r.raisesBlock(line, warns, model.Flatten(line, body), expected, message)
	case function == "contextlib.suppress":
		caught := model.New(model.List, line, positional(call)...)
		return model.New(model.Try, line, model.Flatten(line, body), model.Catch(line, r.catchesAssertions(caught), model.New(model.Block, line)))
	case call.Word() == "subTest" || function == "subtests.test":
		return body
	case target != nil:
		manager = model.New(model.Assign, line, target, manager)
	}
	return model.Flatten(line, manager, body)
}

// raisesBlock sets apart the assertions that end the block. They run under
// warns, but under raises they either raise the error or come after it.
func (r *reader) raisesBlock(line int, warns bool, body, expected, message *model.Node) *model.Node {
	end := len(body.Kids)
	if only := body.Kid(0); end == 1 && only.Is(model.Assert) && only.Kid(0).Operator() != model.Raises && !warns {
		// It is there to be evaluated, and claims nothing.
		raised := r.raises(line, only.Kid(0), expected, message)
		if r.catchesAssertions(expected) {
			return r.again(model.Flatten(line, raised, model.Ignore("is expected to fail", only)))
		}
		return raised
	}
	for end > 0 && body.Kids[end-1].Is(model.Assert) && body.Kids[end-1].Kid(0).Operator() != model.Raises {
		end--
	}
	code, rest := model.Flatten(line, body.Kids[:end]...), model.Flatten(line, body.Kids[end:]...)
	if len(rest.Kids) > 0 && !warns {
		rest = model.Ignore("is at the end of a block that must raise", rest)
	}
	return model.Flatten(line, r.raises(line, code, expected, message), rest)
}

func (r *reader) try(l *parsed.Lowering, node *syntax.Node) *model.Node {
	body := model.Flatten(node.Line, l.Lower(node.Child("body")))
	code := model.New(model.Try, node.Line, body)
	var kind *model.Node
	for _, clause := range node.Kids {
		if !clause.Is("except_clause", "except_group_clause") {
			continue
		}
		caught := clause.Part(0)
		if caught.Is("as_pattern") {
			caught = caught.Part(0)
		}
		if kind = model.Ident(clause.Line, "BaseException"); !caught.Is("block") {
			kind = l.Lower(caught)
		}
		code.Kids = append(code.Kids, model.Catch(clause.Line, r.catchesAssertions(kind), model.Flatten(clause.Line, l.Lower(clause.First("block")))))
	}
	otherwise := l.Lower(node.First("else_clause"))
	finally := l.Lower(node.First("finally_clause").First("block"))
	// A try that fails unless it is interrupted is raises, written out.
	if only := code.Kid(1); len(code.Kids) == 2 && !only.Kid(0).Has(model.Return, model.Jump) {
		if last := len(body.Kids) - 1; body.Kid(last).Is(model.Fail) && only.Text == "" && last > 0 {
			return model.Flatten(node.Line, r.raises(node.Line, model.Flatten(node.Line, body.Kids[:last]...), kind, nil), only.Kid(0), finally)
		}
		if otherwise.Kid(0).Is(model.Fail) && !body.Has(model.Assert) {
			return model.Flatten(node.Line, r.raises(node.Line, body, kind, nil), only.Kid(0), finally)
		}
	}
	for _, further := range []*model.Node{otherwise, finally} {
		if further != nil {
			code.Kids = append(code.Kids, further)
		}
	}
	return code
}

func (r *reader) raise(l *parsed.Lowering, node *syntax.Node) *model.Node {
	raised := l.Lower(node.Part(0))
	switch kind := r.qualified(callee(raised)); {
	case callee(raised).Word() == "SkipTest" || slices.Contains(skipErrors, kind):
		return model.New(model.SkipTest, node.Line)
	case r.nesting > 0 && raised.Is(model.Invocation) && !r.catchesAssertions(callee(raised)):
		// An inner function that raises an error of its own is the test's input.
		return model.New(model.Other, node.Line, raised)
	}
	return model.New(model.Fail, node.Line)
}

var skipErrors = []string{"unittest.SkipTest", "pytest.skip.Exception", "pytest.xfail.Exception", "pytest.Skipped", "pytest.XFailed"}
