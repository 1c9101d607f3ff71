package golang

import (
	"cmp"
	"go/ast"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
)

func (l lowering) call(call *ast.CallExpr) *model.Node {
	line := l.line(call)
	receiver, name := splitCall(call)
	qualified := name
	if imported := l.importedBy(receiver); imported != "" {
		qualified = path.Base(imported) + "." + name
	}
	onHandle := receiver != nil && l.isHandle(receiver)
	switch subtest := l.owners[call]; {
	case subtest != nil && subtest.Kind == model.Subtest && l.isSubtest(call):
		subtest.Code = l.subtestCode(call.Args[1])
		return &model.Node{Form: model.Invocation, Line: line, Helper: subtest, Kids: []*model.Node{model.Ident(line, "(subtest)")}}
	case onHandle && isFailMethod(name):
		return l.throughHandle(receiver, model.New(model.Fail, line))
	case onHandle && isSkipMethod(name):
		return model.New(model.SkipTest, line)
	case qualified == "panic" || strings.HasPrefix(qualified, "log.Fatal"):
		return model.New(model.Fail, line)
	case qualified == "runtime.Goexit" || qualified == "os.Exit":
		return model.New(model.Return, line)
	}

	code := model.Invoke(line, l.expression(call.Fun))
	for _, argument := range call.Args {
		if !l.isHandle(argument) {
			code.Kids = append(code.Kids, l.expression(argument))
		}
	}
	if helpers := l.callees(call.Fun); len(helpers) == 1 {
		code.Helper = helpers[0]
		if len(code.Kids) == len(code.Helper.Parameters) && len(call.Args) > 1 { // it passes nothing for a variadic parameter
			code.Kids = append(code.Kids, model.New(model.List, line))
		}
		return code
	}
	if assertion := cmp.Or(l.testify(call, code), mockCheck(code)); assertion != nil {
		return l.throughHandle(call.Args[0], assertion)
	}
	if claim := matchers.GoLibrary.Claim(line, qualified, code.Kids[1:]...); claim != nil {
		return withOptions(claim, code)
	}
	if len(code.Kids) <= len(call.Args) {
		code.Text = model.MayAssert
	}
	return code
}

// withOptions loosens a comparison by the options of go-cmp that follow its two operands in a call.
func withOptions(claim, call *model.Node) *model.Node {
	operator := claim.Operator()
	if operator != model.Equal && operator != model.NotEqual || len(call.Kids) <= 3 {
		return claim
	}
	for option := range model.New(model.List, call.Line, call.Kids[3:]...).All() {
		loose := matchers.CmpOption.Claim(call.Line, option.Word(), claim.Kids...)
		switch {
		case loose == nil:
		case operator == model.NotEqual:
			return loose.Negated()
		default:
			return loose
		}
	}
	return claim
}

func (l lowering) subtestCode(function ast.Expr) *model.Node {
	code := l.expression(function)
	if code.Is(model.Closure) {
		return code.Kid(0)
	}
	call := model.Invoke(code.Line, code)
	if helpers := l.callees(function); len(helpers) == 1 {
		call.Helper = helpers[0]
	}
	return model.New(model.Block, code.Line, call)
}

func isFailMethod(name string) bool {
	return slices.Contains([]string{"Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow"}, name)
}

// throughHandle notices a failure that is reported to a testing.T of the test's own making.
func (l lowering) throughHandle(handle ast.Expr, failure *model.Node) *model.Node {
	if bound := l.names.lookup(handle); bound != nil && bound.value != nil {
		handle = bound.value
	}
	if made := compositeLiteral(handle); made == nil || lastName(made.Type) != "T" || len(made.Elts) > 0 {
		return failure
	}
	return model.Ignore("reports to a testing.T that nothing reads", failure)
}
