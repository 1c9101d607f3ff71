package python

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/syntax"
)

const yieldMark = "yield"

func (r *reader) expressionRules() parsed.Rules {
	list := parsed.Sequence(model.List)
	operation := parsed.Operation(map[string]model.Operator{"and": model.And, "or": model.Or})
	return parsed.Rules{
		"true": parsed.Constant(model.True), "false": parsed.Constant(model.False), "none": parsed.Constant(model.Null),
		"integer": parsed.Number, "float": parsed.Number, "string": stringLiteral, "concatenated_string": stringLiteral,
		"list": list, "tuple": list, "set": set, "dictionary": list, "expression_list": list,
		"pattern_list": list, "tuple_pattern": list, "list_pattern": list,
		"parenthesized_expression": parsed.Through, "await": parsed.Through, "decorator": parsed.Through,
		"as_pattern_target": asTarget, "type": parsed.Drop,
		"binary_operator": operation, "boolean_operator": operation, "unary_operator": unary,
		"list_comprehension": comprehension, "set_comprehension": comprehension,
		"dictionary_comprehension": comprehension, "generator_expression": comprehension,
		"comparison_operator": r.comparison, "call": r.call, "identifier": r.wildcardOr(identifier),
		"attribute":        r.wildcardOr(attribute),
		"pair":             parsed.Fields(model.List, "key", "value"),
		"named_expression": parsed.Fields(model.Assign, "name", "value"),
		"list_splat":       tagged("*"), "dictionary_splat": tagged("**"), "yield": tagged(yieldMark),
		"slice": func(l *parsed.Lowering, node *syntax.Node) *model.Node {
			return tagged(strings.Join(kidTypes(node), ""))(l, node)
		},
		"lambda": func(l *parsed.Lowering, node *syntax.Node) *model.Node {
			return model.New(model.Closure, node.Line, model.Flatten(node.Line, l.Lower(node.Child("body"))))
		},
		"keyword_argument": func(l *parsed.Lowering, node *syntax.Node) *model.Node {
			return keyword(node.Line, node.Child("name").Source(), l.Lower(node.Child("value")))
		},
		"not_operator": func(l *parsed.Lowering, node *syntax.Node) *model.Node { return l.Lower(node.Part(0)).Negated() },
		"conditional_expression": func(l *parsed.Lowering, node *syntax.Node) *model.Node {
			return model.New(model.If, node.Line, l.Lower(node.Part(1)), l.Lower(node.Part(0)), l.Lower(node.Part(2)))
		},
	}
}

// kidTypes gives the shape of a slice, which tells x[1:] from x[:1].
func kidTypes(node *syntax.Node) []string {
	var shape []string
	for _, kid := range node.Kids {
		if kid.Named {
			shape = append(shape, "_")
		} else {
			shape = append(shape, kid.Type)
		}
	}
	return shape
}

func tagged(text string) parsed.Rule {
	return func(l *parsed.Lowering, node *syntax.Node) *model.Node {
		return &model.Node{Form: model.Other, Text: text, Line: node.Line, Kids: l.Parts(node)}
	}
}

func set(l *parsed.Lowering, node *syntax.Node) *model.Node {
	return &model.Node{Form: model.List, Line: node.Line, Kids: l.Parts(node), IsSet: true}
}

func identifier(_ *parsed.Lowering, node *syntax.Node) *model.Node {
	return model.Ident(node.Line, node.Text)
}

func asTarget(l *parsed.Lowering, node *syntax.Node) *model.Node {
	if len(node.Parts()) == 1 {
		return parsed.Through(l, node)
	}
	return identifier(l, node)
}

func (r *reader) wildcardOr(rule parsed.Rule) parsed.Rule {
	return func(l *parsed.Lowering, node *syntax.Node) *model.Node {
		code := rule(l, node)
		if code.Text == "ANY" || code.Is(model.Name) && strings.HasSuffix(r.imports[code.Text], "mock.ANY") {
			return model.New(model.Anything, node.Line)
		}
		return code
	}
}

func unary(l *parsed.Lowering, node *syntax.Node) *model.Node {
	code := parsed.Operation(nil)(l, node)
	if operand := code.Kid(0); code.Text == "-" && operand.Is(model.Number) && !strings.HasPrefix(operand.Text, "-") {
		return model.Leaf(model.Number, node.Line, "-"+operand.Text)
	}
	return code
}

// stringLiteral joins adjacent literals. One with interpolations is Other.
func stringLiteral(l *parsed.Lowering, node *syntax.Node) *model.Node {
	pieces := []*syntax.Node{node}
	if node.Is("concatenated_string") {
		pieces = node.Parts()
	}
	var text strings.Builder
	var values []*model.Node
	for _, piece := range pieces {
		raw := strings.ContainsAny(piece.First("string_start").Source(), "rR")
		for _, part := range piece.Kids {
			switch {
			case part.Is("interpolation"):
				text.WriteString("{}")
				values = append(values, l.Parts(part)...)
			case part.Is("string_content") && raw:
				text.WriteString(part.Text)
			case part.Is("string_content"):
				text.WriteString(parsed.Unescape(part.Text))
			}
		}
	}
	literal := model.Leaf(model.String, node.Line, text.String())
	if values == nil {
		return literal
	}
	return model.New(model.Other, node.Line, append([]*model.Node{literal}, values...)...)
}

func comprehension(l *parsed.Lowering, node *syntax.Node) *model.Node {
	code := l.Lower(node.Child("body"))
	for _, clause := range slices.Backward(node.Kids) {
		switch clause.Type {
		case "for_in_clause":
			code = model.New(model.Loop, node.Line, l.Lower(clause.Child("left")), l.Lower(clause.Child("right")), code)
		case "if_clause":
			code = model.New(model.If, node.Line, l.Lower(clause.Part(0)), code, nil)
		}
	}
	return code
}

// comparison reads a < b < c as a < b and b < c.
func (r *reader) comparison(l *parsed.Lowering, node *syntax.Node) *model.Node {
	var links []*model.Node
	var left *model.Node
	var words []string
	for _, kid := range node.Kids {
		if !kid.Named {
			words = append(words, kid.Type)
			continue
		}
		right := l.Lower(kid)
		if links != nil {
			left = r.again(left)
		}
		if left != nil {
			links = append(links, r.compare(strings.Join(slices.Compact(words), " "), left, right))
		}
		left, words = right, nil
	}
	return joined(model.And, links)
}

// joined keeps the tree shallow however many operands there are.
func joined(operator model.Operator, operands []*model.Node) *model.Node {
	switch len(operands) {
	case 0:
		return nil
	case 1:
		return operands[0]
	}
	half := len(operands) / 2
	return model.Apply(operator, operands[0].Line, joined(operator, operands[:half]), joined(operator, operands[half:]))
}

func invoke(callee *model.Node, arguments ...*model.Node) *model.Node {
	return model.Invoke(callee.Line, callee, arguments...)
}
