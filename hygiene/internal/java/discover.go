package java

import (
	"cmp"
	"slices"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// reach is how surely a runner finds the tests of a class.
type reach int

const (
	unreached reach = iota
	// Only some builds run it: Gradle or Failsafe but not Surefire, or through a
	// subclass. Its tests are Indirect. So they are guarded where they are, yet
	// are never taken for the new home of a test that every build ran.
	someBuilds
	everyBuild
)

type class struct {
	node   *syntax.Node
	outer  *class
	group  string
	reach  reach
	marks  annotations
	fields map[string]*variable
	hooks  []*model.Test
	// tables holds the rows that each method provides, by its name and its DataProvider name.
	tables map[string][]*model.Node
	// providers holds the code of those methods, by the same names.
	providers map[string]*model.Node
	// rows are those of JUnit 4's Parameterized runner, which every test of the class gets.
	rows []*model.Node
}

func isClass(node *syntax.Node) bool {
	return node.Is("class_declaration", "interface_declaration", "record_declaration")
}

func hasModifier(declaration *syntax.Node, modifiers ...string) bool {
	return declaration.First("modifiers").First(modifiers...) != nil
}

func (r *reader) discover(parent *syntax.Node) {
	for _, node := range parent.Parts() {
		if isClass(node) {
			r.readClass(node)
		}
	}
}

func (r *reader) readClass(node *syntax.Node) {
	c := &class{node: node, outer: r.class, group: node.Child("name").Source(), fields: map[string]*variable{}, tables: map[string][]*model.Node{}}
	c.providers = map[string]*model.Node{}
	r.class, r.scope = c, newScope(false)
	members := node.Child("body").Parts()
	r.readFields(members)
	c.marks = r.annotationsOf(node)
	c.reach = r.reachOf(c)
	if c.outer != nil {
		c.group, c.hooks = c.outer.group+"."+c.group, slices.Clone(c.outer.hooks)
	}
	// Helpers go first, since tests need their hooks and tables.
	var tests []*syntax.Node
	for _, method := range members {
		if method.Is("method_declaration") && r.isTest(method) {
			tests = append(tests, method)
		} else if method.Is("method_declaration", "constructor_declaration") {
			r.readHelper(method)
		}
	}
	for _, method := range tests {
		r.readTest(method)
	}
	r.discover(node.Child("body"))
	r.class = c.outer
}

func (r *reader) reachOf(c *class) reach {
	className, found := c.node.Child("name").Source(), everyBuild
	isAbstract := hasModifier(c.node, "abstract") || c.node.Is("interface_declaration")
	switch {
	case hasModifier(c.node, "private"):
		return unreached
	case isAbstract:
		// One that leaves a method to its subclasses is a contract, and not a test class switched off.
		leavesMethod := slices.ContainsFunc(c.node.Child("body").Parts(), func(method *syntax.Node) bool {
			return method.Is("method_declaration") && method.Child("body") == nil
		})
		if !leavesMethod && !r.extended[className] {
			found = someBuilds
		}
	case c.outer == nil:
		if !isSurefireName(className) {
			found = someBuilds
		}
	case hasModifier(c.node, "static"):
		if !slices.ContainsFunc(c.outer.marks, func(a annotation) bool { return a.values["value"].Word() == "Enclosed" }) {
			found = someBuilds
		}
	case !c.marks.has("Nested") && !r.extended[className]:
		return unreached
	}
	if c.outer != nil {
		return min(found, c.outer.reach)
	}
	if placeOf(r.file.Path) != testSources {
		return someBuilds
	}
	return found
}

func (r *reader) readFields(members []*syntax.Node) {
	for _, field := range members {
		for _, declarator := range field.Parts() {
			if !declarator.Is("variable_declarator") {
				continue
			}
			value := r.Lower(declarator.Child("value"))
			found := &variable{typeName: simpleName(field.Child("type").Source()), value: value}
			found.soft = isSoft(found.typeName) && len(r.written(field)) == 0
			_, isArithmetic := value.Value()
			if hasModifier(field, "final") && !value.Exceeds(maxShared) && (isArithmetic || value.IsLiteral() && !value.Is(model.List)) {
				found.alias = value
			}
			r.class.fields[declarator.Child("name").Source()] = found
		}
	}
}

func (r *reader) isTest(method *syntax.Node) bool {
	c, marks := r.class, r.annotationsOf(method)
	returns := !method.Child("type").Is("void_type")
	if c.reach == unreached || method.Child("body") == nil || hasModifier(method, "private", "static") || returns && !marks.has("TestFactory", "Property") {
		return false
	}
	if slices.ContainsFunc(marks, annotation.marksTest) {
		return r.flavour != testNG || hasModifier(method, "public")
	}
	if !hasModifier(method, "public") || slices.ContainsFunc(marks, annotation.marksHook) {
		return false
	}
	// TestNG takes every public method of a marked class, and JUnit 3 goes by name.
	parent := c.node.Child("superclass").Part(0).Source()
	isJUnit3 := parent != "" && !c.marks.has("RunWith") && (simpleName(parent) == "TestCase" || r.imports["Test"] == "" && r.imports["Assertions"] == "")
	return c.marks.has("Test") || isJUnit3 && strs.HasPrefix(method.Child("name").Source(), "test") && len(method.Child("parameters").Parts()) == 0
}

func (r *reader) readMethod(method *syntax.Node, kind model.Kind) *model.Test {
	r.scope = newScope(kind == model.Function)
	test := &model.Test{Kind: kind, Name: method.Child("name").Source(), Position: model.Position{Line: cmp.Or(method.Child("name"), method).Line}}
	test.Group, test.Indirect = r.class.group, kind == model.Function && r.class.reach != everyBuild
	for _, parameter := range method.Child("parameters").Parts() {
		parameterName := nameOfParameter(parameter)
		r.scope.locals[parameterName] = &variable{typeName: simpleName(parameter.Child("type").Source())}
		if kind == model.Helper {
			test.Parameters = append(test.Parameters, parameterName)
		}
	}
	test.Scope = r.class.fieldValue
	test.Code = model.Flatten(method.Line, r.Lower(method.Child("body")))
	r.ignoreUnreported()
	r.file.Tests = append(r.file.Tests, test)
	return test
}

func nameOfParameter(parameter *syntax.Node) string {
	return cmp.Or(parameter.First("variable_declarator"), parameter).Child("name").Source()
}

// parameterNames returns a List of the names that receive a row's values.
func parameterNames(method *syntax.Node) *model.Node {
	names := model.New(model.List, method.Line)
	for _, parameter := range method.Child("parameters").Parts() {
		names.Kids = append(names.Kids, model.Ident(parameter.Line, nameOfParameter(parameter)))
	}
	return names
}

// fieldValue returns what a field of the class, or of one around it, is declared with; otherwise nil.
func (c *class) fieldValue(name string) *model.Node {
	for ; c != nil; c = c.outer {
		if field := c.fields[name]; field != nil {
			return field.value
		}
	}
	return nil
}

func (r *reader) readHelper(method *syntax.Node) {
	c, helper, marks := r.class, r.readMethod(method, model.Helper), r.annotationsOf(method)
	if slices.ContainsFunc(marks, annotation.marksHook) || strs.OneOf(helper.Name, "setUp", "tearDown") && c.node.Child("superclass") != nil {
		c.hooks = append(c.hooks, helper)
	}
	rows := r.providedRows(helper.Code)
	c.tables[helper.Name], c.providers[helper.Name] = rows, helper.Code
	for _, a := range marks {
		if alias := a.values["name"]; a.name == "DataProvider" && alias != nil {
			c.tables[alias.Text], c.providers[alias.Text] = rows, helper.Code
		} else if a.name == "Parameters" {
			c.rows, c.providers[classProvider] = rows, helper.Code
		}
	}
}

func (r *reader) readTest(method *syntax.Node) {
	test, marks := r.readMethod(method, model.Function), r.annotationsOf(method)
	test.Hooks = r.class.hooks
	if provider := r.class.providers[classProvider]; len(addRows(test, r.class.rows)) == 0 && provider != nil {
		test.Feeds = append(test.Feeds, provider)
	}
	r.addLoopRows(test)
	expected := r.scope.expected
	for _, a := range marks {
		if rows := addRows(test, r.sourceRows(a, test.Name)); len(rows) > 0 {
			test.Tables = append(test.Tables, &model.Table{Variables: parameterNames(method), Rows: rows})
		}
		test.Feeds = append(test.Feeds, r.sourceFeeds(a, test.Name)...)
		if types := slices.Concat(a.list("expected"), a.list("expectedExceptions")); len(types) > 0 && types[0].Word() != "None" {
			expected = movedTo(a.line, model.Join(model.Or, a.line, types))
		}
		// Jupiter does not run JUnit 4's @Test, and JUnit 4 would not run Jupiter's hooks.
		if a.qualified == "org.junit.Test" && cmp.Or(r.imports["BeforeEach"], r.imports["Nested"], r.imports["ParameterizedTest"], r.imports["DisplayName"]) != "" {
			test.Indirect = true
		}
	}
	if expected != nil {
		test.Code = expectThrow(expected.Line, test.Code.Kids, expected)
	}
	for c := r.class; c != nil; c = c.outer {
		marks = append(marks, c.marks...)
	}
	for _, a := range marks {
		if when, skips := a.skips(); skips {
			test.SkipWhen(when, a.line)
		}
	}
}
