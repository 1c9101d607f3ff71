package golang

import (
	"go/ast"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
)

// testify returns the Assert that a call stands for, or nil. Code is the call as lowered.
func (l lowering) testify(call *ast.CallExpr, code *model.Node) *model.Node {
	receiver, name := splitCall(call)
	if receiver == nil || len(call.Args) == 0 || !l.isAsserter(receiver, call) {
		return nil
	}
	if name = strings.TrimSuffix(name, "f"); name == "Fail" || name == "FailNow" {
		return model.New(model.Fail, code.Line)
	}
	positive, negated := strings.CutPrefix(name, "Not")
	claim := withOptions(matchers.Testify.Claim(code.Line, positive, code.Kids[1:]...), code)
	if claim == nil {
		return nil
	}
	if negated {
		claim = claim.Negated()
	}
	return model.New(model.Assert, code.Line, claim)
}

// isAsserter recognises assert.X(t, ...), a suite's s.X(...) and s.Require().X(...), and what assert.New(t) returns.
func (l lowering) isAsserter(receiver ast.Expr, call *ast.CallExpr) bool {
	if l.importedBy(receiver) != "" {
		return l.isHandle(call.Args[0]) || lastName(receiver) == "assert" || lastName(receiver) == "require"
	}
	if inner, ok := receiver.(*ast.CallExpr); ok {
		return lastName(inner.Fun) == "Require" || lastName(inner.Fun) == "Assert"
	}
	bound := l.names.lookup(receiver)
	if bound == nil {
		return lastName(receiver) == "assert" || lastName(receiver) == "require"
	}
	if made, ok := bound.value.(*ast.CallExpr); ok {
		return lastName(made.Fun) == "New" && len(made.Args) == 1 && l.isHandle(made.Args[0])
	}
	if declared := l.structType(bound.typ); declared != nil {
		return contains(declared, func(field *ast.Field) bool { return len(field.Names) == 0 && lastName(field.Type) == "Suite" })
	}
	return strings.HasSuffix(lastName(bound.typ), "Suite")
}

// mockCheck returns the Assert that m.AssertCalled(t, "Method", ...) and its like stand for, or nil.
func mockCheck(code *model.Node) *model.Node {
	callee, name := code.Kid(0), code.Kid(1)
	if !callee.Is(model.Member) || !name.Is(model.String) {
		return nil
	}
	method := model.Field(code.Line, callee.Kid(0), name.Text)
	claim := matchers.TestifyMock.ClaimAbout(method, code.Line, callee.Text, code.Kids[2:]...)
	if claim == nil {
		return nil
	}
	return model.New(model.Assert, code.Line, claim)
}
