package code

import (
	"cmp"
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
	if receipt := f.receipt(); receipt != "" {
		return []string{receipt}, true
	}
	// Tests lean on equality for their own verdicts, so they must also tell unequal values apart.
	if f.isEquality() {
		return []string{cmp.Or(f.file.values.yes, "true")}, false
	}
	values = f.plausibleValues(f.results())
	return values, len(values) == 1 && strs.OneOf(values[0], "", "nil", "Ok(())")
}

func (f *Function) isEquality() bool {
	return f.isMethod && strs.Listed("__eq__ == eql? equals Equal Equals eq", f.Name)
}

// plausibleValues goes by the declared type or, in a dynamic language, by what the function returns last.
func (f *Function) plausibleValues(results []*syntax.Node) []string {
	if f.file.types != nil {
		values := f.file.types(f.node)
		if isOwnType := len(values) == 0 || strs.OneOf(values[0], "null", "None"); isOwnType && len(results) > 0 {
			if object := f.wrongObject(results[len(results)-1]); object != "" {
				return []string{object}
			}
		}
		return values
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
	for _, s := range f.statements {
		if value := f.returned(s.node); value != nil && !s.inClosure && !s.arid {
			results = append(results, value)
		}
	}
	if last := f.lastStatement(); last != nil && f.returned(last.node) == nil && (f.file.endsInValue || last.node == f.body) {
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
