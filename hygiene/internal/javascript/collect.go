package javascript

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// collector goes through a file's code as a runner does when it loads it.
type collector struct {
	*translator
	found []*model.Test
	// running holds each function that was called while loading: true until it returns.
	running map[*model.Node]bool
	helpers map[*model.Node]*model.Test
	// budget and depth end the expansion of functions and aliases that multiply.
	budget, depth int
}

// place is where a declaration stands.
type place struct {
	marks
	scope *scope
	group *group
	// guard is the condition of the ifs around it, within its group.
	guard *model.Node
	// loaded is false in code that no runner executes.
	loaded bool
}

// group is a describe, or the file. Its hooks and skips reach the tests before them too.
type group struct {
	name  string
	hooks []*model.Test
	skips []skip
}

func collect(t *translator, program *model.Node, loaded bool) []*model.Test {
	const stepsPerNode = 200
	c := &collector{translator: t, running: map[*model.Node]bool{}, helpers: map[*model.Node]*model.Test{}, budget: 100_000}
	for range program.All() {
		c.budget += stepsPerNode
	}
	c.describe("", program, place{scope: new(scope), loaded: loaded})
	return c.found
}

func (c *collector) enter() bool {
	const deepest = 500
	if c.budget--; c.budget < 0 || c.depth > deepest {
		return false
	}
	c.depth++
	return true
}

func (c *collector) leave() { c.depth-- }

func (c *collector) describe(name string, body *model.Node, at place) {
	first := len(c.found)
	at.group, at.guard = &group{name: name}, nil
	c.walk(body, at)
	for _, test := range c.found[first:] {
		if test.Kind == model.Function {
			test.Hooks = append(test.Hooks, at.group.hooks...)
			mark(test, marks{skips: at.group.skips})
		}
	}
}

func (c *collector) walk(code *model.Node, at place) {
	if code == nil || !c.enter() {
		return
	}
	defer c.leave()
	switch code.Form {
	case model.Block:
		c.sequence(code, at)
	case model.If:
		condition := c.bound(code.Kid(0), at.scope)
		c.walk(code.Kid(1), at.where(condition, code.Line))
		c.walk(code.Kid(2), at.where(condition.Negated(), code.Line))
	case model.Loop:
		at.marks = at.with(table{rows: c.rows(code.Kid(1), at.scope), source: code.Kid(1), variables: code.Kid(0)})
		at.scope = at.scope.inner()
		if table, _ := at.scope.resolve(code.Kid(1)); table.Is(model.Constant) && table.Text != model.True {
			at.marks = at.skipping(nil, code.Line)
		}
		for variable := range code.Kid(0).All() {
			at.scope.values[variable.Word()] = nil
		}
		c.walk(code.Kid(2), at)
	case model.SkipTest:
		at.group.skips = append(at.group.skips, skip{at.guard, code.Line})
	case model.Assign:
		c.assign(code, at, false)
	case model.Invocation:
		c.invoke(code, at)
	default:
		for _, kid := range code.Kids {
			c.walk(kid, at)
		}
	}
}

func (at place) where(condition *model.Node, line int) place {
	at.marks, at.guard = at.skipping(condition.Negated(), line), model.Both(at.guard, condition)
	return at
}

func (c *collector) sequence(block *model.Node, at place) {
	at.scope = at.scope.inner()
	var statements []*model.Node
	exported := map[*model.Node]bool{}
	for _, statement := range block.Kids {
		if !c.exported[statement] {
			statements = append(statements, statement)
			continue
		}
		for _, part := range statement.Kids {
			statements, exported[part] = append(statements, part), true
		}
	}
	// A test may use a constant that is declared below it.
	define := func(statement *model.Node) {
		if statement.Is(model.Assign) && statement.Kid(0).Is(model.Name) {
			at.scope.values[statement.Kid(0).Text] = statement.Kid(1)
		}
	}
	for _, statement := range slices.Backward(statements) {
		if !c.reassigned[statement.Kid(0).Word()] {
			define(statement)
		}
	}
	for _, statement := range statements {
		define(statement)
		if exported[statement] && statement.Is(model.Assign) {
			c.assign(statement, at, true)
		} else {
			c.walk(statement, at)
		}
		// Whatever follows a return is declared only if it is not taken.
		const mostExits = 64
		if len(at.skips) < mostExits && leaves(statement) {
			at.marks = at.skipping(nil, statement.Line)
		} else if len(at.skips) < mostExits && statement.Is(model.If) && leaves(statement.Kid(1)) {
			at.marks = at.skipping(c.bound(statement.Kid(0), at.scope), statement.Line)
		}
	}
}

func leaves(code *model.Node) bool {
	return code.Is(model.Return) || code.Is(model.Jump) || code.Is(model.Invocation) && code.Kid(0).Dotted() == "process.exit" ||
		code.Is(model.Block) && slices.ContainsFunc(code.Kids, leaves)
}

// assign notes a helper. The tests in an exported function count, since another file may call it.
func (c *collector) assign(code *model.Node, at place, exported bool) {
	target, value := code.Kid(0), code.Kid(1)
	path := target.Dotted()
	exported = exported || strings.HasPrefix(path, "exports.") || strings.HasPrefix(path, "module.exports")
	if exported && value.Is(model.List) {
		for _, entry := range value.Kids {
			if entry.Kid(0).Is(model.String) {
				c.assign(model.New(model.Assign, entry.Line, model.Ident(entry.Line, entry.Kid(0).Text), entry.Kid(1)), at, true)
			}
		}
		return
	}
	if exported {
		value, _ = at.scope.resolve(value)
	}
	if !value.Is(model.Closure) {
		if value.Is(model.Invocation) && value.Has(model.Closure) {
			c.walk(value, at)
		}
		return
	}
	before := len(c.found)
	if _, called := c.running[value]; exported && !called {
		at.loaded = true
		c.run(value, at.scope, nil, at)
	}
	declaresTests := slices.ContainsFunc(c.found[before:], func(test *model.Test) bool { return test.Kind == model.Function })
	if !declaresTests && c.helpers[value] == nil && (exported || target.Is(model.Name)) {
		c.helper(target.Word(), value, at)
	}
}

func (c *collector) helper(word string, closure *model.Node, at place) *model.Test {
	helper := &model.Test{
		Kind: model.Helper, Name: word, Group: at.group.name, Position: model.Position{Line: closure.Line},
		Code: c.bound(closure, at.scope).Kid(0), Parameters: c.parameters[closure], Scope: at.scope.valueOf,
	}
	c.found, c.helpers[closure] = append(c.found, helper), helper
	return helper
}

// run follows a call, made while the file loads, of one of its own functions.
func (c *collector) run(closure *model.Node, home *scope, arguments []*model.Node, at place) {
	if c.running[closure] {
		return
	}
	local := home.inner()
	for i, parameter := range c.parameters[closure] {
		local.values[parameter] = nil
		if i < len(arguments) {
			local.values[parameter], _ = at.scope.resolve(arguments[i])
		}
	}
	at.scope, c.running[closure] = local, true
	c.walk(closure.Kid(0), at)
	c.running[closure] = false
}

func (c *collector) invoke(call *model.Node, at place) {
	role, own := c.declarer(call.Kid(0), at.scope, call.Line)
	if role != notRunner && len(call.Kids) > 1 {
		c.declare(role, call, own, at)
		return
	}
	if function, home := at.scope.resolve(call.Kid(0)); function.Is(model.Closure) {
		c.run(function, home, call.Kids[1:], at)
		return
	}
	if call.Word() == "setTimeout" || call.Word() == "setImmediate" {
		return
	}
	// An unknown function is taken to call those that it is given, as map does.
	at.marks = at.with(table{rows: c.rows(call.Kid(0).Kid(0), at.scope), source: call.Kid(0).Kid(0)})
	for _, argument := range call.Kids[1:] {
		if function, home := at.scope.resolve(argument); function.Is(model.Closure) {
			c.run(function, home, nil, at)
		}
	}
}
