package golang

import (
	"go/ast"
	"go/constant"
	"go/token"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
)

func (l lowering) expression(expr ast.Expr) *model.Node {
	if expr == nil {
		return nil
	}
	code := l.bareExpression(expr)
	switch e := ast.Unparen(expr).(type) {
	case *ast.SelectorExpr:
		l.mark(e, code)
	case *ast.CallExpr:
		l.mark(e, code)
		l.noteOrigin(e, code)
	}
	if row := l.rows[expr]; row != nil {
		row.Code = code
	}
	return code
}

func (l lowering) bareExpression(expr ast.Expr) *model.Node {
	line := l.line(expr)
	switch e := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return l.name(e)
	case *ast.BasicLit:
		return literal(constant.MakeFromLiteral(e.Value, e.Kind, 0), line)
	case *ast.SelectorExpr:
		if unit, ok := timeUnits[e.Sel.Name]; ok && l.importedBy(e.X) == "time" {
			return model.Leaf(model.Number, line, unit)
		}
		field := model.Field(line, l.expression(e.X), e.Sel.Name)
		if l.importedBy(e.X) != "" && matchers.GoLibrary.Means(field.Dotted()) == matchers.Wildcard {
			return model.New(model.Anything, line)
		}
		return field
	case *ast.BinaryExpr:
		return model.Apply(model.Operator(e.Op.String()), line, l.expression(e.X), l.expression(e.Y))
	case *ast.UnaryExpr:
		if _, isLiteral := e.X.(*ast.CompositeLit); isLiteral && e.Op == token.AND {
			return l.expression(e.X)
		}
		return model.Apply(model.Operator(e.Op.String()), line, l.expression(e.X))
	case *ast.StarExpr:
		return l.expression(e.X)
	case *ast.TypeAssertExpr:
		return l.expression(e.X)
	case *ast.IndexExpr:
		return model.New(model.Other, line, l.expression(e.X), l.expression(e.Index))
	case *ast.SliceExpr:
		if high := l.expression(e.High); high.Is(model.Number) && high.Text == "0" {
			return model.New(model.List, line)
		}
		return model.New(model.Other, line, l.expression(e.X), l.expression(e.Low), l.expression(e.High))
	case *ast.KeyValueExpr:
		return model.New(model.List, line, l.key(e.Key), l.expression(e.Value))
	case *ast.CompositeLit:
		list := model.New(model.List, line)
		for _, element := range e.Elts {
			list.Kids = append(list.Kids, l.expression(element))
		}
		return list
	case *ast.FuncLit:
		l.inSwitch = false
		closure := model.New(model.Closure, line, l.statement(e.Body))
		closure.SetParameters(l.parameters(e.Type))
		return closure
	case *ast.CallExpr:
		return l.call(e)
	}
	return model.New(model.Other, line)
}

var timeUnits = map[string]string{"Nanosecond": "1", "Microsecond": "1e3", "Millisecond": "1e6", "Second": "1e9", "Minute": "6e10", "Hour": "3.6e12"}

func (l lowering) key(expr ast.Expr) *model.Node {
	if field, ok := expr.(*ast.Ident); ok {
		return model.Leaf(model.String, l.line(field), field.Name)
	}
	return l.expression(expr)
}

// name puts in the value of a package's constant. Locals are left to package claims.
func (l lowering) name(name *ast.Ident) *model.Node {
	line, bound := l.line(name), l.names.lookup(name)
	if spelling, ok := map[string]string{"true": model.True, "false": model.False, "nil": model.Null}[name.Name]; ok && bound == nil {
		return model.Leaf(model.Constant, line, spelling)
	}
	if bound != nil && bound == l.names.globals[name.Name] {
		if value := l.constant(name, maxHops); value.Kind() != constant.Unknown {
			return literal(value, line)
		}
	}
	return model.Ident(line, name.Name)
}

func literal(value constant.Value, line int) *model.Node {
	switch value.Kind() {
	case constant.String:
		return model.Leaf(model.String, line, constant.StringVal(value))
	case constant.Bool:
		return model.Leaf(model.Constant, line, value.String())
	case constant.Float:
		number, _ := constant.Float64Val(value)
		return model.Float(line, number)
	}
	return model.Leaf(model.Number, line, value.String())
}
