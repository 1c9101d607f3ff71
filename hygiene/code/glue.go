package code

import (
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// isGlue reports whether the function is of a kind that is seldom tested for its own sake: an entry point,
// a constructor, a description for people, a method that is there to be overridden, or a part of the project's tools.
func (f *Function) isGlue() bool {
	const names = "main init __init__ __post_init__ constructor initialize new __repr__ __str__ __hash__ " +
		"String GoString Error toString hashCode to_s inspect hash fmt"
	return strs.Listed(names, f.Name) || f.node.Is("constructor_declaration") || f.isMethod && f.isIdle() ||
		strs.HasPrefix(f.Path, "scripts/", "tools/", "hack/")
}

// isIdle reports whether the function does nothing, or only raises an error.
func (f *Function) isIdle() bool {
	return len(f.statements) == 1 && (f.statements[0].key == "pass" || words().raises.MatchString(f.statements[0].node.Text))
}

// isWiringAmong reports whether the function computes nothing, and either calls another of the changed functions
// or is a part of a changed main.
func (f *Function) isWiringAmong(changed []*Function) bool {
	if f.isIdle() || f.constantResult() != nil || f.computes() {
		return false
	}
	return slices.ContainsFunc(changed, func(other *Function) bool {
		return other != f && (!other.isGlue() && f.names(other) || other.Name == "main" && other.names(f))
	})
}

func (f *Function) names(other *Function) bool {
	return other.Name != f.Name && mentions(f.body.Text, other.Name)
}

// computes reports whether the function has arithmetic, or a loop that does more than print.
func (f *Function) computes() bool {
	const loops = "ForStmt RangeStmt for_statement for_in_statement enhanced_for_statement while_statement " +
		"for_expression while_expression loop_expression for while until"
	for node := range f.body.All() {
		if isArithmetic(node) {
			return true
		}
	}
	return slices.ContainsFunc(f.statements, func(s *statement) bool {
		return !s.arid && (among(loops, s.node) || s.node.Is("expression_statement") && among(loops, s.node.Part(0)))
	})
}

func isArithmetic(node *syntax.Node) bool {
	parts := node.Parts()
	if len(parts) != 2 || words().text.MatchString(parts[0].Text) || words().text.MatchString(parts[1].Text) {
		return false
	}
	between := strings.TrimSuffix(strings.TrimPrefix(node.Text, parts[0].Text), parts[1].Text)
	return strs.Listed("+ - * / // % ** += -= *= /=", strings.TrimSpace(between))
}
