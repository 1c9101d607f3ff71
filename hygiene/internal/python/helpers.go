package python

import (
	"maps"
	"path"
	"slices"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// lifecycle names the functions that a runner calls around each test in their scope.
var lifecycle = []string{
	"setUp", "tearDown", "asyncSetUp", "asyncTearDown", "setUpClass", "tearDownClass", "setUpModule", "tearDownModule", "setUpTestData",
	"setup", "teardown", "setup_method", "teardown_method", "setup_class", "teardown_class",
	"setup_function", "teardown_function", "setup_module", "teardown_module",
}

func (c *collector) addHelpers(s *scope) {
	c.helpers[s] = map[string]*model.Test{}
	for _, defined := range s.definitions {
		switch {
		case defined.class != nil:
			c.addHelpers(defined.class)
		case !defined.hidden && !c.isTest(defined):
			c.addHelper(s, defined)
		case defined.hidden && c.isTest(defined): // kept, so that its namesake does not pass for an edit of it
			c.function(model.Helper, s, defined)
		}
	}
}

func (c *collector) addHelper(s *scope, defined *definition) {
	helper, parameters := c.function(model.Helper, s, defined)
	offered, isFixture := c.fixtureOf(defined)
	if isFixture {
		helper.Name = offered.name
		c.addRows(helper, offered.params, nil)
		for _, request := range parameters.names {
			if request != helper.Name {
				helper.Hooks = append(helper.Hooks, c.byName(use{request, helper.Position.Line}))
			}
		}
	} else {
		helper.Parameters = parameters.names
		c.signatures[helper.Name] = append(c.signatures[helper.Name], parameters)
	}
	c.helpers[s][helper.Name] = helper
	if offered.autouse || slices.Contains(lifecycle, helper.Name) {
		c.around[s] = append(c.around[s], helper)
	}
	// These reach every test of the folder, most of which are out of view.
	if path.Base(c.file.Path) == conftest && (offered.autouse || helper.Name == "pytest_runtest_setup" || helper.Name == "pytest_runtest_call") {
		helper.Kind = model.Runner
	}
}

// addSharedMarks makes a helper of each named skip mark, for the files that import it.
func (c *collector) addSharedMarks() {
	if c.byPytest {
		return
	}
	c.class = nil
	for _, key := range slices.Sorted(maps.Keys(c.module.values)) {
		if skip := c.skipCode(c.module.values[key]); skip != nil {
			c.file.Tests = append(c.file.Tests, &model.Test{Kind: model.Helper, Name: key, Position: model.Position{Line: skip.Line}, Code: skip})
		}
	}
}

// use is a fixture or decorator that is asked for by name.
type use struct {
	name string
	line int
}

// byName returns a hook that calls a function, wherever that turns out to be defined.
func (c *collector) byName(u use) *model.Test {
	if c.outside[u] == nil {
		c.outside[u] = &model.Test{
			Kind: model.Helper, Name: "use of " + u.name, Position: model.Position{Line: u.line}, Code: invoke(model.Ident(u.line, u.name)),
		}
		c.file.Tests = append(c.file.Tests, c.outside[u])
	}
	return c.outside[u]
}

func (c *collector) addHooks(test *model.Test, s *scope, requests []string, marks []mark) {
	for _, m := range marks {
		switch kind := c.markName(m.code); {
		case kind == "pytest.mark.usefixtures":
			for _, request := range positional(m.code) {
				if request.Is(model.String) {
					test.Hooks = append(test.Hooks, c.byName(use{request.Text, m.line}))
				}
			}
		case kind == "pytest.mark.parametrize":
			requests = withoutColumns(requests, argument(m.code, 0, "argnames"))
		case kind != "" && !matchesAny(kind, "pytest.*", "unittest.*", "mock.*"):
			c.decorate(test, use{strs.AfterLast(kind, '.'), m.line})
		}
	}
	for _, request := range requests {
		test.Hooks = append(test.Hooks, c.fixtureFor(s, use{request, test.Position.Line}))
	}
}

func withoutColumns(requests []string, columns *model.Node) []string {
	isColumn := map[string]bool{}
	for column := range columnNames(columns).All() {
		isColumn[column.Text] = true
	}
	return slices.DeleteFunc(slices.Clone(requests), func(request string) bool { return isColumn[request] })
}

func (c *collector) fixtureFor(s *scope, request use) *model.Test {
	for ; s != nil; s = s.parent {
		for _, class := range s.lineage() {
			if helper := c.helpers[class][request.name]; helper != nil {
				return helper
			}
		}
	}
	return c.byName(request)
}

// decorate puts the test inside the handler of a decorator that catches assertions and never raises.
func (c *collector) decorate(test *model.Test, decorator use) {
	test.Hooks = append(test.Hooks, c.byName(decorator))
	helper := c.helpers[c.module][decorator.name]
	if helper == nil || helper.Code.Has(model.Fail) {
		return
	}
	for code := range helper.Code.All() {
		if code.Is(model.Handler) && code.Text == model.CatchesAssertions {
			test.Code = model.New(model.Try, decorator.line, test.Code, model.Catch(decorator.line, true, model.New(model.Block, decorator.line)))
			return
		}
	}
}

// bindArguments passes arguments to the file's helpers by position, and leaves other keywords as plain pairs.
func (c *collector) bindArguments() {
	var keywords []*model.Node
	for test := range c.file.All() {
		for code := range test.Code.All() {
			if known := c.signatures[code.Word()]; code.Is(model.Invocation) && len(known) == 1 {
				known[0].bind(code)
			} else if isKeyword(code) {
				keywords = append(keywords, code)
			}
		}
	}
	for _, code := range keywords {
		code.Text = ""
	}
}
