package java

import (
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// reader translates one file.
type reader struct {
	parsed.Lowering
	file *model.File
	// imports maps a simple name to its full one; wildcards lists the owners of static "*" imports.
	imports   map[string]string
	wildcards []string
	flavour   framework
	// usesTruth tells Truth's assertThat from AssertJ's.
	usesTruth bool
	// composed holds the annotation types that the file declares.
	composed map[string]*syntax.Node
	// declared and extended name the file's methods, and the types that its classes inherit from.
	declared, extended map[string]bool
	// settled names the soft assertions that code outside the tests reports.
	settled map[string]bool
	// chains holds the fluent assertion that a piece of code ends in.
	chains map[*model.Node]*chain
	class  *class
	scope  scope
}

// scope is what is known inside one method.
type scope struct {
	locals map[string]*variable
	// unreported holds the soft assertions that no assertAll has followed yet.
	unreported map[string][]*model.Node
	// expected is the type that an ExpectedException rule waits for.
	expected *model.Node
	branches int
	isTest   bool
}

func newScope(isTest bool) scope {
	return scope{locals: map[string]*variable{}, unreported: map[string][]*model.Node{}, isTest: isTest}
}

// variable is a local, a parameter or a field.
type variable struct {
	typeName string
	value    *model.Node
	// alias is the code that stands for the variable wherever it is used.
	alias *model.Node
	// soft marks a collector of failures that does not report them by itself.
	soft bool
}

// framework decides the order of an assertion's arguments.
type framework int

const (
	jupiter framework = iota // expected, actual, message
	vintage                  // message, expected, actual
	testNG                   // actual, expected, message
)

func frameworkOf(qualified string) (_ framework, known bool) {
	switch {
	case strs.HasPrefix(qualified, "org.junit.jupiter"):
		return jupiter, true
	case strs.HasPrefix(qualified, "org.junit.", "junit.framework", "org.testng.AssertJUnit"):
		return vintage, true
	case strs.HasPrefix(qualified, "org.testng"):
		return testNG, true
	}
	return jupiter, false
}

func newReader(file *model.File, root *syntax.Node) *reader {
	r := &reader{
		file: file, imports: map[string]string{}, composed: map[string]*syntax.Node{}, chains: map[*model.Node]*chain{},
		declared: map[string]bool{}, extended: map[string]bool{}, settled: map[string]bool{}, scope: newScope(false),
	}
	r.Rules = r.rules()
	for node := range root.All() {
		switch node.Type {
		case "import_declaration":
			r.addImport(node)
		case "annotation_type_declaration":
			r.composed[node.Child("name").Source()] = node
		case "method_declaration":
			r.declared[node.Child("name").Source()] = true
		case "superclass":
			r.extended[simpleName(node.Part(0).Source())] = true
		case "super_interfaces":
			for _, parent := range node.Part(0).Parts() {
				r.extended[simpleName(parent.Text)] = true
			}
		}
	}
	return r
}

func (r *reader) addImport(node *syntax.Node) {
	qualified := node.Part(0).Source()
	if flavour, known := frameworkOf(qualified); known {
		r.flavour = flavour
		if node.First("asterisk") != nil && node.First("static") != nil {
			r.wildcards = append(r.wildcards[:min(len(r.wildcards), 8)], qualified)
		}
	}
	if strings.HasPrefix(qualified, "com.google.common.truth") {
		r.usesTruth = true
	}
	if node.First("asterisk") == nil {
		r.imports[simpleName(qualified)] = qualified
	}
}

// frameworkFor says whose assertion or assumption a callee is.
func (r *reader) frameworkFor(callee *model.Node) framework {
	dotted := callee.Dotted()
	first, _, _ := strings.Cut(dotted, ".")
	candidates := []string{dotted, r.imports[first]}
	if callee.Is(model.Name) {
		for _, owner := range r.wildcards {
			if strings.Contains(owner, ".Assum") == strs.HasPrefix(dotted, "assum") {
				candidates = append(candidates, owner)
			}
		}
	}
	for _, candidate := range candidates {
		if flavour, known := frameworkOf(candidate); known {
			return flavour
		}
	}
	return r.flavour
}

func (r *reader) lookUp(name string) *variable {
	found := r.scope.locals[name]
	for c := r.class; found == nil && c != nil; c = c.outer {
		found = c.fields[name]
	}
	return found
}

// valueOf follows a variable to the value that it was declared with.
func (r *reader) valueOf(code *model.Node) *model.Node {
	if code.Is(model.Name) {
		if found := r.lookUp(code.Text); found != nil && found.value != nil {
			return found.value
		}
	}
	return code
}
