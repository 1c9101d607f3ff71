package skips

import (
	"slices"

	"flow/hygiene/internal/model"
)

// Walk visits a test's code in the order in which it is written, outermost first.
func Walk(test *model.Test, visit func(code *model.Node, at Place)) {
	newWalker(test, visit).walkTest()
}

// maxExits keeps a long run of early returns from costing its square.
const maxExits = 16

type walker struct {
	test  *model.Test
	visit func(code *model.Node, at Place)
	// onEnter, unless it is nil, is called before the code of the test and of each case inside it.
	onEnter   func(at Place)
	variables *variables
	// rows finds a row by its code, and tables a table by its loop.
	rows   map[*model.Node]*model.Test
	tables map[*model.Node]*model.Table
	// exits holds the ways out that the code so far has, and that would pass over what comes next.
	exits    []exit
	branches int
}

func newWalker(test *model.Test, visit func(*model.Node, Place)) *walker {
	return &walker{test: test, visit: visit, variables: newVariables(test)}
}

func (w *walker) walkTest() {
	if w.test.Code == nil && len(w.test.Marks)+len(w.test.Hooks) == 0 {
		return
	}
	w.rows = map[*model.Node]*model.Test{}
	w.tables = map[*model.Node]*model.Table{}
	w.noteRows(w.test)
	at := w.enter(w.test, Place{variables: w.variables, branch: &branch{}})
	w.walk(w.test.Code, at)
}

// noteRows readies the walker to give the skips inside a row's values to that row.
func (w *walker) noteRows(test *model.Test) {
	for _, child := range test.Cases {
		if child.Kind == model.Row && !child.Faceless {
			w.rows[child.Code] = child
		}
		w.noteRows(child)
	}
}

// enter returns the place at the start of a test or case, which owns the skips from there on.
func (w *walker) enter(owner *model.Test, at Place) Place {
	for _, table := range owner.Tables {
		if table.Loop != nil {
			w.tables[table.Loop] = table
		} else {
			w.variables.declareColumns(table.Variables, table, w.now(at))
		}
	}
	at.owner = owner
	if w.onEnter != nil {
		w.onEnter(w.now(at))
	}
	return at
}

// now returns at as it is after all the code that has been walked.
func (w *walker) now(at Place) Place {
	at.bindings = w.variables.count
	at.exits = w.exits
	return at
}

func (w *walker) walk(code *model.Node, at Place) {
	if code == nil {
		return
	}
	if row := w.rows[code]; row != nil {
		delete(w.rows, code)
		at = w.enter(row, at)
	}
	w.visit(code, w.now(at))
	at.isStatement = code.Is(model.Block)
	switch code.Form {
	case model.If:
		w.walkChoice(code, at)
	case model.Loop:
		w.walkLoop(code, at)
	case model.Closure:
		w.walkFunction(code.Kids, code.Parameters(), at)
	case model.Try:
		w.walkTry(code, at)
	case model.Assign:
		w.walkAll(code.Kids, at)
		w.variables.assign(code.Kid(0), code.Kid(1), w.now(at))
	case model.Return, model.Jump:
		w.walkAll(code.Kids, at)
		w.leave(code, at)
	case model.Fail, model.SkipTest:
		w.walkAll(code.Kids, at)
		at.branch.gaveVerdict = true
	default:
		w.walkAll(code.Kids, at)
		if subtest := code.Helper; subtest != nil && subtest.Kind == model.Subtest {
			w.walkFunction([]*model.Node{subtest.Code}, nil, w.enter(subtest, at))
		}
	}
}

func (w *walker) walkAll(parts []*model.Node, at Place) {
	for _, part := range parts {
		w.walk(part, at)
	}
}

// open returns the place inside code that may not run. Condition is nil if nothing says when it does.
func (w *walker) open(code, condition *model.Node, at Place) Place {
	w.branches++
	at.branch = &branch{code: code, condition: condition, at: at, opened: w.branches}
	return at
}

func (w *walker) close(inside Place) { inside.branch.closed = w.branches }

func (w *walker) walkBranch(code, condition *model.Node, at Place) {
	if code == nil {
		return
	}
	inside := w.open(code, condition, at)
	w.walk(code, inside)
	w.close(inside)
}

func (w *walker) walkChoice(code *model.Node, at Place) {
	w.walk(code.Kid(0), at)
	at = w.now(at)
	at.isStatement = true
	earlier := w.exits
	w.walkBranch(code.Kid(1), code.Kid(0), at)
	if code.Kid(2) == nil {
		return
	}
	// An exit from one arm passes over nothing in the other.
	afterFirst := w.exits
	w.exits = earlier
	w.walkBranch(code.Kid(2), code.Kid(0).Negated(), at)
	all := slices.Concat(afterFirst, w.exits[len(earlier):])
	w.exits = all[:min(len(all), maxExits)]
}

func (w *walker) walkTry(code *model.Node, at Place) {
	for i, part := range code.Kids {
		switch {
		case i == 0:
			w.walkBranch(part, nil, at)
		case part.Is(model.Handler):
			w.walkBranch(part, model.Ident(part.Line, "caught"), w.now(at))
		default:
			w.walk(part, at)
		}
	}
}

func (w *walker) walkLoop(loop *model.Node, at Place) {
	w.walk(loop.Kid(0), at)
	w.walk(loop.Kid(1), at)
	earlier := len(w.exits)
	inside := w.open(loop, nil, at)
	inside.inLoop = true
	w.variables.declareLoop(loop.Kid(0), w.tables[loop], w.now(inside))
	w.walkAll(loop.Kids[min(2, len(loop.Kids)):], inside)
	w.close(inside)
	// A break or continue passes over nothing that comes after the loop.
	returns := slices.DeleteFunc(slices.Clone(w.exits[earlier:]), func(e exit) bool { return e.isJump })
	w.exits = append(w.exits[:earlier:earlier], returns...)
}

func (w *walker) walkFunction(body []*model.Node, parameters []string, at Place) {
	earlier := w.exits
	inside := w.open(nil, nil, at)
	inside.inLoop, inside.InClosure = false, true
	for _, name := range parameters {
		w.variables.declare(name, nil, w.now(inside))
	}
	w.walkAll(body, inside)
	w.close(inside)
	w.exits = earlier
}

// leave notes a return, break or continue. One that follows a failure or a
// skip has no bearing on whether a later skip hides a failure.
func (w *walker) leave(code *model.Node, at Place) {
	isJump := code.Is(model.Jump)
	if at.branch.gaveVerdict || isJump && !at.inLoop || len(w.exits) == maxExits {
		return
	}
	w.exits = append(slices.Clip(w.exits), exit{from: at.branch, isJump: isJump})
}
