package rust

import (
	"slices"
	"strings"
	"unicode"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/syntax"
)

func (r *reader) rules() parsed.Rules {
	rules := parsed.Rules{
		"block":                 parsed.Own(r.block),
		"expression_statement":  parsed.Own(r.statement),
		"let_declaration":       parsed.Own(r.let),
		"if_expression":         parsed.Own(r.choice),
		"match_expression":      parsed.Own(r.match),
		"let_condition":         parsed.Own(r.letCondition),
		"let_chain":             parsed.Own(r.letChain),
		"function_item":         parsed.Own(r.nestedFunction),
		"macro_definition":      parsed.Own(r.nestedMacro),
		"macro_invocation":      parsed.Own(r.macro),
		"call_expression":       parsed.Own(r.call),
		"binary_expression":     parsed.Own(r.binary),
		"unary_expression":      parsed.Own(r.unary),
		"struct_expression":     parsed.Own(r.structure),
		"array_expression":      parsed.Own(r.array),
		"identifier":            parsed.Own(identifier),
		"scoped_identifier":     parsed.Own(qualified),
		"boolean_literal":       parsed.Own(func(node *syntax.Node) *model.Node { return model.Bool(node.Line, node.Text == "true") }),
		"string_literal":        parsed.Own(literal),
		"raw_string_literal":    parsed.Own(literal),
		"char_literal":          parsed.Own(literal),
		"unit_expression":       parsed.Constant(unit),
		"integer_literal":       parsed.Number,
		"float_literal":         parsed.Number,
		"negative_literal":      parsed.Operation(nil),
		"range_expression":      parsed.Operation(nil),
		"reference_expression":  parsed.Own(func(node *syntax.Node) *model.Node { return r.Lower(node.Child("value")) }),
		"field_expression":      parsed.Member("value", "field"),
		"closure_expression":    parsed.Fields(model.Closure, "body"),
		"assignment_expression": parsed.Fields(model.Assign, "left", "right"),
		"for_expression":        parsed.Fields(model.Loop, "pattern", "value", "body"),
		"while_expression":      parsed.Fields(model.Loop, "pattern", "condition", "body"),
		"loop_expression":       parsed.Fields(model.Loop, "pattern", "condition", "body"),
		"return_expression":     parsed.Own(r.leave),
	}
	rules.Add("parenthesized_expression await_expression try_expression type_cast_expression generic_function else_clause unsafe_block async_block", parsed.Through)
	rules.Add("attribute_item inner_attribute_item use_declaration empty_statement struct_item enum_item type_item mod_item mutable_specifier label", parsed.Drop)
	rules.Add("tuple_expression tuple_pattern slice_pattern", parsed.Sequence(model.List))
	rules.Add("break_expression continue_expression", parsed.Sequence(model.Jump))
	rules.Add("const_item static_item", parsed.Fields(model.Assign, "name", "value"))
	rules.Add("reference_pattern mut_pattern ref_pattern", parsed.Own(func(node *syntax.Node) *model.Node { return r.Lower(lastPart(node)) }))
	return rules
}

func lastPart(node *syntax.Node) *syntax.Node {
	parts := tokens(node.Parts())
	return parts.at(len(parts) - 1)
}

func invocation(name string, line int, arguments ...*model.Node) *model.Node {
	return model.Invoke(line, model.Ident(line, name), arguments...)
}

func identifier(node *syntax.Node) *model.Node {
	if node.Text == "None" {
		return model.Nil(node.Line)
	}
	return model.Ident(node.Line, node.Text)
}

func isCapital(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// qualified keeps the type in front of a name and drops the modules, which come and go with imports.
func qualified(node *syntax.Node) *model.Node {
	owner, name := node.Child("path"), node.Child("name").Source()
	if owner.Is("generic_type") {
		owner = owner.Child("type")
	}
	switch last := lastSegment(owner.Source()); {
	case name == "EPSILON" && last == "f64":
		return model.Leaf(model.Number, node.Line, "2.220446049250313e-16")
	case name == "EPSILON" && last == "f32":
		return model.Leaf(model.Number, node.Line, "1.1920929e-07")
	case isCapital(last):
		return model.Field(node.Line, model.Ident(node.Line, last), name)
	}
	return model.Ident(node.Line, name)
}

func literal(node *syntax.Node) *model.Node {
	text := strings.Trim(strings.TrimLeft(node.Text, "bcr"), "#")
	if len(text) >= 2 {
		text = text[1 : len(text)-1]
	}
	if !node.Is("raw_string_literal") {
		pieces := strings.Split(text, "\\\n")
		for i := 1; i < len(pieces); i++ {
			pieces[i] = strings.TrimLeft(pieces[i], " \t\n")
		}
		text = parsed.Unescape(strings.Join(pieces, ""))
	}
	return model.Leaf(model.String, node.Line, text)
}

func (r *reader) array(node *syntax.Node) *model.Node {
	if node.Child("length") != nil {
		return invocation("repeat", node.Line, r.Parts(node)...)
	}
	return model.New(model.List, node.Line, r.Parts(node)...)
}

func (r *reader) structure(node *syntax.Node) *model.Node {
	code := model.New(model.List, node.Line)
	for _, field := range node.Child("body").Parts() {
		if value := r.Lower(lastPart(field)); field.Is("field_initializer", "shorthand_field_initializer") {
			code.Kids = append(code.Kids, entry(field.Part(0).Source(), field.Line, value))
		} else if field.Is("base_field_initializer") {
			code.Kids = append(code.Kids, entry("..", field.Line, value))
		}
	}
	return sortEntries(code)
}

func entry(key string, line int, value *model.Node) *model.Node {
	return model.New(model.List, line, model.Leaf(model.String, line, key), value)
}

func sortEntries(list *model.Node) *model.Node {
	slices.SortStableFunc(list.Kids, func(a, b *model.Node) int { return strings.Compare(a.Kid(0).Text, b.Kid(0).Text) })
	return list
}

func (r *reader) unary(node *syntax.Node) *model.Node {
	operand := r.Lower(node.Part(0))
	switch tokens(node.Kids).at(0).Source() {
	case "*":
		return operand
	case "!":
		return negate(operand)
	}
	return model.Apply("-", node.Line, operand)
}

func (r *reader) binary(node *syntax.Node) *model.Node {
	left, right := r.Lower(node.Child("left")), r.Lower(node.Child("right"))
	return compare(model.Operator(node.Child("operator").Source()), left, right, node.Line)
}

func (r *reader) call(node *syntax.Node) *model.Node {
	callee, arguments := r.Lower(node.Child("function")), r.Parts(node.Child("arguments"))
	if function := node.Child("function"); function.Is("field_expression") || function.Child("function").Is("field_expression") {
		if code := method(callee.Word(), callee.Kid(0), arguments, node.Line); code != nil {
			return code
		}
	}
	switch name := callee.Dotted(); {
	case callee.Word() == "collect" && strings.Contains(node.Child("function").Child("type_arguments").Source(), "Set<"):
		return model.Invoke(node.Line, model.Field(node.Line, model.Ident(node.Line, "HashSet"), "from_iter"), callee.Kid(0))
	// What is inside is compared alike whether a test wraps the expected value or unwraps the actual one.
	case len(arguments) == 1 && slices.Contains([]string{"Some", "Ok", "Err", "String.from", "AssertUnwindSafe"}, name):
		return arguments[0]
	case name == "String.new":
		return model.Leaf(model.String, node.Line, "")
	case name == "Vec.new":
		return model.New(model.List, node.Line)
	case name == "exit" && len(arguments) == 1 && arguments[0].String() == "0":
		return model.New(model.SkipTest, node.Line)
	case isCapital(callee.Word()):
		return variant(callee.Word(), node.Line, arguments)
	}
	return model.Invoke(node.Line, callee, arguments...)
}

func variant(name string, line int, values []*model.Node) *model.Node {
	return model.New(model.List, line, append([]*model.Node{model.Leaf(model.String, line, name)}, values...)...)
}
