package python

import (
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// collector turns the definitions of a file into tests and helpers.
type collector struct {
	*reader
	// helpers holds those of each scope by the name that tests know them by, and around those that always run.
	helpers    map[*scope]map[string]*model.Test
	around     map[*scope][]*model.Test
	signatures map[string][]signature
	outside    map[use]*model.Test
	// byPytest is false for a file that only unittest would load.
	byPytest bool
}

func (r *reader) discover(root *syntax.Node) {
	r.run(r.module, root, nil)
	c := collector{
		reader: r, byPytest: Dialect{}.IsTestFile(r.file.Path),
		helpers: map[*scope]map[string]*model.Test{}, around: map[*scope][]*model.Test{},
		signatures: map[string][]signature{}, outside: map[use]*model.Test{},
	}
	c.addHelpers(r.module)
	c.addSharedMarks()
	if (c.byPytest || unittestLoads(r.file.Path)) && !r.module.optsOut() {
		c.addTests(r.module, r.module.exits)
	}
	if path.Base(r.file.Path) == conftest && len(r.module.exits) > 0 {
		loading := &model.Test{Kind: model.Runner, Name: conftest, Position: model.Position{Line: 1}}
		skipAt(loading, r.module.exits)
		r.file.Tests = append(r.file.Tests, loading)
	}
	c.bindArguments()
	slices.SortStableFunc(r.file.Tests, func(a, b *model.Test) int { return a.Position.Line - b.Position.Line })
}

// addTests collects a scope. Exits are the skips of all that surrounds it.
func (c *collector) addTests(s *scope, exits []exit) {
	seen := map[string]*scope{}
	for _, owner := range s.lineage() {
		for _, defined := range owner.definitions {
			if by := seen[defined.name]; defined.hidden || by != nil && by != owner || s.values[defined.name] != nil || !c.affords(1+len(exits)) {
				continue
			}
			seen[defined.name] = owner
			reaching := exits
			if defined.guard != nil {
				reaching = append(slices.Clip(exits), exit{defined.guard.Negated(), defined.guard.Line})
			}
			switch {
			case defined.class != nil && c.collects(defined):
				c.addTests(defined.class, slices.Concat(reaching, defined.class.exits))
			case c.isTest(defined) && (c.byPytest || s != c.module):
				skipAt(c.addTest(s, defined), reaching)
			}
		}
	}
}

func skipAt(test *model.Test, exits []exit) {
	for _, e := range exits {
		test.SkipWhen(e.when, e.line)
	}
}

// plainBases are known not to make a class a TestCase.
var plainBases = []string{"", "object", "abc.ABC", "typing.Generic", "typing.Protocol", "dict", "list", "Exception"}

// collects takes a base from another file for a TestCase, since it may well be one.
func (c *collector) collects(defined *definition) bool {
	constructed := false
	for _, class := range defined.class.lineage() {
		if slices.ContainsFunc(class.foreign, func(base string) bool { return !slices.Contains(plainBases, base) }) &&
			(!strings.HasPrefix(defined.name, "Test") || class.latest["__init__"] == nil || strs.Contains(strings.Join(class.foreign, ""), "Test")) {
			return !defined.class.optsOut()
		}
		constructed = constructed || class.latest["__init__"] != nil || class.latest["__new__"] != nil ||
			slices.ContainsFunc(class.marks, func(m mark) bool { return c.markName(m.code) == "dataclasses.dataclass" })
	}
	optsIn, _ := defined.class.value("__test__").Truth()
	return c.byPytest && !constructed && !defined.class.optsOut() && (optsIn || strings.HasPrefix(defined.name, "Test"))
}

func (c *collector) isTest(defined *definition) bool {
	_, isFixture := c.fixtureOf(defined)
	return defined.class == nil && strings.HasPrefix(defined.name, "test") && !isFixture &&
		!slices.ContainsFunc(defined.marks, func(m mark) bool {
			return slices.Contains([]string{"property", "functools.cached_property", "nose.tools.nottest"}, c.markName(m.code))
		})
}

func (c *collector) addTest(s *scope, defined *definition) *model.Test {
	test, parameters := c.function(model.Function, s, defined)
	marks := slices.Clone(defined.marks)
	for outer := s; outer != nil; outer = outer.parent {
		for _, class := range outer.lineage() {
			marks = append(marks, class.marks...)
			test.Hooks = append(test.Hooks, c.around[class]...)
		}
	}
	if !c.affords(len(marks) + len(test.Hooks) + len(defined.node.Text)/bytesPerCopy) {
		return test
	}
	c.applySkips(test, marks)
	for _, m := range marks {
		c.addMarkRows(test, m)
	}
	c.addHooks(test, s, parameters.names, marks)
	if line := neverRuns(s, defined, test.Code); line > 0 {
		test.SkipWhen(nil, line)
	}
	return test
}

// bytesPerCopy prices the reading of a test, which happens once for each class that inherits it.
const bytesPerCopy = 10

// neverRuns returns the line that makes calling a test run none of its code, or 0:
// a yield, or an async that a plain TestCase does not await.
func neverRuns(s *scope, defined *definition, code *model.Node) int {
	if slices.ContainsFunc(defined.marks, func(m mark) bool { return strs.Contains(m.code.Word(), "inlineCallbacks", "gen_test", "coroutine") }) {
		return 0
	}
	var foreign []string
	for _, class := range s.lineage() {
		foreign = append(foreign, class.foreign...)
	}
	if defined.node.First("async") != nil && len(defined.marks) == 0 && slices.Equal(foreign, []string{"unittest.TestCase"}) {
		return defined.node.Line
	}
	return yieldLine(code)
}

func yieldLine(code *model.Node) int {
	if code == nil || code.Is(model.Closure) {
		return 0
	}
	if code.Is(model.Other) && code.Text == yieldMark {
		return code.Line
	}
	for _, kid := range code.Kids {
		if line := yieldLine(kid); line > 0 {
			return line
		}
	}
	return 0
}

// function reads a definition into the file, as a member of s.
func (c *collector) function(kind model.Kind, s *scope, defined *definition) (*model.Test, signature) {
	c.class, c.locals = s, map[string]*model.Node{}
	parameters := c.signature(s, defined)
	for _, parameter := range parameters.names {
		c.locals[parameter] = nil
	}
	test := &model.Test{Kind: kind, Name: defined.name, Group: s.group, Position: model.Position{Line: defined.node.Line}}
	test.Scope = func(name string) *model.Node { return c.module.values[name] }
	test.Code = c.withConstants(c.Lower(defined.node.Child("body")), fixedValue)
	c.addLoopRows(test)
	c.locals = nil
	c.file.Tests = append(c.file.Tests, test)
	return test, parameters
}

func (c *collector) signature(s *scope, defined *definition) signature {
	found := signature{defaults: map[string]*model.Node{}}
	for _, parameter := range defined.node.Child("parameters").Parts() {
		if !parameter.Is("identifier") && parameter.First("identifier") == nil || parameter.Is("list_splat_pattern", "dictionary_splat_pattern") {
			continue
		}
		word := parameter.Text
		if !parameter.Is("identifier") {
			word = parameter.First("identifier").Text
			found.defaults[word] = c.withConstants(c.Lower(parameter.Child("value")), fixedValue)
		}
		found.names = append(found.names, word)
	}
	static := slices.ContainsFunc(defined.marks, func(m mark) bool { return m.code.Dotted() == "staticmethod" })
	if s != c.module && !static && len(found.names) > 0 {
		found.names = found.names[1:]
	}
	return found
}
