package golang

import (
	"go/ast"

	"flow/hygiene/internal/model"
)

// rowsByValue finds each row of a function's tables by the expression that holds its values.
func (c cases) rowsByValue() map[ast.Expr]*model.Test {
	rows := map[ast.Expr]*model.Test{}
	for syntax, test := range c.owners {
		switch value := syntax.(type) {
		case *ast.KeyValueExpr:
			rows[value.Value] = test
		case *ast.CompositeLit, *ast.UnaryExpr:
			rows[value.(ast.Expr)] = test
		}
	}
	return rows
}

// addTable tells the test which rows a range loop runs, if they are in view.
func (l lowering) addTable(statement *ast.RangeStmt, loop *model.Node) {
	rows := l.tables[statement]
	if len(rows) == 0 {
		return
	}
	table := model.LoopTable(loop, nil)
	table.Typed = true
	for _, row := range rows {
		key, value := l.expression(row.key), l.namedFields(row)
		if key == nil && statement.Value == nil { // an iterator gives its values to the first variable
			key = value
		}
		table.Rows = append(table.Rows, row.test)
		table.Values = append(table.Values, model.New(model.List, value.Line, key, value))
	}
	l.test.Tables = append(l.test.Tables, table)
}

// rowCode returns a row's values. It lowers those of a table that is written outside the function.
func (l lowering) rowCode(r row) *model.Node {
	if r.test.Code == nil {
		r.test.Code = l.expression(r.value)
	}
	return r.test.Code
}

// namedFields returns a row's values as if each was written with the name of its field.
func (l lowering) namedFields(r row) *model.Node {
	code, literal, names := l.rowCode(r), compositeLiteral(r.value), l.fieldNames(r.typ)
	if literal == nil || len(names) == 0 || len(literal.Elts) != len(names) {
		return code
	}
	if _, keyed := literal.Elts[0].(*ast.KeyValueExpr); keyed {
		return code
	}
	record := model.New(model.List, code.Line)
	for i, name := range names {
		entry := model.New(model.List, code.Line, model.Leaf(model.String, code.Line, name), code.Kid(i))
		record.Kids = append(record.Kids, entry)
	}
	return record
}
