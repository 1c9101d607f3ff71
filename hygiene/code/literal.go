package code

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// scalarsIn returns the literals in a condition or pattern, without bounds, sizes and indexes.
func scalarsIn(node *syntax.Node) (literals []string) {
	if isScalar(node) {
		return []string{node.Text}
	}
	for _, part := range node.Parts() {
		rest := strings.Replace(node.Text, part.Text, "", 1)
		isMeasure := words().ordering.MatchString(rest) || words().size.MatchString(rest)
		if isScalar(part) && (isMeasure || strs.OneOf(part.Field, "subscript", "index", "Index")) {
			continue
		}
		literals = append(literals, scalarsIn(part)...)
	}
	return literals
}

// valueOf returns the one value that a branch returns or amounts to.
func (f *Function) valueOf(outcome *syntax.Node) *syntax.Node {
	for outcome != nil && len(outcome.Parts()) == 1 &&
		(among(f.file.blocks, outcome) || among(f.file.returns, outcome) ||
			outcome.Is("expression_statement", "argument_list")) {
		outcome = outcome.Part(0)
	}
	if outcome.Is("ReturnStmt") && outcome.Part(1).Source() == "nil" {
		return outcome.Part(0)
	}
	return outcome
}

// literalsOf returns the scalars of an expression that is a literal, or is built of them. Otherwise it returns nil.
func literalsOf(value *syntax.Node) []string {
	if value == nil {
		return nil
	}
	if isScalar(value) || isEmpty(value.Text) {
		return []string{value.Text}
	}
	contents, isBuilt := contentsOf(value)
	if isBuilt && len(contents) == 0 {
		return []string{"{}"}
	}
	var literals []string
	for _, part := range contents {
		inner := literalsOf(part)
		if inner == nil {
			return nil
		}
		literals = append(literals, inner...)
	}
	return literals
}

// contentsOf returns the values from which a collection or an object is built, without their keys.
// It reports false for any other expression.
func contentsOf(value *syntax.Node) (contents []*syntax.Node, isBuilt bool) {
	holder := value
	switch {
	case value.Child("function").Is("field_expression") && strs.HasSuffix(value.Text, ".to_string()", ".into()", ".to_owned()"):
		return []*syntax.Node{value.Child("function").Child("value")}, true
	case isConstruction(value):
		holder = child(value, "arguments", "body")
	case !among("list array tuple dictionary object hash expression_list parenthesized_expression CompositeLit", value):
		return nil, false
	}
	for _, part := range holder.Parts() {
		if among("pair KeyValueExpr keyword_argument field_initializer", part) {
			contents = append(contents, part.Part(len(part.Parts())-1))
		} else if part.Field != "Type" {
			contents = append(contents, part)
		}
	}
	return contents, true
}

// isConstruction reports whether an expression makes an object. An error is none, since it holds message text.
func isConstruction(value *syntax.Node) bool {
	if !among("call call_expression new_expression object_creation_expression struct_expression", value) ||
		value.Child("arguments").Is("generator_expression") {
		return false
	}
	callee := child(value, "function", "method", "constructor", "type", "name").Source()
	return words().constructor.MatchString(callee) && !strs.HasSuffix(callee, "Err", "Error", "Exception", "Boolean") &&
		!strs.HasSuffix(value.Child("receiver").Source(), "Error")
}

// mentions reports whether source holds a name or the value of a literal, and not as a part of a longer word.
func mentions(source, literal string) bool {
	value := unquoted(literal)
	return strings.Contains(source, value) &&
		regexp.MustCompile(`(?:^|[^\pL\d_])`+regexp.QuoteMeta(value)+`(?:$|[^\pL\d_])`).MatchString(source)
}

func unquoted(literal string) string {
	if words().text.MatchString(literal) {
		return literal[1 : len(literal)-1]
	}
	return literal
}

// isCommon reports whether a literal is one that code and tests share by chance, or as an edge case.
func isCommon(literal string) bool {
	if number, err := strconv.ParseFloat(literal, 64); err == nil {
		return math.Abs(number) <= 2
	}
	return strs.OneOf(strings.ToLower(literal), "true", "false") || isEmpty(literal)
}

func isEmpty(literal string) bool {
	return strings.TrimSpace(unquoted(literal)) == "" ||
		strs.Listed("[] {} nil null None vec![] Vec::new() String::new() List.of() Map.of()", literal)
}

// isWord reports whether a literal is a string that names something, as the members of a closed set do.
func isWord(literal string) bool {
	return literal != unquoted(literal) && words().word.MatchString(unquoted(literal))
}
