package ruby

import (
	"cmp"
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

func (r *reader) rules() parsed.Rules {
	rules := parsed.Rules{
		"integer": parsed.Number, "float": parsed.Number,
		"true": parsed.Constant(model.True), "false": parsed.Constant(model.False), "nil": parsed.Constant(model.Null),
		"heredoc_body": parsed.Drop, "empty_statement": parsed.Drop, "uninterpreted": parsed.Drop,
		"in": parsed.Through, "pattern": parsed.Through, "interpolation": parsed.Through,
		"assignment":          parsed.Fields(model.Assign, "left", "right"),
		"range":               parsed.Operation(nil),
		"scope_resolution":    parsed.Member("scope", "name"),
		"return":              parsed.Sequence(model.Return),
		"break":               parsed.Sequence(model.Jump),
		"operator_assignment": update,
	}
	rules.Add("array hash string_array symbol_array left_assignment_list right_assignment_list block_parameters destructured_parameter", parsed.Sequence(model.List))
	for types, rule := range map[string]func(*syntax.Node) *model.Node{
		"string bare_string bare_symbol delimited_symbol chained_string": r.text,
		"body_statement block_body then else do ensure begin":            r.block,
		"if elsif unless if_modifier unless_modifier conditional":        r.choice,
		"while until while_modifier until_modifier":                      r.repeat,

		"simple_symbol hash_key_symbol": symbol,
		"parenthesized_statements":      r.parentheses,
		"heredoc_beginning":             r.heredoc,
		"method singleton_method":       r.nestedMethod,
		"lambda":                        func(node *syntax.Node) *model.Node { return r.closure(node.Child("body")) },
		"rescue_modifier":               r.rescueModifier,
		"identifier":                    r.identifier,
		"regex":                         r.regex,
		"pair":                          r.pair,
		"binary":                        r.binary,
		"unary":                         r.unary,
		"case":                          r.cases,
		"for":                           r.forLoop,
		"next":                          r.next,
		"call":                          r.call,
		"element_reference":             r.index,
	} {
		rules.Add(types, parsed.Own(rule))
	}
	return rules
}

func update(l *parsed.Lowering, node *syntax.Node) *model.Node {
	target, operator := l.Lower(node.Child("left")), strings.TrimSuffix(node.Child("operator").Source(), "=")
	return model.New(model.Assign, node.Line, target, model.Apply(model.Operator(operator), node.Line, target, l.Lower(node.Child("right"))))
}

func symbol(node *syntax.Node) *model.Node {
	return model.Leaf(model.String, node.Line, ":"+strings.TrimPrefix(node.Text, ":"))
}

// text lowers a string; one with interpolations is Other.
func (r *reader) text(node *syntax.Node) *model.Node {
	var value strings.Builder
	var inserted []*model.Node
	if node.Is("bare_symbol", "delimited_symbol") {
		value.WriteString(":")
	}
	pieces := node.Parts()
	if node.Is("chained_string") {
		pieces = nil
		for _, part := range node.Parts() {
			pieces = append(pieces, part.Parts()...)
		}
	}
	for _, piece := range pieces {
		if piece.Is("interpolation") {
			value.WriteString("#{}")
			inserted = append(inserted, r.Lower(piece))
		} else if !piece.Is("heredoc_end") {
			value.WriteString(piece.Text)
		}
	}
	content := parsed.Unescape(value.String())
	if node.Is("heredoc_body") {
		content = dedent(content)
	}
	literal := model.Leaf(model.String, node.Line, content)
	if inserted == nil {
		return literal
	}
	return model.New(model.Other, node.Line, append([]*model.Node{literal}, inserted...)...)
}

func (r *reader) heredoc(node *syntax.Node) *model.Node {
	if body := r.heredocs[node]; body != nil {
		return r.text(body)
	}
	return model.Ident(node.Line, node.Text)
}

func dedent(content string) string {
	lines := strings.Split(strings.TrimPrefix(content, "\n"), "\n")
	indent := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], " \t"))]
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, indent)
	}
	return strings.TrimRight(strings.Join(lines, "\n"), " \t")
}

func (r *reader) regex(node *syntax.Node) *model.Node {
	return invoke(node.Line, nil, "regexp", r.text(node))
}

func (r *reader) pair(node *syntax.Node) *model.Node {
	key, value := r.Lower(node.Child("key")), r.Lower(node.Child("value"))
	if value == nil {
		value = model.Ident(node.Line, node.Child("key").Source())
	}
	if key.Is(model.String) {
		key.Text = strings.TrimPrefix(key.Text, ":")
	}
	return model.New(model.List, node.Line, key, value)
}

func (r *reader) index(node *syntax.Node) *model.Node {
	return model.Apply("[]", node.Line, r.Parts(node)...)
}

func (r *reader) parentheses(node *syntax.Node) *model.Node {
	if len(node.Parts()) == 1 {
		return r.Lower(node.Part(0))
	}
	return r.block(node)
}

func (r *reader) unary(node *syntax.Node) *model.Node {
	operator, operand := node.Child("operator").Source(), r.Lower(node.Child("operand"))
	switch {
	case strs.OneOf(operator, "!", "not"):
		return operand.Negated()
	case operator == "-" && operand.Is(model.Number):
		return model.Leaf(model.Number, node.Line, "-"+operand.Text)
	}
	return model.Apply(model.Operator(operator), node.Line, operand)
}

func (r *reader) binary(node *syntax.Node) *model.Node {
	line, operator := node.Line, node.Child("operator").Source()
	right := r.Lower(node.Child("right"))
	if should := node.Child("left"); strs.OneOf(methodOf(should), "should", "should_not") && should.Child("arguments") == nil {
		claim := operate(operator, line, r.subjectOf(should), right)
		if methodOf(should) == "should_not" {
			claim = claim.Negated()
		}
		return model.New(model.Assert, line, claim)
	}
	left := r.Lower(node.Child("left"))
	acts := right != nil && slices.Contains([]model.Form{model.Assert, model.Fail, model.SkipTest, model.Return, model.Jump, model.Block}, right.Form)
	switch {
	case acts && strs.OneOf(operator, "&&", "and"):
		return model.New(model.If, line, left, right, nil)
	case acts && strs.OneOf(operator, "||", "or"):
		return model.New(model.If, line, left.Negated(), right, nil)
	}
	return operate(operator, line, left, right)
}

func operate(operator string, line int, left, right *model.Node) *model.Node {
	switch operator {
	case "and":
		operator = string(model.And)
	case "or":
		operator = string(model.Or)
	case "=~":
		return matches(line, left, right)
	case "!~":
		return matches(line, left, right).Negated()
	}
	return model.Apply(model.Operator(operator), line, left, right)
}

// matches takes the text and the pattern in either order, as Ruby does.
func matches(line int, text, expected *model.Node) *model.Node {
	if text.Word() == "regexp" {
		text, expected = expected, text
	}
	return cmp.Or(matchers.RSpec.Claim(line, "match", text, pattern(expected)), model.Satisfy(line, text, "match"))
}

// pattern returns the text of a regular expression, and any other code as it is.
func pattern(code *model.Node) *model.Node {
	if code.Is(model.Invocation) && code.Word() == "regexp" {
		return code.Kid(1)
	}
	return code
}
