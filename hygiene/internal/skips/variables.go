package skips

import (
	"slices"
	"sort"
	"strconv"

	"flow/hygiene/internal/model"
)

const (
	// maxHops bounds how far a name is followed to its definition, which also ends cycles.
	maxHops = 4
	// maxValueSize is the size, in nodes, of the largest value that is put in place of its name.
	maxValueSize = 120
	// maxSteps bounds the work for one test. Past it, names are left as they are.
	maxSteps = 500_000
)

// variables is what the names of one test or helper stand for, at each place in its code.
type variables struct {
	test *model.Test
	// history holds each name's bindings in the order in which they are written, and count their number.
	history map[string][]*binding
	count   int
	// columns finds the variable of a table that a name in a condition stands for.
	columns map[*model.Node]*column
	usage   *usage
	steps   int
}

// binding is one assignment to a name, or one declaration of it.
type binding struct {
	// value is nil if it is not known. It is computed at at.
	value *model.Node
	at    Place
	// local marks the variable of a loop or closure, which ends with its branch.
	local  bool
	column *column
}

func newVariables(test *model.Test) *variables { return &variables{test: test} }

func (v *variables) affords(steps int) bool {
	v.steps += steps
	return v.steps <= maxSteps
}

func (v *variables) bind(name string, b *binding) {
	if v.history == nil {
		v.history = map[string][]*binding{}
	}
	v.history[name] = append(v.history[name], b)
	v.count++
}

func (v *variables) declare(name string, c *column, at Place) {
	v.bind(name, &binding{at: at, local: true, column: c})
}

// assign binds a name, or each name of a List to its part of the value.
func (v *variables) assign(target, value *model.Node, at Place) {
	if target.Is(model.Name) {
		v.bind(target.Text, &binding{value: value, at: at})
	}
	if !target.Is(model.List) {
		return
	}
	for i, name := range target.Kids {
		switch {
		case value.Is(model.List) && len(value.Kids) == len(target.Kids):
			v.assign(name, value.Kids[i], at)
		case value == nil:
			v.assign(name, nil, at)
		default:
			v.assign(name, model.Field(value.Line, value, partPrefix+strconv.Itoa(i)), at)
		}
	}
}

// partPrefix starts the name of the Member that stands for one of a call's several results.
const partPrefix = "#"

// lookUp returns the latest binding of a name that the place can see, or nil.
func (p Place) lookUp(name string) *binding {
	if p.branch == nil {
		return nil
	}
	history := p.variables.history[name]
	earlier := sort.Search(len(history), func(i int) bool { return history[i].at.bindings >= p.bindings })
	for _, b := range slices.Backward(history[:earlier]) {
		if !p.variables.affords(1) {
			break
		}
		if !b.local || b.at.branch.encloses(p.branch) {
			return b
		}
	}
	return nil
}

// outside returns the place where the names that surround the test are defined.
func (p Place) outside() Place { return Place{variables: p.variables} }

// outerValue returns what a name was set to outside the test, or nil.
func (v *variables) outerValue(name string) *model.Node {
	for test := v.test; test != nil; test = test.Parent {
		if test.Scope != nil {
			return test.Scope(name)
		}
	}
	return nil
}

// parameter returns the index of the helper's parameter that a name is, or -1.
func (p Place) parameter(name string) int {
	if p.branch == nil {
		return -1
	}
	return slices.Index(p.variables.test.Parameters, name)
}

// usage counts how a test's code uses each name.
type usage struct{ mentions, writes map[string]int }

// uses reads the test's code when it is first asked, since most tests have no skip that needs it.
func (v *variables) uses() *usage {
	if v.usage == nil {
		v.usage = &usage{mentions: map[string]int{}, writes: map[string]int{}}
		v.usage.add(v.test.Code)
	}
	return v.usage
}

func (u *usage) add(code *model.Node) {
	for node := range code.All() {
		switch {
		case node.Is(model.Name):
			u.mentions[node.Text]++
		case node.Is(model.Assign) || node.Operator() == "&" && len(node.Kids) == 1: // through &x, x may change
			for _, name := range namesIn(node.Kid(0)) {
				u.writes[name]++
			}
		case node.Helper != nil && node.Helper.Kind == model.Subtest:
			u.add(node.Helper.Code)
		}
	}
}

// namesIn lists the names that a target of an assignment or loop binds.
func namesIn(target *model.Node) []string {
	if target.Is(model.Name) && target.Text != "_" {
		return []string{target.Text}
	}
	var names []string
	if target.Is(model.List) {
		for _, part := range target.Kids {
			names = append(names, namesIn(part)...)
		}
	}
	return names
}
