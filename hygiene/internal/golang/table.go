package golang

import (
	"go/ast"
	"maps"
	"slices"
	"strconv"
	"strings"

	"flow/hygiene/internal/model"
)

// loop is a for statement that may run a table.
type loop struct {
	over, key ast.Expr
	body      *ast.BlockStmt
}

type row struct {
	element
	// fields is nil unless the row is a struct literal.
	fields map[string]ast.Expr
	test   *model.Test
}

// keyField is the field under which a struct row holds its map key.
const keyField = "(key)"

// table returns the rows that a loop runs, if it is a table test.
func (p *pkg) table(l loop) []row {
	var rows []row
	for _, e := range p.elements(l.over, 0) {
		rows = append(rows, row{element: e, fields: p.fields(e)})
	}
	if len(rows) == 0 {
		return nil
	}
	// Whatever is done with the rows of a type made for tests is a test. A loop
	// over other values may be building a fixture.
	if ownType := p.structType(rows[0].typ) != nil && p.mentionsHandle(l.body); !ownType && !p.judges(l.body) {
		return nil
	}
	label := p.labelField(l, rows[0])
	isInput := p.readsAsInput(l, label)
	for i, r := range rows {
		test := &model.Test{Kind: model.Row, Position: p.position(r.syntax)}
		switch {
		case r.fields != nil:
			test.Name = caseName(p.stringValue(r.fields[label]))
			var values []ast.Node
			for _, field := range slices.Sorted(maps.Keys(r.fields)) {
				if field != label || isInput || test.Name == "" {
					values = append(values, r.fields[field])
				}
			}
			test.Body = p.body(values...)
		case r.key != nil:
			test.Name, test.Body = caseName(p.stringValue(r.key)), p.body(r.syntax)
		default:
			test.Faceless, test.Body = true, p.body(r.syntax)
		}
		rows[i].test = test
	}
	return rows
}

// fields names a row's values, so that keyed and positional rows look alike.
func (p *pkg) fields(e element) map[string]ast.Expr {
	literal := compositeLiteral(e.value)
	if literal == nil {
		return nil
	}
	names := p.fieldNames(e.typ)
	fields := map[string]ast.Expr{}
	if e.key != nil {
		fields[keyField] = e.key
	}
	for i, value := range literal.Elts {
		if pair, keyed := value.(*ast.KeyValueExpr); keyed && lastName(pair.Key) != "" {
			fields[lastName(pair.Key)] = pair.Value
		} else if i < len(names) {
			fields[names[i]] = value
		} else {
			fields[strconv.Itoa(i)] = value
		}
	}
	return fields
}

// fieldNames lists a struct's fields in order. It returns nil for a type that is out of view.
func (p *pkg) fieldNames(typ ast.Expr) []string {
	declared := p.structType(typ)
	if declared == nil {
		return nil
	}
	var names []string
	for _, field := range declared.Fields.List {
		if len(field.Names) == 0 {
			names = append(names, lastName(field.Type))
		}
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

func (p *pkg) structType(typ ast.Expr) *ast.StructType {
	declared, _ := p.underlying(typ).(*ast.StructType)
	return declared
}

func (p *pkg) underlying(typ ast.Expr) ast.Expr {
	for range maxHops {
		switch named := typ.(type) {
		case *ast.StarExpr:
			typ = named.X
		case *ast.IndexExpr:
			typ = named.X
		case *ast.Ident:
			typ = p.names.declaredType(named)
		}
	}
	return typ
}

// labelField returns the field that names each row: the one given to t.Run,
// or else the map key, or else one that is called something like "name".
func (p *pkg) labelField(l loop, first row) string {
	for node := range ast.Preorder(l.body) {
		if call, ok := node.(*ast.CallExpr); ok && p.isSubtest(call) {
			if selector, ok := call.Args[0].(*ast.SelectorExpr); ok {
				return selector.Sel.Name
			}
		}
	}
	if first.key != nil {
		return keyField
	}
	for _, field := range slices.Sorted(maps.Keys(first.fields)) {
		if slices.Contains([]string{"name", "desc", "description", "title", "label", "scenario"}, strings.ToLower(field)) {
			return field
		}
	}
	return ""
}

// readsAsInput reports whether a loop uses the label for more than names and
// messages. Then a row with a new label is a different row.
func (p *pkg) readsAsInput(l loop, label string) bool {
	found := false
	var inspect func(ast.Node) bool
	inspect = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if p.isSubtest(node) {
				ast.Inspect(node.Args[1], inspect)
				return false
			}
			receiver, _ := splitCall(node)
			return !p.isHandle(receiver)
		case *ast.SelectorExpr:
			found = found || node.Sel.Name == label
		case *ast.Ident:
			found = found || label == keyField && node.Name == lastName(l.key)
		}
		return true
	}
	ast.Inspect(l.body, inspect)
	return found
}
