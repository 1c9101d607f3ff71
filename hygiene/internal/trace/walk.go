package trace

import (
	"slices"

	"flow/hygiene/internal/claims"
	"flow/hygiene/internal/model"
)

// walker is the state at one point of a test's code.
type walker struct {
	*recording
	*scope
	source *model.Test // whose code this is
	part   *part
	under  []*model.Node
	// ownFrom is the first of under that is inside the innermost function.
	ownFrom int
	depth   int
}

// within returns the walker for a new part.
func (w walker) within(test *model.Test) walker {
	if w.part != nil {
		w.part.hasParts = true
	}
	w.visited[test] = true
	w.part, w.scope = &part{test: test, parent: w.part}, newScope(w.scope)
	w.parts = append(w.parts, w.part)
	return w
}

func (w walker) in(source *model.Test) walker {
	w.source = source
	return w
}

func (w walker) beneath(condition *model.Node) walker {
	w.under = append(slices.Clip(w.under), condition)
	return w
}

func (w walker) record(role role, code *model.Node) {
	w.part.steps = append(w.part.steps, len(w.steps))
	w.steps = append(w.steps, step{role: role, code: code, under: w.under, part: w.part})
}

// function walks the body of a function, and returns its result if that is certain.
func (w walker) function(body *model.Node) *model.Node {
	w.ownFrom = len(w.under)
	w.depth++
	return w.statement(body).Kid(0)
}

// statement walks code whose value is not used. If that surely leaves its block, it returns the statement that does.
func (w walker) statement(code *model.Node) (left *model.Node) {
	w.work++
	if code == nil || w.work > maxWork {
		return nil
	}
	switch code.Form {
	case model.Block:
		for i := 0; i < len(code.Kids) && left == nil; i++ {
			left = w.statement(code.Kids[i])
		}
	case model.Assert:
		w.claim(w.evaluate(code.Kid(0)))
	case model.Fail:
		w.claim(model.Bool(code.Line, false))
	case model.Assign:
		w.assign(code.Kid(0), code.Kid(1))
	case model.If:
		return w.choice(code)
	case model.Loop:
		return w.loop(code)
	case model.Try, model.Handler, model.Ignored:
		for _, kid := range code.Kids {
			w.beneath(outlineOf(code)).statement(kid)
		}
	case model.Return, model.Jump, model.SkipTest:
		left = model.New(code.Form, code.Line, w.evaluate(code.Kid(0)))
		if len(w.under) > w.ownFrom {
			w.record(exit, left)
			return nil
		}
	case model.Invocation:
		w.call(code, action)
	case model.String: // a docstring
	default:
		w.record(action, w.evaluate(code))
	}
	return left
}

// outlineOf returns as much of a guard around some code as says whether a failure gets through it.
func outlineOf(guard *model.Node) *model.Node {
	outline := model.Leaf(guard.Form, guard.Line, guard.Text)
	for _, kid := range guard.Kids {
		if kid.Is(model.Handler) {
			outline.Kids = append(outline.Kids, outlineOf(kid))
		}
	}
	return outline
}

func (w walker) claim(condition *model.Node) {
	for _, part := range claims.Parts(condition) {
		w.record(claim, part)
		w.steps[len(w.steps)-1].subject = model.Digest(part.Kid(0).String())
	}
}

// choice takes an arm that fails at once for the claim that it is not reached, and passes over an arm that cannot be.
func (w walker) choice(code *model.Node) *model.Node {
	condition, then, otherwise := w.evaluate(code.Kid(0)), code.Kid(1), code.Kid(2)
	switch holds, known := condition.Truth(); {
	case failsAtOnce(then):
		w.claim(condition.Negated())
		return w.statement(otherwise)
	case failsAtOnce(otherwise):
		w.claim(condition)
		return w.statement(then)
	case known && holds:
		return w.statement(then)
	case known:
		return w.statement(otherwise)
	}
	w.beneath(condition).statement(then)
	w.beneath(condition.Negated()).statement(otherwise)
	return nil
}

func failsAtOnce(body *model.Node) bool {
	if body.Is(model.Block) || body.Is(model.Return) {
		at := slices.IndexFunc(body.Kids, func(kid *model.Node) bool { return kid.Has(model.Fail, model.Return, model.Jump, model.SkipTest) })
		return failsAtOnce(body.Kid(at))
	}
	return body.Is(model.Fail)
}

// loop runs a table row by row, and the body of any other loop once.
func (w walker) loop(code *model.Node) (left *model.Node) {
	tables := w.tables()
	at := slices.IndexFunc(tables, func(table *model.Table) bool { return table.Loop == code })
	if at < 0 {
		each := model.New(model.Loop, code.Line, w.evaluate(code.Kid(1)))
		w.scope = newScope(w.scope)
		w.bind(code.Kid(0), each)
		w.beneath(each).statement(code.Kid(2))
		return nil
	}
	w.eachRow(tables[at], func(turn walker) bool {
		if out := turn.statement(code.Kid(2)); !out.Is(model.Jump) {
			left = out
		}
		return left == nil
	})
	return left
}

// tables returns those that have rows, and that the code at hand may run.
func (w walker) tables() []*model.Table {
	var tables []*model.Table
	for test := w.source; test != nil; test = test.Parent {
		tables = append(tables, test.Tables...)
	}
	return slices.DeleteFunc(tables, func(table *model.Table) bool { return len(table.Rows) == 0 })
}

// call walks a call, into its function if that is in view, and returns its result.
func (w walker) call(code *model.Node, role role) *model.Node {
	helper := code.Helper
	if helper != nil && helper.Kind == model.Subtest {
		w.within(helper).test(helper)
		return nil
	}
	if w.part.test.Kind == model.Row && code.Word() == "Run" && code.Kid(2).Is(model.Closure) { // the row is the subtest
		w.function(code.Kid(2).Kid(0))
		return nil
	}
	call := model.Invoke(code.Line, code.Kid(0), w.evaluateAll(code.Kids[min(1, len(code.Kids)):])...)
	call.Text = code.Text
	inner, local := w, w.closure(code.Kid(0).Dotted())
	var result *model.Node
	switch {
	case w.depth < maxDepth && local != nil && len(local.Parameters()) == len(call.Kids)-1:
		inner.scope = newScope(w.scope)
		inner.bindAll(local.Parameters(), call.Kids[1:])
		result = inner.function(model.New(model.Block, local.Line, local.Kids...))
	case w.depth < maxDepth && helper != nil && len(helper.Parameters) == len(call.Kids)-1:
		inner.scope = newScope(nil)
		inner.bindAll(helper.Parameters, call.Kids[1:])
		result = inner.in(helper).function(helper.Code)
	default:
		call.Kids[0] = w.evaluate(code.Kid(0))
		w.record(role, call)
		if helper != nil && w.depth < maxDepth { // its arguments cannot be put in, but its code counts
			inner.scope = newScope(nil)
			inner.in(helper).function(helper.Code)
		}
	}
	if result == nil || result.Exceeds(maxValueSize) {
		return call
	}
	return result
}
