package rust

import (
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/syntax"
)

func (r *reader) macro(node *syntax.Node) *model.Node {
	code := r.invoke(lastSegment(node.Child("macro").Source()), node.First("token_tree"))
	if code != nil {
		code.Line = node.Line
	}
	return code
}

// invoke lowers the use of a macro in code. One that the file defines hides a standard one.
func (r *reader) invoke(name string, tree *syntax.Node) *model.Node {
	if tree == nil {
		return nil
	}
	r.depth++
	defer func() { r.depth-- }()
	run, line := inside(tree), tree.Line
	if r.macros[name] != nil {
		return invocation(name+"!", line, r.expressions(run)...)
	}
	switch name = strings.TrimPrefix(strings.TrimPrefix(name, "debug_"), "prop_"); name {
	case "panic", "unreachable", "unimplemented", "todo", "bail":
		return model.New(model.Fail, line)
	case "cfg":
		return predicate(run, line)
	case "vec":
		if run.index(";") >= 0 {
			return invocation("repeat", line, r.expressions(run)...)
		}
		return model.New(model.List, line, r.expressions(run)...)
	case "matches":
		return r.matches(run)
	case "assert_matches":
		return model.New(model.Assert, line, r.matches(run))
	case "print", "println", "eprint", "eprintln":
		return invocation(name, line, r.words(run))
	}
	arguments := r.expressions(run)
	if claim := macroClaim(name, arguments, line); claim != nil {
		return model.New(model.Assert, line, claim)
	}
	return invocation(name+"!", line, arguments...)
}

func (r *reader) matches(run tokens) *model.Node {
	value, rest := run.cut(",")
	pattern, _ := rest.cut(",")
	arms := r.parse("match x {", pattern, "=> () }").Part(0).Part(0).Child("body")
	if arms == nil {
		return r.words(run)
	}
	return r.fits(r.fragment(value), arms.Part(0).Child("pattern"))
}

func macroClaim(name string, arguments []*model.Node, line int) *model.Node {
	if len(arguments) == 0 {
		return nil
	}
	switch {
	case name == "assert_ok":
		return outcome(arguments[0], succeeded)
	case name == "assert_err":
		return outcome(arguments[0], failed)
	case strings.HasPrefix(name, "assert_") && strings.HasSuffix(name, "snapshot"):
		return snapshot(arguments, line)
	case len(arguments) > 1 && matchers.RustMacro.Means(name) == matchers.Near:
		tested, expected := ordered(arguments[0], arguments[1])
		arguments = []*model.Node{tested, expected, tolerance(arguments[2:], line)}
	case len(arguments) > 1 && slices.Contains(symmetric, matchers.RustMacro.Means(name)):
		arguments[0], arguments[1] = ordered(arguments[0], arguments[1])
	}
	return settle(matchers.RustMacro.Claim(line, name, arguments...))
}

// symmetric holds the meanings whose two operands may come in either order.
var symmetric = []matchers.Meaning{matchers.Equal, matchers.SameElements}

// snapshot reads insta's (name, value, redactions, @inline), of which only the value is required.
func snapshot(arguments []*model.Node, line int) *model.Node {
	var inline *model.Node
	if last := len(arguments) - 1; last > 0 && arguments[last].Is(model.String) {
		arguments, inline = arguments[:last], arguments[last]
	}
	if len(arguments) > 1 && arguments[0].Is(model.String) {
		arguments = arguments[1:]
	}
	return matchers.RustMacro.Claim(line, "assert_snapshot", arguments[0], inline)
}

// tolerance adds up options such as epsilon = 0.1. It returns nil if there are none.
func tolerance(options []*model.Node, line int) *model.Node {
	var sum *model.Node
	for _, option := range options {
		if option.Is(model.Assign) {
			option = option.Kid(1)
		}
		if sum != nil {
			option = model.Apply("+", line, sum, option)
		}
		sum = option
	}
	return sum
}
