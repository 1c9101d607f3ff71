package claims

import (
	"strconv"

	"flow/hygiene/internal/model"
)

// maxValueSize keeps a chain of assignments from doubling a claim at every step.
const maxValueSize = 400

// variables is what the names of one function stand for.
type variables struct {
	arguments map[string]*model.Node // a helper's, as its caller wrote them
	caller    *variables
	values    map[string]*model.Node
	assigned  map[string]int // how often, in the whole function
	uses      map[string]int
	checkers  map[string]bool // local functions that assert
}

func newVariables(code *model.Node) *variables {
	v := &variables{
		arguments: map[string]*model.Node{}, values: map[string]*model.Node{},
		assigned: map[string]int{}, uses: map[string]int{}, checkers: map[string]bool{},
	}
	for node := range code.All() {
		if node.Is(model.Name) {
			v.uses[node.Text]++
		}
		if node.Helper != nil && node.Helper.Kind == model.Subtest {
			v.countUses(node.Helper)
		}
		if node.Is(model.Assign) || node.Operator() == "&" && len(node.Kids) == 1 { // through &x, x may change
			for target := range node.Kid(0).All() {
				v.assigned[target.Text]++
			}
		}
	}
	return v
}

// countUses adds those of a subtest, which sees the variables around it.
func (v *variables) countUses(subtest *model.Test) {
	for name := range model.New(model.Block, 0, allCode(subtest)...).All() {
		if name.Is(model.Name) {
			v.uses[name.Text]++
		}
	}
}

func (v *variables) forCall(call *model.Node) *variables {
	inner := newVariables(call.Helper.Code)
	inner.caller = v
	parameters, arguments := call.Helper.Parameters, call.Kids[1:]
	for i, argument := range arguments {
		argument = v.withArguments(argument)
		switch {
		case len(parameters) == 0 || argument.Exceeds(maxValueSize):
		case i < len(parameters):
			inner.arguments[parameters[i]] = argument
		default: // the last parameter takes the rest
			last := parameters[len(parameters)-1]
			inner.arguments[last] = model.New(model.List, call.Line, arguments[len(parameters)-1:]...)
		}
	}
	return inner
}

func (v *variables) withArguments(code *model.Node) *model.Node {
	if len(v.arguments) == 0 {
		return code
	}
	return code.Replace(func(name *model.Node) *model.Node {
		if argument := v.arguments[name.Text]; argument != nil {
			return argument
		}
		return name
	})
}

// listedByCaller returns the few values that a helper's caller has written out for a parameter, as a list or one by one.
func (v *variables) listedByCaller(parameter *model.Node) []*model.Node {
	const most = 32
	if !parameter.Is(model.Name) || v.assigned[parameter.Text] > 0 {
		return nil
	}
	switch argument := v.arguments[parameter.Text]; {
	case argument.Is(model.String) || argument.Is(model.Number):
		return []*model.Node{argument}
	case argument.Is(model.List) && len(argument.Kids) <= most && !argument.Kid(0).Is(model.List):
		return argument.Kids
	}
	return nil
}

// resolve replaces variables by their values, in code that has its arguments put in.
func (v *variables) resolve(code *model.Node) *model.Node {
	return code.Replace(func(name *model.Node) *model.Node {
		for scope := v; scope != nil; scope = scope.caller {
			if value := scope.values[name.Text]; value != nil {
				return value
			}
		}
		return name
	})
}

// bind records an assignment. One that may not happen leaves a variable that is assigned elsewhere unknown.
func (v *variables) bind(target, value *model.Node, uncertain bool) {
	if value.Is(model.Closure) {
		value = nil
	}
	value = v.resolve(v.withArguments(withoutCallbacks(value)))
	v.forget(target)
	if value == nil || value.Exceeds(maxValueSize) {
		return
	}
	if target.Is(model.Name) && (!uncertain || v.assigned[target.Text] == 1 || value.Is(model.Invocation)) {
		v.values[target.Text] = value
	}
	for i, name := range target.Kids {
		switch {
		case !target.Is(model.List) || !name.Is(model.Name):
		case value.Is(model.List) && len(value.Kids) == len(target.Kids):
			v.values[name.Text] = value.Kids[i]
		default:
			v.values[name.Text] = model.Field(value.Line, value, "#"+strconv.Itoa(i))
		}
	}
}

// withoutCallbacks keeps an edit inside a callback from changing every claim about the result of the call.
func withoutCallbacks(value *model.Node) *model.Node {
	if !value.Has(model.Closure) {
		return value
	}
	copied := *value
	copied.Kids = nil
	for _, kid := range value.Kids {
		if !value.Is(model.Closure) {
			copied.Kids = append(copied.Kids, withoutCallbacks(kid))
		}
	}
	return &copied
}

func (v *variables) forget(target *model.Node) {
	for name := range target.All() {
		if name.Is(model.Name) && (target.Is(model.Name) || target.Is(model.List)) {
			delete(v.values, name.Text)
		}
	}
}

// truth evaluates a condition, trusting only variables that are set once, to true or false.
func (v *variables) truth(condition *model.Node) (value, known bool) {
	return condition.Replace(func(name *model.Node) *model.Node {
		if value := v.values[name.Text]; value.Is(model.Constant) && value.Text != model.Null && v.assigned[name.Text] == 1 {
			return value
		}
		return name
	}).Truth()
}
