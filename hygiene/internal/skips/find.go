// Package skips works out when each test gives no verdict. It reads the model's
// code, so it holds for every language. A reader only says what its syntax means.
//
// A skip's condition is stated so that it survives honest edits and shows the
// others. Variables give way to their values, helpers to their bodies, and a
// table's columns to each row's values.
package skips

import (
	"slices"

	"flow/hygiene/internal/model"
)

// Find fills Skips and Calls for every test, helper and case of the files.
// Helpers that the tests call must be among them.
func Find(files []*model.File) {
	f := &finder{
		files:    files,
		visited:  map[*model.Test]bool{},
		finished: map[*model.Test][]model.Skip{},
		assigned: map[string]map[string]bool{},
	}
	for _, file := range files {
		for test := range file.All() {
			f.read(test)
		}
	}
	// A scope holds on to its file's whole syntax tree, and nothing else reads it.
	for _, file := range files {
		for _, test := range slices.Backward(slices.Collect(file.All())) { // a case needs its parent's
			test.CloseScope()
		}
	}
}

type finder struct {
	files   []*model.File
	visited map[*model.Test]bool
	// finished holds the skips that a call of each helper brings. A helper that
	// is still being read has none, which ends the recursion of helpers that call each other.
	finished map[*model.Test][]model.Skip
	// assigned holds, for each suite, the fields that some statement assigns to.
	assigned map[string]map[string]bool
}

// read finds the skips of a test, and of those of its cases that are written inside its code.
func (f *finder) read(test *model.Test) {
	if f.visited[test] {
		return
	}
	f.visited[test] = true
	w := newWalker(test, f.visit)
	w.onEnter = f.enter
	w.walkTest()
	if len(test.Skips) > 0 {
		f.finished[test] = condense(test.Skips)
	}
}

// enter applies what stands outside a test's code: its marks and its hooks.
func (f *finder) enter(at Place) {
	test := at.owner
	f.visited[test] = true
	for _, mark := range test.Marks {
		f.apply(mark, at)
	}
	for _, hook := range test.Hooks {
		f.call(model.Mark{Helper: hook}, hook.Position, at)
	}
}

func (f *finder) visit(code *model.Node, at Place) {
	for _, mark := range code.Marks() {
		f.apply(mark, at)
	}
	switch {
	case code.Is(model.SkipTest):
		f.apply(model.Mark{Line: code.Line}, at)
	case !code.Is(model.Invocation) || len(code.Marks()) > 0:
	case code.Helper == nil:
		if at.isStatement && soundsLikeSkip(code) {
			f.apply(model.Mark{Line: code.Line, When: code, Via: code.Word()}, at)
		}
	case code.Helper.Kind != model.Subtest:
		f.apply(model.Mark{Line: code.Line, Helper: code.Helper, Arguments: code.Kids[1:]}, at)
	}
}

func (f *finder) apply(mark model.Mark, at Place) {
	position := model.Position{Path: at.owner.Position.Path, Line: mark.Line}
	if mark.Helper != nil {
		f.call(mark, position, at)
		return
	}
	skip := model.Skip{Position: position, Effect: model.Skips, Via: mark.Via, Origin: position}
	f.add(skip, both(at.reached(), at.when(mark.When)), at)
}

// call gives the caller each skip of a helper that can happen with the call's arguments.
func (f *finder) call(mark model.Mark, position model.Position, at Place) {
	at.owner.Calls = append(at.owner.Calls, mark.Helper)
	f.read(mark.Helper)
	skips := f.finished[mark.Helper]
	if len(skips) == 0 {
		return
	}
	called := both(at.reached(), at.when(mark.When))
	arguments := make([]*model.Node, len(mark.Arguments))
	for i, argument := range mark.Arguments {
		arguments[i] = at.value(argument, 0)
	}
	for _, skip := range skips {
		given := rewrite(skip.When, func(term *model.Node) []model.Condition {
			return at.variables.split(withArguments(term, arguments), 0)
		})
		skip.Position, skip.Via = position, mark.Helper.Name
		f.add(skip, both(called, given), at)
	}
}

// add records a skip once for each of its conditions.
func (f *finder) add(skip model.Skip, conditions []model.Condition, at Place) {
	for _, when := range conditions {
		skip.When = when
		rowsSuffice := f.shareAmongRows(skip, at)
		// A helper keeps the whole skip for its callers, which do not see its rows.
		if !rowsSuffice || at.owner.Kind == model.Helper {
			at.owner.Skips = append(at.owner.Skips, skip)
		}
	}
}

// condense keeps a helper's skips from multiplying along a chain of calls.
// Past a limit they become one, whose condition changes when any of theirs does.
func condense(skips []model.Skip) []model.Skip {
	const limit = 64
	if len(skips) <= limit {
		return skips
	}
	conditions := make([]model.Condition, len(skips))
	for i, skip := range skips {
		conditions[i] = skip.When
	}
	always := slices.IndexFunc(conditions, model.Condition.Always)
	merged := skips[max(always, 0)]
	merged.When = merge(conditions)
	return []model.Skip{merged}
}

// Inherited returns the skips of a test and of every test that it is a case of.
func Inherited(test *model.Test) []model.Skip {
	var skips []model.Skip
	for ; test != nil; test = test.Parent {
		skips = append(skips, test.Skips...)
	}
	return skips
}
