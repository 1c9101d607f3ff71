package code

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// wrongValues returns the constants for a broken function to return, where "" is no value.
// It also reports whether they only leave out the function's effects.
//
// A constant is of the kind that the function returns, and is neither null nor empty where that can be had.
// So a test that asks only for some result does not notice it.
func (f *Function) wrongValues() (values []string, doesNothing bool) {
	results := f.results()
	if status := f.status(results); status != "" {
		return []string{status}, true
	}
	// Tests lean on equality for their own verdicts, so they must also tell unequal values apart.
	if strs.Listed("__eq__ == eql? equals Equal Equals eq", f.Name) && f.isMethod {
		return []string{cmp.Or(f.file.values.yes, "true")}, false
	}
	values = f.plausibleValues(results)
	return values, len(values) == 1 && strs.OneOf(values[0], "", "nil", "Ok(())")
}

// plausibleValues goes by the declared type or, in a dynamic language, by what the function returns last.
func (f *Function) plausibleValues(results []*syntax.Node) []string {
	if f.file.types != nil {
		return f.file.types(f.node)
	}
	if len(results) == 0 || f.isGenerator() || f.Name == "constructor" {
		return []string{""}
	}
	value := f.wrongLike(results[len(results)-1])
	both := []string{f.file.values.yes, f.file.values.no}
	declared := strings.Trim(f.node.Child("return_type").Source(), ": ")
	switch {
	case slices.Contains(both, value), words().predicate.MatchString(f.Name), strs.OneOf(declared, "bool", "boolean"):
		return both
	case strs.OneOf(declared, "int", "float", "number"):
		return []string{wrongNumber}
	}
	return []string{value}
}

// results returns the expressions that the function returns, without nulls and those of its error handlers.
func (f *Function) results() []*syntax.Node {
	var results []*syntax.Node
	var last *statement
	for _, s := range f.statements {
		if value := f.returned(s.node); value != nil && !s.inClosure && !s.arid {
			results = append(results, value)
		}
		if !s.nested {
			last = s
		}
	}
	if last != nil && f.returned(last.node) == nil && (f.file.endsInValue || last.node == f.body) {
		results = append(results, last.node)
	}
	return slices.DeleteFunc(results, func(value *syntax.Node) bool {
		return strs.OneOf(value.Text, "None", "nil", "null", "undefined")
	})
}

// returned returns the value of a statement that returns just one, and otherwise nil.
func (f *Function) returned(node *syntax.Node) *syntax.Node {
	if node.Is("expression_statement") {
		node = node.Part(0)
	}
	if !among(f.file.returns, node) || len(node.Parts()) != 1 {
		return nil
	}
	if value := node.Part(0); !value.Is("argument_list") || len(value.Parts()) != 1 {
		return value
	}
	return node.Part(0).Part(0)
}

// status returns the constant that a function always ends with after its work, as in "return True", or "".
// The work is then all in its effects.
func (f *Function) status(results []*syntax.Node) string {
	if len(results) == 0 || len(f.statements) < 2 || !isScalar(results[0]) {
		return ""
	}
	differs := func(value *syntax.Node) bool { return value.Text != results[0].Text }
	returnsNull := func(s *statement) bool {
		return !s.arid && among(f.file.returns, s.node) && !slices.Contains(results, f.returned(s.node))
	}
	if slices.ContainsFunc(results, differs) || slices.ContainsFunc(f.statements, returnsNull) || words().predicate.MatchString(f.Name) {
		return ""
	}
	return results[0].Text
}

// constantResult returns the value of a function that does nothing but return a literal, and otherwise nil.
func (f *Function) constantResult() *syntax.Node {
	if len(f.statements) != 1 {
		return nil
	}
	if value := f.valueOf(f.statements[0].node); len(literalsOf(value)) > 0 {
		return value
	}
	return nil
}

func (f *Function) isGenerator() bool {
	for node := range f.body.All() {
		if f.file.grammar == syntax.Python && among("yield", node) {
			return true
		}
	}
	return false
}

func isBoolean(node *syntax.Node) bool {
	return strs.OneOf(strings.ToLower(node.Text), "true", "false")
}

func isScalar(node *syntax.Node) bool {
	plainText := words().text.MatchString(node.Text) && !strings.Contains(node.Text, "#{")
	return isBoolean(node) || words().number.MatchString(node.Text) || plainText
}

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
