package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
)

// judges reports whether a loop's body gives a verdict on each element. One
// that only stops at an error is more likely to be setting something up.
func (p *pkg) judges(body *ast.BlockStmt) bool {
	found := false
	ast.PreorderStack(body, nil, func(node ast.Node, ancestors []ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && !found {
			found = p.isSubtest(call) || p.isCheck(call, ancestors)
		}
		return !found
	})
	return found
}

func (p *pkg) isCheck(call *ast.CallExpr, ancestors []ast.Node) bool {
	receiver, name := splitCall(call)
	if receiver != nil && p.isHandle(receiver) {
		onError := isErrorTest(innermostTest(ancestors))
		return name == "Add" || strings.HasPrefix(name, "Error") || strings.HasPrefix(name, "Fail") || strings.HasPrefix(name, "Fatal") && !onError
	}
	spelling := strings.ToLower(lastName(receiver) + "." + name)
	return name != "NoError" && slices.ContainsFunc(call.Args, p.isHandle) &&
		strs.Contains(spelling, "assert", "require", "check", "expect", "verify", "want", ".test")
}

// innermostTest returns the condition of the last if or case among a node's ancestors, or nil.
func innermostTest(ancestors []ast.Node) ast.Expr {
	for _, node := range slices.Backward(ancestors) {
		switch node := node.(type) {
		case *ast.IfStmt:
			return node.Cond
		case *ast.CaseClause:
			if len(node.List) == 1 {
				return node.List[0]
			}
			return nil
		}
	}
	return nil
}

func isErrorTest(expr ast.Expr) bool {
	comparison, ok := expr.(*ast.BinaryExpr)
	return ok && comparison.Op == token.NEQ && lastName(comparison.X) == "err" && lastName(comparison.Y) == "nil"
}
