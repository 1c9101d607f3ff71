package golang

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// This file says which syntax skips a test or calls a helper. Package skips works out when that happens.

func isSkipMethod(name string) bool { return name == "Skip" || name == "Skipf" || name == "SkipNow" }

// marksOf returns the skip that an expression is, or the helpers that it may call.
// Code is what it was lowered to, or nil.
func (l lowering) marksOf(expr ast.Node, code *model.Node) []model.Mark {
	var marks []model.Mark
	switch expr := expr.(type) {
	case *ast.SelectorExpr: // called or not: "skip := t.Skip" counts
		if isSkipMethod(expr.Sel.Name) && l.isHandle(expr.X) {
			marks = append(marks, model.Mark{Line: l.line(expr)})
		}
	case *ast.CallExpr:
		callee := expr.Fun
		if l.isSubtest(expr) {
			callee, code = expr.Args[1], nil
		}
		for _, helper := range l.callees(callee) {
			marks = append(marks, model.Mark{Line: l.line(expr), Helper: helper, Arguments: l.argumentsFor(helper, expr, code)})
		}
	}
	return marks
}

// argumentsFor lines a call's arguments up with the helper's parameters. Both leave
// out the test's handle, unless the helper takes it as an interface of its own.
func (l lowering) argumentsFor(helper *model.Test, call *ast.CallExpr, code *model.Node) []*model.Node {
	if !code.Is(model.Invocation) {
		return nil
	}
	arguments := code.Kids[1:]
	if len(helper.Parameters) != len(call.Args) {
		return arguments
	}
	for i, argument := range call.Args {
		if l.isHandle(argument) && i <= len(arguments) {
			arguments = slices.Insert(slices.Clip(arguments), i, model.Ident(code.Line, handleToken))
		}
	}
	return arguments
}

// mark gives the code of an expression its marks.
func (l lowering) mark(expr ast.Expr, code *model.Node) {
	call, isCall := expr.(*ast.CallExpr)
	if isCall && code.Is(model.SkipTest) {
		l.marked[ast.Unparen(call.Fun)] = code
		return
	}
	marks := l.marksOf(expr, code)
	if len(marks) == 0 {
		return
	}
	l.marked[expr] = code
	switch subtest := code.Helper; {
	case subtest == nil || subtest.Kind != model.Subtest:
		code.SetMarks(marks...)
	case len(marks) > 1: // the subtest's code shows the call only if there is one helper that it can mean
		subtest.Marks = marks
	}
}

// markUnseen gives a test the marks of the syntax that its code leaves out, such as the arguments of a failure message.
func (l lowering) markUnseen(body *ast.BlockStmt) {
	kept := map[*model.Node]bool{}
	if len(l.marked) > 0 {
		noteNodes(l.test.Code, kept)
	}
	for node := range ast.Preorder(body) {
		if !kept[l.marked[node]] {
			l.test.Marks = append(l.test.Marks, l.marksOf(node, nil)...)
		}
	}
}

func noteNodes(code *model.Node, kept map[*model.Node]bool) {
	for node := range code.All() {
		kept[node] = true
		if node.Helper != nil && node.Helper.Kind == model.Subtest {
			noteNodes(node.Helper.Code, kept)
		}
	}
}

// markWrappedSkip marks a statement that skips through a type or package that is out of view.
func (l lowering) markWrappedSkip(statement ast.Expr, code *model.Node) {
	call, isCall := statement.(*ast.CallExpr)
	if !isCall || !code.Is(model.Invocation) || code.Helper != nil || len(code.Marks()) > 0 {
		return
	}
	receiver, name := splitCall(call)
	if receiver == nil {
		return
	}
	mayWrap := l.mayWrapHandle(receiver)
	switch imported := l.importedBy(receiver); {
	case isSkipMethod(name) && imported == "":
		if name != "Skip" || mayWrap && l.couldBeReason(call.Args) {
			code.SetMarks(model.Mark{Line: code.Line})
		}
	case mayWrap && len(call.Args) == 0 && strings.HasPrefix(name, "skip"),
		path.Base(imported) == "skip" && slices.ContainsFunc(call.Args, l.isHandle):
		code.SetMarks(model.Mark{Line: code.Line, When: code, Via: name})
	}
}

// couldBeReason tells t.Skip("why") from reader.Skip(2).
func (p *pkg) couldBeReason(arguments []ast.Expr) bool {
	if len(arguments) == 0 || p.stringValue(arguments[0]) != "" {
		return true
	}
	return contains(arguments[0], func(literal *ast.BasicLit) bool { return literal.Kind == token.STRING })
}

// scopeOf returns the names around a function's code: the variables of its package, and its own handle.
func (f *sourceFile) scopeOf(function *ast.FuncDecl) model.Scope {
	return func(name string) *model.Node {
		for _, field := range function.Type.Params.List {
			isName := func(parameter *ast.Ident) bool { return parameter.Name == name }
			if slices.ContainsFunc(field.Names, isName) && f.isHandleType(field.Type, maxHops) {
				return model.Ident(0, handleToken)
			}
		}
		global := f.names.globals[name]
		if global == nil || global.value == nil {
			return nil
		}
		if f.values[name] == nil {
			f.values[name] = f.newLowering(nil, cases{}).expression(global.value)
		}
		return f.values[name]
	}
}
