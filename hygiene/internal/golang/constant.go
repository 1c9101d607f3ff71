package golang

import (
	"go/ast"
	"go/constant"
	"go/token"

	"flow/hygiene/internal/model"
)

// returned is the one value of a function's last statement, or nil.
func returned(function *ast.FuncDecl) ast.Expr {
	if last, ok := lastStatement(function.Body).(*ast.ReturnStmt); ok && len(last.Results) == 1 {
		return last.Results[0]
	}
	return nil
}

func lastStatement(block *ast.BlockStmt) ast.Stmt {
	if len(block.List) == 0 {
		return nil
	}
	return block.List[len(block.List)-1]
}

// constant evaluates literals, names for them, and comparisons between them.
func (p *pkg) constant(expr ast.Expr, hops int) constant.Value {
	if hops == 0 {
		return constant.MakeUnknown()
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(expr.Value, expr.Kind, 0)
	case *ast.Ident:
		if expr.Name == model.True || expr.Name == model.False {
			return constant.MakeBool(expr.Name == model.True)
		}
		if b := p.names.lookup(expr); b != nil && !b.varies && !b.partial {
			return p.constant(b.value, hops-1)
		}
	case *ast.BinaryExpr:
		left, right := p.constant(expr.X, hops-1), p.constant(expr.Y, hops-1)
		ordered := left.Kind() == constant.Int || left.Kind() == constant.String
		if ordered && left.Kind() == right.Kind() && expr.Op.Precedence() == token.EQL.Precedence() {
			return constant.MakeBool(constant.Compare(left, expr.Op, right))
		}
	}
	return constant.MakeUnknown()
}

// stringValue returns the string that expr is, or "" if that takes running it.
func (p *pkg) stringValue(expr ast.Expr) string {
	if value := p.constant(expr, maxHops); value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}
