package javascript

import (
	"regexp"
	"strings"
	"sync"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// declaration is the arguments of it, describe or a hook.
type declaration struct {
	marks
	title string
	// function is a Closure, or nil if none is given.
	function *model.Node
	home     *scope
}

func (c *collector) declaration(call *model.Node, s *scope) declaration {
	d := declaration{title: title(c.bound(call.Kid(1), s)), home: s}
	if path := call.Kid(1).Dotted(); d.title == "${}" && strings.HasSuffix(path, ".name") && strings.ToLower(path[:1]) != path[:1] {
		d.title = strings.TrimSuffix(path, ".name")
	}
	isGuess := false // the function is only a name out of view, which may be a macro that runs a later one
	for i, argument := range call.Kids[1:] {
		value, home := s.resolve(argument)
		switch {
		case value.Is(model.Closure) && (d.function == nil || i == 1 || isGuess):
			d.function, d.home, isGuess = value, home, false
		case value.Is(model.List):
			d.marks = d.and(c.options(value, home))
		case d.function == nil && i > 0 && value != nil && !value.IsLiteral():
			if !argument.Is(model.Invocation) {
				argument = model.Invoke(call.Line, argument)
			}
			d.function = model.New(model.Closure, call.Line, model.New(model.Block, call.Line, argument))
			isGuess = true
		}
	}
	return d
}

func (c *collector) declare(role role, call *model.Node, own marks, at place) {
	takesOnlyData := len(call.Kids) == 2 && call.Kid(1).Is(model.List) // it is a helper that goes by a runner's name
	if call.Word() == "extend" || takesOnlyData {
		return
	}
	d := c.declaration(call, at.scope)
	at.marks = at.and(own.passedTo(c.parameters[d.function])).and(d.marks)
	at.scope = d.home.inner()
	for _, parameter := range c.parameters[d.function] {
		for _, word := range words(parameter) {
			at.scope.values[word] = nil
		}
	}
	switch {
	case role == declaresGroup:
		c.describe(joinGroup(at.group.name, d.title), d.function.Kid(0), at)
	case role == declaresHook && d.function != nil:
		// No call can have this name, so none is taken for a call of the hook.
		at.group.hooks = append(at.group.hooks, c.helper(call.Word()+" hook", d.function, at))
	case role == declaresTest && at.loaded:
		test := c.test(model.Function, call.Line, d, at.marks, at.scope)
		test.Group = at.group.name
		c.found = append(c.found, test)
	}
}

// placeholders are the ways in which a title takes in a row's values. One is as good as another.
var placeholders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[psdifjoO#$]|\$[\w.#]+`) })

func (c *collector) test(kind model.Kind, line int, d declaration, m marks, s *scope) *model.Test {
	if len(m.tables) > 0 {
		d.title = placeholders().ReplaceAllLiteralString(d.title, "${}")
	}
	test := &model.Test{Kind: kind, Name: d.title, Position: model.Position{Line: line}, Code: c.bound(d.function, s).Kid(0)}
	test.Scope = s.valueOf
	if test.Code == nil {
		test.Code = model.New(model.Block, line)
		if len(m.skips) == 0 {
			m = m.skipping(nil, line)
		}
	}
	mark(test, m)
	c.budget -= len(test.Cases)
	c.cases(test, test.Code, s.inner(), nil)
	return test
}

func mark(test *model.Test, m marks) {
	test.Focus = max(test.Focus, m.focus)
	test.Feeds = append(test.Feeds, m.feeds...)
	for _, s := range m.skips {
		test.SkipWhen(s.when, s.line)
	}
	for _, t := range m.tables {
		rows := addRows(test, t.rows)
		test.Tables = append(test.Tables, &model.Table{Variables: t.variables, Source: t.source, Rows: rows})
	}
}

// addRows gives a test a case for each row, and returns those cases.
func addRows(test *model.Test, rows []*model.Node) []*model.Test {
	first := len(test.Cases)
	for _, row := range rows {
		test.AddCase(&model.Test{Kind: model.Row, Position: model.Position{Line: row.Line}, Code: row, Faceless: !row.Is(model.List)})
	}
	return test.Cases[first:]
}

// cases finds the tables that a test checks row by row, and moves its subtests out of its code.
func (c *collector) cases(test *model.Test, code *model.Node, s *scope, guard *model.Node) {
	if code == nil {
		return
	}
	switch {
	case code.Is(model.Assign) && code.Kid(0).Is(model.Name):
		s.values[code.Kid(0).Text] = code.Kid(1)
	case code.Is(model.Loop) && code.Kid(2).Checks(isCheck):
		test.Tables = append(test.Tables, model.LoopTable(code, addRows(test, c.rows(code.Kid(1), s))))
	case code.Is(model.If):
		c.cases(test, code.Kid(1), s, model.Both(guard, code.Kid(0)))
		c.cases(test, code.Kid(2), s, model.Both(guard, code.Kid(0).Negated()))
		return
	case isSubtest(code):
		d := c.declaration(code, s)
		if guard != nil {
			d.marks = d.skipping(guard.Negated(), code.Line)
		}
		subtest := c.test(model.Subtest, code.Line, d, d.marks, s)
		test.AddCase(subtest)
		// A bare call stays, so that a loop around it gives the subtest its rows.
		*code = *model.Invoke(code.Line, model.Ident(code.Line, "subtest"))
		code.Helper = subtest
	}
	for _, kid := range code.Kids {
		c.cases(test, kid, s, guard)
	}
}

// isSubtest reports whether code in a test starts another, by t.test or by a test that it has taken out of t.
func isSubtest(code *model.Node) bool {
	return code.Is(model.Invocation) && code.Word() == "test" && code.Kid(len(code.Kids)-1).Is(model.Closure)
}

func isCheck(call *model.Node) bool {
	return isSubtest(call) || strs.HasPrefix(call.Word(), "assert", "check", "expect", "verify", "should")
}
