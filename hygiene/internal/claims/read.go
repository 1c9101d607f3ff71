package claims

import (
	"cmp"
	"slices"

	"flow/hygiene/internal/model"
)

// Bounds that keep generated or hostile code cheap to read.
const (
	maxHelperDepth = 6
	maxChecks      = 50_000
	maxSteps       = 2_000_000
)

// checksOf returns the checks of a test, with those of its subtests and of the helpers that it calls.
// It reports whether the test is small enough for those to be all.
func checksOf(test *model.Test) (checks []*Check, complete bool) {
	r := &reader{visited: map[*model.Test]bool{}, sorted: map[string]bool{}}
	r.readCase(test)
	return r.checks, len(r.checks) < maxChecks && r.steps <= maxSteps
}

type reader struct {
	checks   []*Check
	visited  map[*model.Test]bool
	sorted   map[string]bool // what has been sorted in place, as written
	verdicts int             // how many checks and skips have been passed
	steps    int
}

// frame is the state of one function's code as it is read from top to bottom.
type frame struct {
	*reader
	*variables
	source *model.Test // whose code this is
	owner  *model.Test
	stack  []*model.Test
	via    *model.Node
	site   model.Position

	branches []branch // the conditions around this point, outermost first
	ownFrom  int      // the first of them that is inside the innermost function
	loopFrom int      // likewise for the innermost loop; -1 outside one
	exits    *[]Exit  // shared by the blocks of one function or loop
	returns  *[]Exit  // those of the function, which outlast a loop
	loops    []*model.Node
	dead     string
	aside    bool
	closure  bool
	followed bool        // the test gives a verdict after this code
	supports bool        // this is a stub, a set-up or a clean-up
	refuses  bool        // as a Check does
	echo     echo        // that of the statement at hand
	callee   string      // the name that a closure here has, or is handed to
	tried    *model.Node // the code of the innermost Try
}

// branch is one arm of a choice.
type branch struct {
	condition *model.Node
	paired    bool // the other arm gives a verdict too, so nothing is left unchecked
	answered  bool // the other arm of supporting code gives a result, as a stub does for a call that it expects
	handled   bool // the other arm does something
	verdicts  int  // the reader's count on entering it
}

func (r *reader) readCase(test *model.Test) {
	if !r.visited[test] && test.Kind != model.Row {
		r.visited[test] = true
		exits := &[]Exit{}
		frame{
			reader: r, variables: newVariables(test.Code), source: test, owner: test,
			stack: []*model.Test{test}, loopFrom: -1, exits: exits, returns: exits,
			supports: test.IsSupport() && isSetUp(test.Name),
		}.statement(test.Code)
	}
	for _, child := range test.Cases {
		r.readCase(child)
	}
}

// statement reads code whose value is not used.
func (f frame) statement(code *model.Node) {
	switch {
	case code.Is(model.Block):
		followed, last := f.followed, lastVerdict(code.Kids)
		var run quietRun
		for i, kid := range code.Kids {
			if !f.source.File.ByLine && len(code.Kids) > 1 {
				f.echo = run.add(kid)
			}
			f.followed, f.callee = followed || i < last, ""
			f.statement(kid)
		}
	case code.Is(model.Invocation):
		f.invoke(code, true)
	default:
		f.read(code)
	}
}

func (f frame) read(code *model.Node) {
	if f.steps++; code == nil || f.steps > maxSteps {
		return
	}
	switch code.Form {
	case model.Block:
		f.statement(code)
	case model.Invocation:
		f.invoke(code, false)
	case model.Assert:
		f.followed = true
		f.read(code.Kid(0))
		f.assert(code.Kid(0), code.Line, 0)
	case model.Fail:
		f.fail(code)
	case model.SkipTest:
		f.verdicts++
	case model.Assign:
		f.assign(code)
	case model.If:
		condition := f
		condition.followed = f.followed || lastVerdict(code.Kids) > 0
		condition.read(code.Kid(0))
		f.arm(code.Kid(0), code.Kid(1), code.Kid(2))
		f.arm(code.Kid(0).Negated(), code.Kid(2), code.Kid(1))
	case model.Loop:
		f.loop(code)
	case model.Try:
		f.try(code)
	case model.Ignored:
		f.dead = cmp.Or(f.dead, code.Text, "cannot fail the test")
		f.statement(model.New(model.Block, code.Line, code.Kids...))
	case model.Closure:
		f.aside, f.closure = false, true
		f.as(f.callee).statement(model.New(model.Block, code.Line, code.Kids...))
	case model.Return, model.Jump:
		f.statement(code.Kid(0))
		f.leave(code)
	default:
		for _, kid := range code.Kids {
			f.read(kid)
		}
		if code.Operator() == "&" && len(code.Kids) == 1 && f.values[code.Kid(0).Dotted()].Is(model.Name) { // a copy may now come to differ
			f.forget(code.Kid(0))
		}
	}
}

// function returns the frame for a function inside this one, whose exits are its own.
func (f frame) function() frame {
	exits := slices.Clone(*f.exits)
	f.exits, f.returns, f.ownFrom, f.loopFrom, f.tried = &exits, &exits, len(f.branches), -1, nil
	return f
}

func (f frame) at(line int) model.Position {
	return model.Position{Path: f.source.Position.Path, Line: line}
}

func (f frame) assign(code *model.Node) {
	target, value := code.Kid(0), code.Kid(1)
	if target.Is(model.Name) && value.Is(model.Closure) {
		f.callee, f.checkers[target.Text] = target.Text, givesVerdict(value)
		if f.uses[target.Text] < 2 {
			f.dead = cmp.Or(f.dead, "is in a function that nothing calls")
		}
	}
	f.read(value)
	f.forgetSorting(target)
	f.bind(target, value, len(f.branches) > 0 || len(f.loops) > 0 || f.closure)
}

func (f frame) arm(condition, body, other *model.Node) {
	if body == nil {
		return
	}
	condition = f.withArguments(condition)
	if holds, known := f.truth(condition); known && !holds {
		if condition.Has(model.Name) && f.via != nil && !body.Has(model.Fail) {
			return // the arguments choose the other arm
		}
		if !failsAtOnce(body) { // which makes the condition a claim, and judged as one
			f.dead = cmp.Or(f.dead, "is behind a condition that never holds")
		}
	}
	f.branches = append(slices.Clip(f.branches), branch{
		condition: condition, paired: givesVerdict(other), verdicts: f.verdicts,
		answered: f.isOwnChoice(condition) && (other.Has(model.Return) || f.aside && f.via != nil && other.Has(model.Assign)),
		handled:  other.Has(model.Assign, model.Return),
	})
	f.statement(body)
}

func (f frame) loop(code *model.Node) {
	f.read(code.Kid(1))
	f.forget(code.Kid(0))
	if f.unroll(code) {
		return
	}
	over := f.withArguments(code.Kid(1))
	if isEmpty(over) {
		f.dead = cmp.Or(f.dead, "is in a loop that never runs")
	}
	exits := slices.Clone(*f.exits)
	f.loops, f.loopFrom, f.exits = append(slices.Clip(f.loops), f.resolve(over)), len(f.branches), &exits
	f.callee = "each"
	f.statement(code.Kid(2))
}

// unroll reads a helper's loop once for each value that its caller has written out. It reports whether the loop is of that kind.
func (f frame) unroll(loop *model.Node) bool {
	var index *model.Node
	variable, elements := loop.Kid(0), f.listedByCaller(loop.Kid(1))
	if variable.Is(model.List) && len(variable.Kids) == 2 { // as in Go
		index, variable = variable.Kid(0), variable.Kid(1)
	}
	if len(elements) == 0 || !variable.Is(model.Name) || loop.Kid(2).Has(model.Jump, model.Return) {
		return false
	}
	for i, element := range elements {
		f.arguments[variable.Text] = element
		if index.Is(model.Name) {
			f.arguments[index.Text] = model.Float(loop.Line, float64(i))
		}
		f.statement(loop.Kid(2))
	}
	delete(f.arguments, variable.Text)
	delete(f.arguments, index.Dotted())
	return true
}

func (f frame) try(code *model.Node) {
	body := f
	body.tried = code.Kid(0)
	for _, handler := range code.Kids[1:] {
		if handler.Is(model.Handler) && handler.Text == model.CatchesAssertions && !givesVerdict(handler) {
			body.dead = cmp.Or(body.dead, "has its failure caught and dropped")
		}
	}
	before := len(*f.exits)
	body.statement(code.Kid(0))
	// A return that calls something may throw instead, and so lead into a handler.
	mayThrow := slices.ContainsFunc(slices.Collect(code.Kid(0).All()), func(node *model.Node) bool {
		return node.Is(model.Return) && node.Has(model.Invocation)
	})
	for _, rest := range code.Kids[1:] {
		if !rest.Is(model.Handler) {
			f.statement(rest)
			continue
		}
		handler := f
		if mayThrow && len(*f.exits) == before+1 && (*f.exits)[before].When == nil {
			earlier := slices.Clone((*f.exits)[:before])
			handler.exits = &earlier
		}
		handler.branches = append(slices.Clip(f.branches), branch{
			condition: model.Ident(rest.Line, caught), paired: code.Kid(0).Has(model.Fail), verdicts: f.verdicts,
		})
		handler.statement(model.New(model.Block, rest.Line, rest.Kids...))
	}
}

// caught stands for the condition of a Handler.
const caught = "(caught)"

// leave notes a return, break or continue, unless its branch has given a verdict first.
func (f frame) leave(code *model.Node) {
	from := f.ownFrom
	if code.Is(model.Jump) {
		if from = f.loopFrom; from < 0 {
			return
		}
	}
	exit := Exit{Position: f.at(code.Line)}
	for _, around := range f.branches[from:] {
		if holds, known := f.truth(around.condition); known && !holds || f.verdicts > around.verdicts {
			return
		} else if !known {
			exit.When = around.condition
		}
	}
	exit.ownChoice = f.isOwnChoice(exit.When)
	*f.exits = append(slices.Clip(*f.exits), exit)
	if code.Is(model.Return) && f.exits != f.returns {
		exit.When = cmp.Or(exit.When, model.Ident(code.Line, "(looped)"))
		*f.returns = append(slices.Clip(*f.returns), exit)
	}
}

func failsAtOnce(body *model.Node) bool {
	return body.Is(model.Fail) || (body.Is(model.Block) || body.Is(model.Return)) && slices.ContainsFunc(body.Kids, failsAtOnce)
}

func givesVerdict(code *model.Node) bool {
	for node := range code.All() {
		switch node.Form {
		case model.Fail, model.SkipTest:
			return true
		case model.Assert:
			if !isBarePass(node.Kid(0)) {
				return true
			}
		case model.Invocation:
			if promisesCheck(node) || node.Helper != nil && node.Helper.Code.Has(model.Assert, model.Fail) {
				return true
			}
		}
	}
	return false
}
