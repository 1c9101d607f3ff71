package javascript

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

type role int

const (
	notRunner role = iota
	declaresTest
	declaresGroup
	declaresHook
)

// runner is a function that a test framework provides.
type runner struct {
	role role
	// implies is the modifier that its name stands for.
	implies string
}

var runners = map[string]runner{
	"it": {role: declaresTest}, "test": {role: declaresTest}, "specify": {role: declaresTest},
	"xit": {declaresTest, "skip"}, "xtest": {declaresTest, "skip"}, "xspecify": {declaresTest, "skip"}, "fit": {declaresTest, "only"},
	"describe": {role: declaresGroup}, "context": {role: declaresGroup}, "suite": {role: declaresGroup},
	"xdescribe": {declaresGroup, "skip"}, "xcontext": {declaresGroup, "skip"}, "fdescribe": {declaresGroup, "only"},
	"before": {role: declaresHook}, "beforeEach": {role: declaresHook}, "beforeAll": {role: declaresHook},
	"after": {role: declaresHook}, "afterEach": {role: declaresHook}, "afterAll": {role: declaresHook},
}

// skip is a mark outside a test's code. A nil condition always holds.
type skip struct {
	when *model.Node
	line int
}

// marks are what a declaration, and everything around it, says about a test.
type marks struct {
	skips  []skip
	focus  int
	tables []table
	// feeds holds the tables whose rows are computed.
	feeds []*model.Node
}

// table is the rows that a declaration, or a loop around it, runs a test with.
type table struct {
	rows []*model.Node
	// source is the table as it is written. Variables receives each row, and is nil until that is known.
	source, variables *model.Node
	// spreads says that a row which is an array becomes several arguments.
	spreads bool
}

func (m marks) and(other marks) marks {
	return marks{
		skips:  slices.Concat(m.skips, other.skips),
		focus:  max(m.focus, other.focus),
		tables: slices.Concat(m.tables, other.tables),
		feeds:  slices.Concat(m.feeds, other.feeds),
	}
}

func (m marks) with(t table) marks {
	switch {
	case len(t.rows) > 0:
		return m.and(marks{tables: []table{t}})
	case t.source != nil:
		return m.and(marks{feeds: []*model.Node{t.source}})
	}
	return m
}

// passedTo names the variables of the tables, whose rows a function with these parameters is called with.
func (m marks) passedTo(parameters []string) marks {
	m.tables = slices.Clone(m.tables)
	for i, t := range m.tables {
		variables := model.New(model.List, 0)
		for _, parameter := range parameters {
			variables.Kids = append(variables.Kids, pattern(parameter))
		}
		// In an object, each entry starts with its key.
		if isArray := !t.rows[0].Kid(0).Kid(0).Is(model.String); !t.spreads || !isArray || !t.rows[0].Is(model.List) {
			variables = variables.Kid(0)
		}
		m.tables[i].variables = variables
	}
	return m
}

// pattern returns the Name or the List of names that a parameter binds, or nil if it renames or has defaults.
func pattern(parameter string) *model.Node {
	if strings.ContainsAny(parameter, ":=.") {
		return nil
	}
	if !strings.ContainsAny(parameter, "{[") {
		return model.Ident(0, parameter)
	}
	names := model.New(model.List, 0)
	for _, word := range words(parameter) {
		names.Kids = append(names.Kids, model.Ident(0, word))
	}
	return names
}

func (m marks) skipping(when *model.Node, line int) marks {
	return m.and(marks{skips: []skip{{when, line}}})
}

func (m marks) modified(word string, line int) marks {
	switch word {
	case "skip", "todo", "failing", "fails", "fixme", "fail":
		return m.skipping(nil, line)
	case "only":
		m.focus = line
	}
	return m
}

// under limits the skips to where a condition holds.
func (m marks) under(condition *model.Node) marks {
	m.skips = slices.Clone(m.skips)
	for i, s := range m.skips {
		m.skips[i].when = model.Both(condition, s.when)
	}
	return m
}

// declarer reads a callee such as it.skip.each(table), through any aliases in scope.
func (c *collector) declarer(callee *model.Node, s *scope, line int) (role, marks) {
	if callee == nil || !c.enter() {
		return notRunner, marks{}
	}
	defer c.leave()
	switch {
	case callee.Is(model.Name):
		value, home := s.find(callee.Text)
		if value != nil && value.Word() != "require" && value.Kid(0).Word() != "require" {
			// The alias is hidden from its own definition, as in it = it.skip.
			role, m := c.declarer(value, &scope{outer: home, values: map[string]*model.Node{callee.Text: nil}}, line)
			if role != notRunner || value.Is(model.Closure) {
				return role, m
			}
		}
		return runners[callee.Text].role, marks{}.modified(runners[callee.Text].implies, line)
	case callee.Is(model.Member):
		role, m := c.declarer(callee.Kid(0), s, line)
		if inner := runners[callee.Text].role; role != notRunner && inner != notRunner {
			role = inner
		} else if slices.Contains([]string{"use", "configure", "step", "setTimeout", "slow", "info", "macro"}, callee.Text) {
			role = notRunner
		}
		return role, m.modified(callee.Text, line)
	case callee.Is(model.Invocation):
		role, m := c.declarer(callee.Kid(0), s, line)
		switch argument := callee.Kid(1); callee.Word() {
		case "each", "for":
			m = m.with(table{rows: c.rows(argument, s), source: argument, spreads: callee.Word() == "each"})
		case "skipIf":
			m = m.skipping(c.bound(argument, s), line)
		case "runIf", "if":
			m = m.skipping(c.bound(argument, s).Negated(), line)
		}
		return role, m
	case callee.Is(model.If):
		condition := c.bound(callee.Kid(0), s)
		role, yes := c.declarer(callee.Kid(1), s, line)
		other, no := c.declarer(callee.Kid(2), s, line)
		if role == notRunner {
			yes = yes.skipping(nil, line)
		} else if other == notRunner {
			no = no.skipping(nil, line)
		}
		return max(role, other), yes.under(condition).and(no.under(condition.Negated()))
	case callee.Operator() == "[]":
		// it[flag ? 'skip' : 'only'], or a modifier that is kept in a variable.
		role, m := c.declarer(callee.Kid(0), s, line)
		if word := c.bound(callee.Kid(1), s); word.Is(model.String) {
			return role, m.modified(word.Text, line)
		}
		return role, m.skipping(callee.Kid(1), line)
	}
	return notRunner, marks{}
}

// options reads an argument such as {skip: true}.
func (c *collector) options(object *model.Node, s *scope) marks {
	var m marks
	object, _ = s.resolve(object)
	for _, key := range []string{"skip", "todo", "fails", "expectFailure"} {
		if value := field(object, key); value != nil {
			m = m.skipping(c.bound(value, s), value.Line)
		}
	}
	if only := field(object, "only"); only != nil {
		if value, known := only.Truth(); value || !known {
			m.focus = only.Line
		}
	}
	return m
}
