package rust

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/syntax"
)

// Limits that keep odd input affordable.
const (
	deepestMacro = 8 // each level is parsed again
	mostSkips    = 64
)

// reader reads one file.
type reader struct {
	*parsed.Lowering
	file      *model.File
	macros    map[string]*syntax.Node // the file's macro_rules
	templates map[string]template
	qualifier map[string]bool // names that are used in front of ::
	constants map[string]*model.Node
	modules   *model.Test
	// production reads the macros outside test code, by name, should a test turn out to need them.
	production map[string]func()
	depth      int // of macros within macros
}

func newReader(file *model.File, root *syntax.Node) *reader {
	r := &reader{
		file: file, macros: map[string]*syntax.Node{}, templates: map[string]template{},
		qualifier: map[string]bool{}, constants: map[string]*model.Node{}, production: map[string]func(){},
	}
	r.Lowering = &parsed.Lowering{Rules: r.rules()}
	for node := range root.All() {
		if node.Is("macro_definition") {
			r.macros[node.Child("name").Source()] = node
		} else if path := node.Child("path"); path.Is("identifier") {
			r.qualifier[path.Text] = true
		}
	}
	return r
}

// scope is what an item takes from the modules around it.
type scope struct {
	modules  []string
	skips    []skip
	testCode bool
	inImpl   bool
}

func (s scope) under(marks attributes) scope {
	s.skips = slices.Concat(s.skips, marks.skips())
	s.testCode = s.testCode || marks.mentionTest()
	return s
}

// group leaves out the customary `mod tests`, so that a test is the same in there and in a file of its own.
func (s scope) group() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(s.modules), func(name string) bool { return name == "tests" || name == "test" }), "::")
}

func (r *reader) items(list *syntax.Node, around scope) {
	around = around.under(innerAttributes(list))
	for item, marks := range attributed(list) {
		if item.Is("expression_statement") {
			item = item.Part(0)
		}
		s := around.under(marks.ofFunction())
		switch {
		case item.Is("function_item"):
			r.function(item, marks, s)
		case item.Is("mod_item"):
			r.module(item, marks, s)
		case item.Is("impl_item", "trait_item") && s.testCode:
			s.inImpl = true
			r.items(item.Child("body"), s)
		case item.Is("const_item", "static_item") && s.testCode:
			r.constants[item.Child("name").Source()] = r.Lower(item.Child("value"))
		case item.Is("macro_definition") && (s.testCode || r.template(item.Child("name").Source()).isTest):
			r.macroHelpers(item, s)
		case item.Is("macro_definition"):
			r.production[item.Child("name").Source()+"!"] = func() { r.macroHelpers(item, s) }
		case item.Is("macro_invocation") && !s.inImpl:
			r.macroTests(item, s)
		}
	}
}

func (r *reader) add(kind model.Kind, name string, line int, s scope) *model.Test {
	test := &model.Test{Kind: kind, Name: name, Group: s.group(), Position: model.Position{Line: line}, Code: model.New(model.Block, line)}
	if kind == model.Function {
		addSkips(test, s.skips)
	}
	r.file.Tests = append(r.file.Tests, test)
	return test
}

func (r *reader) function(item *syntax.Node, marks attributes, s scope) {
	name := item.Child("name").Source()
	switch {
	case marks.markTest() && !s.inImpl:
		test := r.add(model.Function, name, item.Line, s.under(innerAttributes(item.Child("body"))))
		test.Code = r.testBody(item, marks)
		r.attributeRows(test, item, marks)
	case s.testCode:
		helper := r.add(model.Helper, name, item.Line, s)
		helper.Code = r.body(item.Child("body"))
		for _, parameter := range item.Child("parameters").Parts() {
			if parameter.Is("parameter") {
				helper.Parameters = append(helper.Parameters, parameter.Child("pattern").Source())
			}
		}
	}
}

func (r *reader) testBody(item *syntax.Node, marks attributes) *model.Node {
	code := r.body(item.Child("body"))
	for _, mark := range marks.named("should_panic") {
		message := mark.value
		if message == nil {
			message = mark.arguments.at(2)
		}
		expected := r.Lower(message)
		if expected.Is(model.String) && expected.Text == "" {
			expected = nil
		}
		code.Kids = append(code.Kids, model.Claim(model.Raises, mark.line, model.Ident(mark.line, "the_test"), nil, expected))
	}
	return code
}

// finish does what needs the whole file, since Rust's items come in any order.
func (r *reader) finish() {
	checking := map[string]bool{}
	for i := 0; i < len(r.file.Tests); i++ {
		test := r.file.Tests[i]
		checking[test.Name] = checking[test.Name] || test.Code.Has(model.Assert, model.Fail)
		for node := range test.Code.All() {
			if read := r.production[node.Word()]; read != nil {
				delete(r.production, node.Word())
				read()
			}
		}
	}
	for _, test := range r.file.Tests {
		test.Code = test.Code.Replace(r.constant)
		test.Scope = func(name string) *model.Node { return r.constants[name] }
		r.loopRows(test, checking)
	}
}

// constant puts a short literal in place of its name, so that an edit of a tolerance is seen where it is used.
func (r *reader) constant(name *model.Node) *model.Node {
	const longest = 256
	if value := r.constants[name.Text]; (value.Is(model.Number) || value.Is(model.String)) && len(value.Text) <= longest {
		return model.Leaf(value.Form, name.Line, value.Text)
	}
	return name
}
