package code

import (
	"slices"
	"strings"

	"flow/hygiene/internal/syntax"
)

// receipt returns what a function always ends with, whatever came of its work, or "". Examples are "True" and
// "{saved: true, count: items.length}". The work is then all in its effects, which a test must look at.
func (f *Function) receipt() string {
	if len(f.statements) < 2 || words().predicate.MatchString(f.Name) {
		return ""
	}
	var written string
	works, isPlain := false, true
	for _, s := range f.statements {
		values, ends := f.endsWith(s)
		if !ends {
			works = works || s.inHandler || !s.arid && !s.isCompound
			continue
		}
		text := textOf(values)
		if text == "" || written != "" && text != written || slices.ContainsFunc(values, f.dependsOnWork) {
			return ""
		}
		written, isPlain = text, len(values) == 1 && isScalar(values[0])
	}
	if !works && !isPlain { // it only checks its input, and what it returns is its whole job
		return ""
	}
	return written
}

// endsWith returns the values with which a statement ends its function, unless that is for an error.
func (f *Function) endsWith(s *statement) (values []*syntax.Node, ends bool) {
	node := s.node
	if node.Is("expression_statement") && among(f.file.returns, node.Part(0)) {
		node = node.Part(0)
	}
	switch {
	case s.arid || s.inClosure:
		return nil, false
	case among(f.file.returns, node) && node.Part(0).Is("argument_list"):
		return node.Part(0).Parts(), true
	case among(f.file.returns, node):
		return node.Parts(), true
	}
	return []*syntax.Node{node}, f.file.endsInValue && s == f.lastStatement()
}

// lastStatement returns the last one that is not inside another.
func (f *Function) lastStatement() *statement {
	for _, s := range slices.Backward(f.statements) {
		if !s.nested {
			return s
		}
	}
	return nil
}

func textOf(values []*syntax.Node) string {
	var texts []string
	for _, value := range values {
		texts = append(texts, value.Text)
	}
	return strings.Join(texts, ", ")
}

// dependsOnWork is false for a value that is built only of constants, parameters and their sizes.
func (f *Function) dependsOnWork(value *syntax.Node) bool {
	name := value.Text
	if sized := words().sizeOfName.FindStringSubmatch(name); sized != nil {
		name = sized[1] + sized[2]
	}
	isConstant := isScalar(value) || isEmpty(value.Text) || words().constant.MatchString(value.Text)
	if isConstant || slices.Contains(f.parameters(), name) {
		return false
	}
	contents, isBuilt := contentsOf(value)
	return !isBuilt || slices.ContainsFunc(contents, f.dependsOnWork)
}
