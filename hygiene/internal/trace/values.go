package trace

import (
	"slices"
	"strconv"

	"flow/hygiene/internal/model"
)

// scope is what the names of a function, or of one of its parts, stand for.
type scope struct {
	outer    *scope
	values   map[string]*model.Node
	closures map[string]*model.Node // as they are written
}

func newScope(outer *scope) *scope {
	return &scope{outer: outer, values: map[string]*model.Node{}, closures: map[string]*model.Node{}}
}

// holding returns the innermost scope that knows a name, or else this one.
func (s *scope) holding(name string) *scope {
	for around := s; around != nil; around = around.outer {
		if around.values[name] != nil || around.closures[name] != nil {
			return around
		}
	}
	return s
}

func (s *scope) closure(name string) *model.Node { return s.holding(name).closures[name] }

// evaluate returns an expression with its variables put in, and records the calls that it makes.
func (w walker) evaluate(code *model.Node) *model.Node {
	w.work++
	switch {
	case code == nil || w.work > maxWork:
		return nil
	case code.Is(model.Name) && w.closure(code.Text) != nil && w.depth < maxDepth:
		return w.nested(w.closure(code.Text))
	case code.Is(model.Name) && w.holding(code.Text).values[code.Text] != nil:
		return w.holding(code.Text).values[code.Text]
	case code.Is(model.Invocation):
		return w.call(code, value)
	case code.Form >= model.Closure:
		return w.nested(code)
	case len(code.Kids) == 0:
		return code
	}
	resolved := *code
	resolved.Kids = w.evaluateAll(code.Kids)
	switch owner, operator := resolved.Kid(0), code.Operator(); {
	case code.Is(model.Member) && w.cells[owner] != nil:
		return w.element(owner, code.Text)
	case code.IsIndex() && w.cells[owner] != nil && resolved.Kid(1).IsLiteral():
		return w.element(owner, resolved.Kid(1).Text)
	case operator == "+" && len(code.Kids) == 2 && owner.Is(model.String) && resolved.Kid(1).Is(model.String):
		return model.Leaf(model.String, code.Line, owner.Text+resolved.Kid(1).Text)
	case (operator == model.And || operator == model.Or) && owner.Is(model.Constant): // a row's switch
		if (owner.Text == model.True) == (operator == model.And) {
			return resolved.Kid(1)
		}
		return owner
	}
	return &resolved
}

func (w walker) evaluateAll(codes []*model.Node) []*model.Node {
	values := make([]*model.Node, len(codes))
	for i, code := range codes {
		values[i] = w.evaluate(code)
	}
	return values
}

// nested walks statements that stand for a value, as those of a callback do. The value is what they do and return.
func (w walker) nested(code *model.Node) *model.Node {
	whole, first := model.New(model.Closure, code.Line), len(w.steps)
	if code.Is(model.Closure) {
		code = model.New(model.Block, code.Line, code.Kids...)
	}
	inner := w.beneath(model.New(model.Closure, code.Line))
	result := inner.function(code)
	for _, step := range w.steps[first:] {
		if step.role != claim && step.code != result {
			whole.Kids = append(whole.Kids, step.code)
		}
	}
	if result != nil {
		whole.Kids = append(whole.Kids, result)
	}
	if whole.Exceeds(maxValueSize) {
		whole.Kids = nil
	}
	return whole
}

// element returns a field of some value by its name, or an element by its index.
func (w walker) element(whole *model.Node, key string) *model.Node {
	table := w.cells[whole]
	if index, err := strconv.Atoi(key); err == nil && table != nil && whole.Kid(index) != nil {
		return whole.Kid(index)
	}
	if table != nil && (isRecord(whole) || len(whole.Kids) == 0) {
		if at := slices.IndexFunc(whole.Kids, func(entry *model.Node) bool { return entry.Kid(0).Text == key }); at >= 0 {
			return whole.Kid(at).Kid(1)
		}
		if table.Typed {
			return model.Leaf(model.Constant, whole.Line, model.Zero)
		}
	}
	return model.Field(0, whole, key)
}

func (w walker) assign(target, written *model.Node) {
	name := target.Dotted()
	isTable := slices.ContainsFunc(w.tables(), func(table *model.Table) bool { return table.Source.Dotted() == name })
	switch {
	case !target.Is(model.Name) && !target.Is(model.List):
		w.record(action, model.New(model.Assign, 0, w.evaluate(target), w.evaluate(written)))
	case target.Is(model.Name) && isTable && written.Is(model.List): // its rows speak for it
	case target.Is(model.Name) && written.Is(model.Closure):
		w.closures[name] = written
	default:
		w.update(target, w.evaluate(written))
	}
}

// update binds what a statement assigns. A variable that may keep its old value stands for both.
func (w walker) update(target, assigned *model.Node) {
	if target.Is(model.Name) {
		home := w.holding(target.Text)
		old := home.values[target.Text]
		if assigned == nil || old != nil && len(w.under) > 0 && !assigned.Is(model.Invocation) {
			assigned = model.New(model.If, target.Line, slices.Concat(w.under, []*model.Node{assigned, old})...)
		}
		w.scope = home
	}
	w.bind(target, assigned)
}

// bind gives a value to a name, or to the names of a pattern that takes it apart.
func (w walker) bind(target, whole *model.Node) {
	switch {
	case target.Is(model.Name) && whole.Exceeds(maxValueSize):
		w.record(action, model.New(model.Assign, 0, target, whole))
		w.values[target.Text] = target
	case target.Is(model.Name):
		w.values[target.Text] = whole
		delete(w.closures, target.Text)
	case target.Is(model.List) && (target.IsSet || w.cells[whole] != nil && isRecord(whole) && slices.ContainsFunc(target.Kids, hasKey(whole))):
		for _, field := range target.Kids {
			if len(field.Kids) == 2 { // it has a name of its own
				w.bind(field.Kid(1), w.element(whole, field.Kid(0).Text))
			} else {
				w.bind(field, w.element(whole, field.Word()))
			}
		}
	case target.Is(model.List) && whole.Is(model.List) && len(whole.Kids) == len(target.Kids):
		for i, name := range target.Kids {
			w.bind(name, whole.Kids[i])
		}
	case target.Is(model.List):
		for i, name := range target.Kids {
			w.bind(name, w.element(whole, strconv.Itoa(i)))
		}
	case target != nil:
		w.record(action, model.New(model.Assign, 0, w.evaluate(target), whole))
	}
}

// hasKey returns a test for whether a name is that of one of a record's fields.
func hasKey(record *model.Node) func(name *model.Node) bool {
	return func(name *model.Node) bool {
		return slices.ContainsFunc(record.Kids, func(entry *model.Node) bool { return entry.Kid(0).Text == name.Word() })
	}
}

func (w walker) bindAll(names []string, values []*model.Node) {
	for i, name := range names {
		w.bind(model.Ident(0, name), values[i])
	}
}

// bindRow gives a row's values to the variables of its table.
func (w walker) bindRow(table *model.Table, values *model.Node) {
	for node := range values.All() {
		if node.Is(model.List) {
			w.cells[node] = table
		}
	}
	variables := table.Variables
	takesRowWhole := len(values.Kids) != 1 || !values.Is(model.List)
	if isRecord(values) {
		takesRowWhole = !hasKey(values)(variables.Kid(0))
	}
	if variables.Is(model.List) && len(variables.Kids) == 1 && takesRowWhole {
		variables = variables.Kid(0)
	}
	if table.Source.Word() == "enumerate" {
		values = model.New(model.List, values.Line, model.Ident(0, "(index)"), values)
	}
	w.bind(variables, values)
}
