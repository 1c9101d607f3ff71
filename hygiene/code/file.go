package code

import (
	"fmt"
	"strings"

	"flow/hygiene"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// file is one parsed version of a source file.
type file struct {
	*language
	path      string
	source    string
	bare      string // the source with spaces for its comments, and for the tests that stand in it
	root      *syntax.Node
	functions []*Function
}

// parse returns nil for a version that is absent, or that no parser accepts.
func parse(version *hygiene.Version) *file {
	if version == nil || version.Kind != hygiene.Regular || version.Size > hygiene.MaxFileSize {
		return nil
	}
	f := &file{language: languageOf(version.Path), path: version.Path, source: string(version.Content)}
	if f.language == nil {
		return nil
	}
	tree, err := f.parse(f.source)
	if err != nil {
		return nil
	}
	f.root = tree.Root
	bare := []byte(f.source)
	for _, comment := range tree.Comments {
		f.blank(bare, comment)
	}
	f.bare = string(bare)
	for _, test := range f.findFunctions(tree.Root, scope{}) {
		f.blank(bare, test)
	}
	f.bare = string(bare)
	return f
}

func (f *file) blank(source []byte, node *syntax.Node) {
	start, end := f.span(node)
	for i := start; i < end; i++ {
		if source[i] != '\n' {
			source[i] = ' '
		}
	}
}

// inlineTests returns the tests that stand in the file, and its comments, with spaces for all else.
func (f *file) inlineTests() []byte {
	if f == nil || f.grammar != syntax.Rust {
		return nil
	}
	inline := []byte(f.source)
	for i := range inline {
		if f.bare[i] == inline[i] && inline[i] != '\n' {
			inline[i] = ' '
		}
	}
	return inline
}

// span returns where a node starts and ends. One without text is nowhere.
func (f *file) span(node *syntax.Node) (start, end int) {
	if node.Source() == "" {
		return 0, 0
	}
	start = node.OffsetIn(f.source)
	return start, start + len(node.Text)
}

// scope is what lies around a node.
type scope struct{ inClass, inFunction bool }

// findFunctions collects the functions under a node, and returns the tests that it passed over.
func (f *file) findFunctions(parent *syntax.Node, around scope) (tests []*syntax.Node) {
	marks := "" // the attributes and decorators of the next node
	for _, node := range parent.Parts() {
		if node.Is("attribute_item", "decorator") {
			marks += node.Text
			continue
		}
		ownMarks := marks
		marks = ""
		if words().inlineTest.MatchString(ownMarks) {
			tests = append(tests, node)
			continue
		}
		if strs.Contains(ownMarks, "#[cfg(", "abstractmethod", "overload") { // it may never be meant to run here
			continue
		}
		inside := around
		switch {
		case among(f.classes, node):
			inside = scope{inClass: true}
		case among(f.language.functions, node), among(f.closures, node) && !around.inFunction:
			f.addFunction(node, parent, around.inClass)
			inside = scope{inFunction: true}
		}
		tests = append(tests, f.findFunctions(node, inside)...)
	}
	return tests
}

func (f *file) addFunction(node, parent *syntax.Node, inClass bool) {
	body := child(node, "body", "Body")
	if body == nil {
		return
	}
	function := &Function{
		Path: f.path, Line: node.Line, Name: nameOf(node, parent),
		file: f, node: node, body: body, isMethod: inClass || node.Child("Recv") != nil,
	}
	function.readStatements()
	f.functions = append(f.functions, function)
}

// nameOf returns a function's own name, or that of what it is assigned to.
func nameOf(function, parent *syntax.Node) string {
	name := child(function, "name", "Name")
	if name == nil {
		name = child(parent, "name", "left", "key", "property", "Names")
	}
	if name == nil {
		return fmt.Sprintf("the function at line %d", function.Line)
	}
	return strs.AfterLast(name.Text, '.')
}

// compact returns source without its white space.
func compact(source string) string { return strings.Join(strings.Fields(source), "") }
