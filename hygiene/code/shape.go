package code

import (
	"cmp"
	"fmt"
	"strings"

	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// wrongLike returns a wrong constant with the shape of an expression.
func (f *Function) wrongLike(value *syntax.Node) string {
	spelling := f.file.values
	operator := value.Child("operator").Source()
	switch {
	case value.Is("parenthesized_expression", "await", "await_expression") && value.Part(0) != nil:
		return f.wrongLike(value.Part(0))
	case value.Is("identifier"):
		if first := f.firstValueOf(value.Text); first != nil {
			return f.wrongLike(first)
		}
	case isBoolean(value), value.Is("comparison_operator", "not_operator"),
		strs.Listed("== != === !== < <= > >= ! instanceof", operator):
		return spelling.yes
	case words().number.MatchString(value.Text), strs.Listed("- * / // **", operator),
		strs.HasPrefix(value.Text, "len(", "sum(", "int(", "round(", "float(", "abs(", "Math."):
		return wrongNumber
	case isConstruction(value):
		return cmp.Or(f.wrongObject(value), wrongString)
	case value.Is("dictionary", "object", "hash"):
		return f.wrongMapping(value)
	case value.Is("dictionary_comprehension"):
		return fmt.Sprintf(spelling.mapping, wrongString)
	case value.Is("list", "array", "list_comprehension"), strs.HasPrefix(value.Text, "list(", "sorted("):
		return fmt.Sprintf(spelling.list, wrongString)
	case value.Is("tuple", "expression_list") && len(value.Parts()) > 0:
		var parts []string
		for _, part := range value.Parts() {
			parts = append(parts, f.wrongLike(part))
		}
		return "(" + strings.Join(parts, ", ") + ",)"
	}
	return wrongString
}

// wrongObject returns a construction with wrong contents, or "" if it has none or they cannot be written.
// A value of another class would fail a test that asks only for the class, or whose equality looks at no more.
func (f *Function) wrongObject(value *syntax.Node) string {
	if !isConstruction(value) {
		return ""
	}
	contents, _ := contentsOf(value)
	var written strings.Builder
	from, end := f.file.span(value)
	for _, part := range contents {
		wrong := f.wrongContent(part)
		if wrong == "" {
			return ""
		}
		start, next := f.file.span(part)
		written.WriteString(f.file.source[from:start] + wrong)
		from = next
	}
	if object := written.String() + f.file.source[from:end]; object != value.Text {
		return object
	}
	return ""
}

// wrongContent returns a wrong value for a part of an object. Where a compiler checks types, it does not guess.
func (f *Function) wrongContent(part *syntax.Node) string {
	switch {
	case f.file.types == nil:
		return f.wrongLike(part)
	case isEmpty(part.Text):
		return part.Text
	case isBoolean(part):
		return "!" + part.Text
	case words().number.MatchString(part.Text):
		return smallNumber + strings.TrimLeft(part.Text, "-_0123456789")
	case isScalar(part):
		return wrongString
	case strs.Listed("- * /", part.Child("operator").Source()):
		return smallNumber
	}
	return f.wrongObject(part)
}

// wrongMapping keeps a literal's keys, and gives each a wrong value.
func (f *Function) wrongMapping(literal *syntax.Node) string {
	var pairs []string
	for _, part := range literal.Parts() {
		key, value := part.Child("key"), part.Child("value")
		switch {
		case part.Is("shorthand_property_identifier"):
			pairs = append(pairs, part.Text+": "+wrongString)
		case value != nil && (isScalar(key) || key.Is("property_identifier", "hash_key_symbol", "simple_symbol")):
			wrong := wrongString
			if !value.Is("identifier") {
				wrong = f.wrongLike(value)
			}
			pairs = append(pairs, strings.TrimSuffix(part.Text, value.Text)+wrong)
		}
	}
	if len(pairs) == 0 {
		return fmt.Sprintf(f.file.values.mapping, wrongString)
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

// firstValueOf returns what the function first assigns to a variable, if that is a literal of some kind.
func (f *Function) firstValueOf(variable string) *syntax.Node {
	for node := range f.body.All() {
		if node.Is("assignment", "variable_declarator") && child(node, "left", "name").Source() == variable {
			value := child(node, "right", "value")
			if value != nil && (isScalar(value) || value.Is("dictionary", "object", "hash", "list", "array")) {
				return value
			}
			return nil
		}
	}
	return nil
}
