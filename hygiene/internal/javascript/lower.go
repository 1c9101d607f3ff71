package javascript

import (
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/syntax"
)

// translator lowers one file, and remembers what the model's code has no place for.
type translator struct {
	names
	lowering   *parsed.Lowering
	parameters map[*model.Node][]string // of each Closure
	patterns   map[*model.Node]bool     // Strings that were regular expressions
	// pending is code whose assertions count only if something waits for it.
	pending  map[*model.Node]bool
	exported map[*model.Node]bool
	// handles are the names in scope for what a runner passes to a test: done, or a context.
	handles    []string
	fakeTimers bool
	usesJest   bool
}

func newTranslator(root *syntax.Node) *translator {
	t := &translator{
		names: readNames(root), parameters: map[*model.Node][]string{},
		patterns: map[*model.Node]bool{}, pending: map[*model.Node]bool{}, exported: map[*model.Node]bool{},
		fakeTimers: strings.Contains(root.Text, "FakeTimers") || strings.Contains(root.Text, "timers.enable") || strings.Contains(root.Text, "clock()"),
	}
	t.lowering = &parsed.Lowering{Rules: t.rules()}
	return t
}

func (t *translator) lower(node *syntax.Node) *model.Node { return t.lowering.Lower(node) }

var spellings = map[string]model.Operator{
	"===": model.Equal, "!==": model.NotEqual, "==": model.Coerces, "instanceof": model.IsA,
}

func (t *translator) rules() parsed.Rules {
	rules := parsed.Rules{}
	rules.Add(`import_statement type_annotation type_arguments type_parameters type_alias_declaration interface_declaration
		ambient_declaration function_signature empty_statement hash_bang_line`, parsed.Drop)
	rules.Add("parenthesized_expression as_expression satisfies_expression non_null_expression else_clause finally_clause computed_property_name", parsed.Through)
	rules.Add("array array_pattern", parsed.Sequence(model.List))
	rules.Add("object_pattern", func(l *parsed.Lowering, node *syntax.Node) *model.Node {
		return &model.Node{Form: model.List, Line: node.Line, Kids: l.Parts(node), IsSet: true} // it takes fields by name
	})
	rules.Add("sequence_expression", parsed.Sequence(model.Block))
	rules.Add("true", parsed.Constant(model.True))
	rules.Add("false", parsed.Constant(model.False))
	rules.Add("null undefined", parsed.Constant(model.Null))
	rules.Add("number", parsed.Number)
	rules.Add("variable_declarator", parsed.Fields(model.Assign, "name", "value"))
	rules.Add("assignment_expression", parsed.Fields(model.Assign, "left", "right"))
	rules.Add("if_statement ternary_expression", parsed.Fields(model.If, "condition", "consequence", "alternative"))
	rules.Add("for_in_statement", parsed.Fields(model.Loop, "left", "right", "body"))
	rules.Add("while_statement", parsed.Fields(model.Loop, "variables", "condition", "body"))
	rules.Add("do_statement", parsed.Fields(model.Loop, "variables", "once", "body"))
	rules.Add("for_statement", parsed.Fields(model.Loop, "initializer", "condition", "body"))
	rules.Add("break_statement continue_statement", parsed.Fields(model.Jump))
	rules.Add("throw_statement", parsed.Fields(model.Fail))
	rules.Add("program statement_block lexical_declaration variable_declaration", parsed.Own(func(node *syntax.Node) *model.Node { return t.block(node.Line, node.Parts()) }))
	rules.Add("type_assertion", parsed.Own(func(node *syntax.Node) *model.Node { return t.lower(node.Part(1)) }))
	rules.Add("await_expression", parsed.Own(t.await))
	rules.Add("expression_statement", parsed.Own(t.statement))
	rules.Add("return_statement", parsed.Own(t.leave))
	rules.Add("export_statement", parsed.Own(t.export))
	rules.Add("switch_statement", parsed.Own(t.choice))
	rules.Add("try_statement", parsed.Own(t.try))
	rules.Add("augmented_assignment_expression update_expression", parsed.Own(t.update))
	rules.Add("unary_expression binary_expression", parsed.Own(t.operation))
	rules.Add("string", parsed.Own(t.quoted))
	rules.Add("template_string", parsed.Own(t.template))
	rules.Add("regex", parsed.Own(t.pattern))
	rules.Add("jsx_text", parsed.Own(jsxText))
	rules.Add("object", parsed.Own(t.object))
	rules.Add("identifier call_expression member_expression subscript_expression", parsed.Own(t.expression))
	rules.Add("new_expression", parsed.Own(t.construct))
	rules.Add("arrow_function function function_expression generator_function method_definition", parsed.Own(func(node *syntax.Node) *model.Node { return t.closure(node, false) }))
	rules.Add("function_declaration generator_function_declaration", parsed.Own(func(node *syntax.Node) *model.Node {
		return model.New(model.Assign, node.Line, model.Ident(node.Line, node.Child("name").Source()), t.closure(node, false))
	}))
	return rules
}

func (t *translator) block(line int, statements []*syntax.Node) *model.Node {
	block := model.New(model.Block, line)
	var hoisted []*model.Node
	for _, statement := range statements {
		switch code := t.lower(statement); {
		case statement.Is("function_declaration"):
			hoisted = append(hoisted, code)
		case code.Is(model.Block) && !t.exported[code]:
			block.Kids = append(block.Kids, code.Kids...)
		case code != nil:
			block.Kids = append(block.Kids, code)
		}
	}
	block.Kids = append(hoisted, block.Kids...)
	return block
}

// closure lowers a function. The first parameter of one that a runner calls is a handle.
func (t *translator) closure(node *syntax.Node, getsHandle bool) *model.Node {
	declared := node.Child("parameters").Parts()
	if only := node.Child("parameter"); only != nil {
		declared = append(declared, only)
	}
	outer := t.handles
	var parameters []string
	for i, parameter := range declared {
		for parameter.Is("required_parameter", "optional_parameter", "assignment_pattern") {
			parameter = parameter.Part(0)
		}
		word := parameter.Source()
		parameters = append(parameters, word)
		if i == 0 && getsHandle || word == "done" || word == "t" && len(outer) == 0 {
			t.handles = append(t.handles, word)
		}
	}
	body := t.block(node.Line, []*syntax.Node{node.Child("body")})
	t.handles = outer
	// A last return only hands its value on, as the body of a short arrow does.
	if last := len(body.Kids) - 1; body.Kid(last).Is(model.Return) {
		value := body.Kids[last].Kid(0)
		if body.Kids = body.Kids[:last]; value.Is(model.Block) {
			body.Kids = append(body.Kids, value.Kids...)
		} else if value != nil {
			body.Kids = append(body.Kids, value)
		}
	}
	closure := model.New(model.Closure, node.Line, body)
	closure.SetParameters(parameters)
	t.parameters[closure], t.pending[closure] = parameters, node.First("async") != nil
	return closure
}

func (t *translator) leave(node *syntax.Node) *model.Node {
	value := t.lower(node.Part(0))
	if value.Is(model.Fail) || value.Is(model.SkipTest) {
		return value
	}
	return model.New(model.Return, node.Line, value)
}

func (t *translator) export(node *syntax.Node) *model.Node {
	code := t.block(node.Line, node.Parts())
	t.exported[code] = true
	return code
}

func (t *translator) choice(node *syntax.Node) *model.Node {
	value, cases := t.lower(node.Child("value")), node.Child("body").Parts()
	body := func(clause *syntax.Node) *model.Node {
		return t.block(node.Line, slices.DeleteFunc(clause.Parts(), func(part *syntax.Node) bool { return part.Field == "value" || part.Is("break_statement") }))
	}
	chain := body(node.Child("body").First("switch_default"))
	const longestChain = 64
	var overflow []*model.Node
	for i, clause := range slices.Backward(cases) {
		if !clause.Is("switch_case") {
			continue
		}
		arm := model.New(model.If, clause.Line, model.Apply(model.Equal, clause.Line, value, t.lower(clause.Child("value"))), body(clause), nil)
		if i < longestChain {
			arm.Kids[2], chain = chain, arm
		} else {
			overflow = append(overflow, arm)
		}
	}
	return model.New(model.Block, node.Line, append(overflow, chain)...)
}

func (t *translator) try(node *syntax.Node) *model.Node {
	code := model.New(model.Try, node.Line, t.lower(node.Child("body")))
	if clause := node.Child("handler"); clause != nil {
		code.Kids = append(code.Kids, model.Catch(clause.Line, true, t.lower(clause.Child("body"))))
	}
	if final := t.lower(node.Child("finalizer")); final != nil {
		// A return in finally discards whatever was thrown.
		if slices.ContainsFunc(final.Kids, func(kid *model.Node) bool { return kid.Is(model.Return) }) {
			code.Kids = []*model.Node{code.Kids[0], model.Catch(final.Line, true, nil)}
		}
		code.Kids = append(code.Kids, final)
	}
	return code
}

func (t *translator) update(node *syntax.Node) *model.Node {
	return model.New(model.Assign, node.Line, t.lower(node.Part(0)), parsed.Operation(nil)(t.lowering, node))
}

func (t *translator) operation(node *syntax.Node) *model.Node {
	code := parsed.Operation(spellings)(t.lowering, node)
	left, right := code.Kid(0), code.Kid(1)
	switch operator := node.Child("operator").Source(); {
	case operator == "void":
		return t.unawaited(left)
	case operator == "in":
		return model.Apply(model.Contains, node.Line, right, left)
	case operator == "!" && left.Operator() == model.Negate:
		return left.Kid(0)
	case operator == "==" || operator == "===":
		return matchers.Compare(code.Operator(), node.Line, left, right)
	case operator == "!=":
		return matchers.Compare(model.Coerces, node.Line, left, right).Negated()
	case operator == "!==":
		return matchers.Compare(model.Equal, node.Line, left, right).Negated()
	}
	return code
}
