package golang

import (
	"go/ast"
	"go/constant"
	"slices"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/skips"
	"flow/hygiene/internal/strs"
)

// The ways in which a TestMain can pass whatever its tests would say.
const (
	neverRuns   = "does not run the tests"
	dropsResult = "exits 0 whatever the tests' result"
)

// runsTests is the Text of an Invocation whose value is the tests' result.
const runsTests = "run"

// runnerReader follows TestMain, or a function that it hands its *testing.M to.
type runnerReader struct {
	*sourceFile
	path string
	hops int
	// runs holds each place that runs the tests.
	runs []skips.Place
	// honoured is set once a failure has been passed on.
	honoured bool
	skips    []model.Skip
}

func (f *sourceFile) runnerSkips(function *ast.FuncDecl, hops int) []model.Skip {
	start := f.position(function)
	runner := &model.Test{Kind: model.Runner, Scope: f.scopeOf(function)}
	l := f.newLowering(runner, cases{})
	l.origins = map[*model.Node]ast.Node{}
	runner.Code = l.statement(function.Body)

	r := &runnerReader{sourceFile: f, path: start.Path, hops: hops}
	skips.Walk(runner, func(code *model.Node, at skips.Place) {
		switch syntax := l.origins[code].(type) {
		case *ast.CallExpr:
			r.readCall(syntax, code, at)
		case *ast.ReturnStmt:
			if !at.InClosure {
				r.readReturn(syntax, code.Line, at)
			}
		}
	})
	if len(r.runs) == 0 {
		return []model.Skip{{Position: start, Origin: start, Effect: neverRuns}}
	}
	// Of several runs, each is taken to cover the cases that the others do not.
	if len(r.runs) == 1 {
		for _, choice := range r.runs[0].Choices() {
			r.add(choice.Code.Line, choice.NotTaken, neverRuns)
		}
	}
	return r.skips
}

// noteOrigin records the syntax of a call in a runner. It keeps the arguments of
// one that ends the process, since os.Exit(m.Run()) runs the tests.
func (l lowering) noteOrigin(call *ast.CallExpr, code *model.Node) {
	if l.origins == nil {
		return
	}
	l.origins[code] = call
	if code.Is(model.Return) || code.Is(model.Fail) {
		code.Kids = []*model.Node{l.several(call.Args, l.expression)}
	}
}

func (r *runnerReader) readCall(call *ast.CallExpr, code *model.Node, at skips.Place) {
	receiver, name := splitCall(call)
	switch {
	case name == "Exit" && receiver != nil && len(call.Args) == 1:
		r.readExit(call.Args[0], code.Line, at)
	case name == "Run" && receiver != nil && r.holdsM(receiver), slices.ContainsFunc(call.Args, r.holdsM):
		code.Text = runsTests
		r.runs = append(r.runs, at)
		if function := r.function(call.Fun); function != nil && r.hops < maxHops {
			r.skips = append(r.skips, r.runnerSkips(function, r.hops+1)...)
		}
	}
}

// holdsM reports whether expr is the *testing.M, its Run method, or a wrapper of it.
func (r *runnerReader) holdsM(expr ast.Expr) bool {
	if b := r.names.lookup(expr); b != nil && compositeLiteral(b.value) != nil {
		expr = b.value
	}
	if _, isCall := expr.(*ast.CallExpr); isCall {
		return false
	}
	return contains(expr, func(name *ast.Ident) bool {
		b := r.names.lookup(name)
		return b != nil && b.parameter > 0 && (lastName(b.typ) == "M" || r.hops > 0 && r.takesM(b.typ))
	})
}

// takesM reports whether a parameter could be given m or m.Run.
func (r *runnerReader) takesM(typ ast.Expr) bool {
	switch r.underlying(typ).(type) {
	case *ast.InterfaceType, *ast.FuncType:
		return true
	default:
		return false
	}
}

// readReturn knows that a TestMain which returns exits with the result of m.Run.
func (r *runnerReader) readReturn(statement *ast.ReturnStmt, line int, at skips.Place) {
	switch results := statement.Results; {
	case len(results) > 1 && lastName(results[len(results)-1]) != "nil":
		// "return 0, err" is a failure.
	case len(results) > 0:
		r.readExit(results[0], line, at)
	case !slices.ContainsFunc(r.runs, at.SharesChoicesOf) && !isSubprocess(at):
		r.add(line, at.Conditions(), neverRuns)
	}
}

func (r *runnerReader) readExit(status ast.Expr, line int, at skips.Place) {
	switch {
	case !r.isSuccess(status):
		r.honoured = r.honoured || r.onlyIfResult(model.NotEqual, at)
	case len(r.runs) == 0:
		if !isSubprocess(at) {
			r.add(line, at.Conditions(), neverRuns)
		}
	case !r.honoured && !r.onlyIfResult(model.Equal, at):
		r.add(line, []model.Condition{nil}, dropsResult)
	}
}

// isSuccess reports whether an exit status is known to be 0.
func (r *runnerReader) isSuccess(status ast.Expr) bool {
	isZero := func(expr ast.Expr) bool {
		value := r.constant(expr, maxHops)
		return value.Kind() == constant.Int && constant.Sign(value) == 0
	}
	b := r.names.lookup(status)
	switch {
	case b == nil:
		return isZero(status)
	case b.value == nil:
		return !b.varies && b.parameter == 0 && lastName(b.typ) == "int"
	default:
		// Before the run, a deferred exit may yet be given the result.
		return (len(r.runs) > 0 || !b.varies) && isZero(b.value)
	}
}

// onlyIfResult reports whether a place is reached only when the tests' result compares so with 0.
func (r *runnerReader) onlyIfResult(operator model.Operator, at skips.Place) bool {
	compares := func(term model.Term) bool {
		return term.Code.Operator() == operator && isResult(term.Code.Kid(0)) && term.Code.Kid(1).String() == "0"
	}
	for _, when := range at.Conditions() {
		if !slices.ContainsFunc(when, compares) {
			return false
		}
	}
	return len(r.runs) > 0
}

// isResult also accepts one of a run's several results, and a variable that was last set to one.
func isResult(value *model.Node) bool {
	for value.Is(model.Member) || value.Is(model.Other) {
		value = value.Kid(0)
	}
	return value.Is(model.Invocation) && value.Text == runsTests
}

// isSubprocess recognises a test binary that was started again to play another
// program: it asks its environment or arguments, and then does some work.
func isSubprocess(at skips.Place) bool {
	choices := at.Choices()
	if len(choices) == 0 || !hasNode(choices[0].Code, doesWork) {
		return false
	}
	asksProcess := func(code *model.Node) bool { return strs.OneOf(code.Dotted(), "os.Getenv", "os.LookupEnv", "os.Args") }
	return slices.ContainsFunc(slices.Concat(choices[0].Taken...), func(term model.Term) bool {
		return hasNode(term.Code, asksProcess)
	})
}

func doesWork(code *model.Node) bool {
	return code.Is(model.Invocation) && !strs.OneOf(code.Word(), "print", "println") &&
		!strs.OneOf(code.Kid(0).Kid(0).Word(), "fmt", "log", "slog", "os")
}

func hasNode(code *model.Node, accept func(*model.Node) bool) bool {
	for node := range code.All() {
		if accept(node) {
			return true
		}
	}
	return false
}

func (r *runnerReader) add(line int, conditions []model.Condition, effect string) {
	at := model.Position{Path: r.path, Line: line}
	for _, when := range conditions {
		r.skips = append(r.skips, model.Skip{Position: at, Origin: at, When: when, Effect: effect})
	}
}
