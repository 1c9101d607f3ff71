// Package trace writes out what a test does, step by step: with its variables, helpers and hooks put in, and its
// tables run row by row. Tests that give the same inputs and make the same claims have the same steps, however
// they are named and laid out.
package trace

import (
	"cmp"
	"slices"

	"flow/hygiene/internal/model"
)

// Bounds that keep generated or hostile code cheap to read.
const (
	maxDepth     = 8
	maxWork      = 200_000
	maxValueSize = 2000
)

// role is what a step is there for.
type role int

const (
	value  role = iota // a call whose result is used, or a row's value that no code in view reads
	action             // a call or assignment that is made for its effect, so later steps depend on it
	claim
	exit // a way past the later steps that is taken under some condition
)

type step struct {
	role role
	code *model.Node
	// under holds the conditions, loops and handlers around the step, outermost first.
	under []*model.Node
	part  *part
	// subject identifies what a claim is about.
	subject string
}

// part is a test, or one turn of one of its cases.
type part struct {
	test     *model.Test
	parent   *part
	hasParts bool
	steps    []int // its own, as indexes into those of the whole test
}

// run is one way through a test: the steps of an innermost part, among those of the parts around it.
type run struct {
	tests []*model.Test // the parts' tests, innermost first
	steps []step
}

// recording collects the steps of one test.
type recording struct {
	steps   []step
	parts   []*part
	visited map[*model.Test]bool
	// cells holds the lists that are written in rows. Nothing changes those, so their elements can be looked up.
	cells map[*model.Node]*model.Table
	work  int
}

// runsOf returns the runs of a top-level test. It returns none if the test is too large to follow.
func runsOf(test *model.Test) []run {
	r := &recording{visited: map[*model.Test]bool{}, cells: map[*model.Node]*model.Table{}}
	w := walker{recording: r, scope: newScope(nil), source: test}.within(test)
	for _, hook := range test.Hooks {
		if hook == nil {
			continue
		}
		if result := w.in(hook).function(hook.Code); result != nil { // a fixture's value goes by its name
			w.bind(model.Ident(0, hook.Name), result)
		}
	}
	w.test(test)

	var runs []run
	for _, innermost := range r.parts {
		if !innermost.hasParts && r.work <= maxWork {
			runs = append(runs, r.runTo(innermost))
		}
	}
	if r.work > maxWork {
		return nil
	}
	return runs
}

func (r *recording) runTo(innermost *part) (way run) {
	var indexes []int
	for p := innermost; p != nil; p = p.parent {
		way.tests, indexes = append(way.tests, p.test), append(indexes, p.steps...)
	}
	slices.Sort(indexes)
	for _, index := range indexes {
		way.steps = append(way.steps, r.steps[index])
	}
	r.work += len(indexes)
	return way
}

// test walks a test or subtest: once for each row that its runner gives it, and then the cases that its code did not reach.
func (w walker) test(test *model.Test) {
	w = w.in(test)
	for _, fed := range append([]*model.Test{test}, test.Calls...) {
		for _, feed := range fed.Feeds {
			w.record(value, feed)
		}
	}
	w.withRows(test.Tables, func(w walker) {
		if result := w.function(test.Code); result != nil && test.Kind == model.Helper {
			w.record(action, result)
		}
	})
	for _, child := range test.Cases {
		switch {
		case w.visited[child]:
		case child.Kind == model.Row:
			asWritten := model.Leaf(model.Other, child.Position.Line, child.Body.Digest) // for a row that is handed to a helper, and has no code
			w.within(child).record(action, cmp.Or(child.Code, asWritten))
		default:
			w.within(child).test(child)
		}
	}
}

// withRows calls body for each combination of the rows that a runner passes to a test.
func (w walker) withRows(tables []*model.Table, body func(walker)) {
	switch {
	case len(tables) == 0:
		body(w)
	case tables[0].Loop != nil || len(tables[0].Rows) == 0:
		w.withRows(tables[1:], body)
	default:
		w.eachRow(tables[0], func(w walker) bool {
			w.withRows(tables[1:], body)
			return true
		})
	}
}

// eachRow calls body with a table's variables bound to one row after another, until it returns false.
func (w walker) eachRow(table *model.Table, body func(walker) bool) {
	for i, row := range table.Rows {
		turn, first, written := w.within(row), len(w.steps), row.Code
		if table.Values != nil {
			written = table.Values[i]
		}
		values := cmp.Or(turn.evaluate(written), model.Nil(0))
		turn.bindRow(table, values)
		goesOn := body(turn)
		turn.recordUnread(row, values, w.steps[first:])
		if !goesOn || w.work > maxWork {
			return
		}
	}
}

// recordUnread keeps the values of a row that none of its steps holds, since code out of view may read them.
func (w walker) recordUnread(row *model.Test, values *model.Node, steps []step) {
	read := map[*model.Node]bool{}
	for _, step := range steps {
		for node := range model.New(model.Block, 0, step.code, model.New(model.Block, 0, step.under...)).All() {
			read[node] = true
		}
	}
	for node := range values.All() {
		if node.IsEntry() && node != values {
			read[node.Kid(0)] = true
		}
		isLabel := node.Is(model.String) && row.Name != "" && model.Spaced(node.Text) == model.Spaced(row.Name)
		if (node.Is(model.String) || node.Is(model.Number) || node.Is(model.Name)) && !read[node] && !isLabel {
			w.record(value, node)
		}
	}
}

func isRecord(code *model.Node) bool {
	return code.Is(model.List) && len(code.Kids) > 0 && !slices.ContainsFunc(code.Kids, func(kid *model.Node) bool { return !kid.IsEntry() })
}
