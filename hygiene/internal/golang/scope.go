package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"sort"
)

// binding is one declaration of a name, or one assignment to it.
type binding struct {
	from, until token.Pos
	typ, value  ast.Expr // either may be nil
	// declares is the type that a type's name stands for.
	declares ast.Expr
	// parameter counts from 1 among those of a top-level function.
	parameter int
	// assignment marks "x = ...", whose previous is what it replaces. For a
	// declaration, previous is what it hides.
	assignment bool
	previous   *binding
	// varies marks a variable whose value at a given line cannot be told.
	varies bool
	// partial marks a name that gets one of value's several results.
	partial bool
	// ranges marks the key or the element of a range loop.
	ranges bool
}

// scope finds what a name stands for at any position in a package.
type scope struct {
	globals map[string]*binding
	locals  map[string][]*binding
	// addressed holds the x of each &x, through which x may change.
	addressed []ast.Expr
}

func newScope() *scope {
	return &scope{globals: map[string]*binding{}, locals: map[string][]*binding{}}
}

// lookup returns nil for a name that the files in view do not bind.
func (s *scope) lookup(expr ast.Expr) *binding {
	name, ok := ast.Unparen(expr).(*ast.Ident)
	if !ok {
		return nil
	}
	bindings := s.locals[name.Name]
	latest := sort.Search(len(bindings), func(i int) bool { return bindings[i].from > name.Pos() }) - 1
	if latest >= 0 {
		if b := bindings[latest].visibleAt(name.Pos()); b != nil {
			return b
		}
	}
	return s.globals[name.Name]
}

// declaredType returns the type that name stands for, or nil.
func (s *scope) declaredType(name ast.Expr) ast.Expr {
	if b := s.lookup(name); b != nil {
		return b.declares
	}
	return nil
}

func (b *binding) visibleAt(at token.Pos) *binding {
	for b != nil && b.until <= at {
		b = b.previous
	}
	return b
}

// link readies the scope for lookup, once every file is collected.
func (s *scope) link() {
	for _, bindings := range s.locals {
		slices.SortStableFunc(bindings, func(a, b *binding) int { return cmp.Compare(a.from, b.from) })
		for i := 1; i < len(bindings); i++ {
			b := bindings[i]
			b.previous = bindings[i-1].visibleAt(b.from - 1)
			if b.assignment && b.previous != nil {
				b.until, b.typ, b.previous.varies = b.previous.until, b.previous.typ, true
			}
		}
	}
	for _, name := range s.addressed {
		if b := s.lookup(name); b != nil {
			b.varies = true
		}
	}
}

func (s *scope) collect(file *ast.File) {
	ast.PreorderStack(file, nil, func(node ast.Node, ancestors []ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			s.bindParameters(node.Recv, node, false)
			s.bindParameters(node.Type.Params, node, true)
		case *ast.FuncLit:
			s.bindParameters(node.Type.Params, node, false)
		case *ast.GenDecl:
			s.bindDeclaration(node, blockEnd(ancestors))
		case *ast.AssignStmt:
			s.bindAssignment(node, blockEnd(ancestors))
		case *ast.RangeStmt:
			s.bind(node.Key, binding{from: node.Body.Pos(), until: node.End(), ranges: true})
			s.bind(node.Value, binding{from: node.Body.Pos(), until: node.End(), ranges: true})
		case *ast.UnaryExpr:
			if _, isName := node.X.(*ast.Ident); isName && node.Op == token.AND {
				s.addressed = append(s.addressed, node.X)
			}
		case *ast.IncDecStmt:
			s.bind(node.X, binding{from: node.End(), until: blockEnd(ancestors), assignment: true, varies: true})
		}
		return true
	})
}

func (s *scope) bindParameters(fields *ast.FieldList, function ast.Node, numbered bool) {
	if fields == nil {
		return
	}
	count := 0
	for _, field := range fields.List {
		for _, name := range field.Names {
			if numbered {
				count++
			}
			s.bind(name, binding{from: name.Pos(), until: function.End(), typ: field.Type, parameter: count})
		}
	}
}

func (s *scope) bindDeclaration(declaration *ast.GenDecl, until token.Pos) {
	declare := func(name *ast.Ident, b binding) {
		if until.IsValid() {
			s.bind(name, b)
			return
		}
		// Code that is out of view may assign to a package's variable.
		b.varies = declaration.Tok == token.VAR
		s.globals[name.Name] = &b
	}
	for _, spec := range declaration.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			declare(spec.Name, binding{from: spec.Pos(), until: until, declares: spec.Type})
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				b := binding{from: spec.End(), until: until, typ: spec.Type}
				b.take(spec.Values, i, len(spec.Names))
				declare(name, b)
			}
		}
	}
}

func (s *scope) bindAssignment(statement *ast.AssignStmt, until token.Pos) {
	for i, target := range statement.Lhs {
		assignment := statement.Tok != token.DEFINE
		b := binding{from: statement.End(), until: until, assignment: assignment, varies: assignment}
		b.take(statement.Rhs, i, len(statement.Lhs))
		s.bind(target, b)
	}
}

// take gives b the value that belongs to one of several names.
func (b *binding) take(values []ast.Expr, index, names int) {
	if len(values) == names {
		b.value = values[index]
	} else if len(values) > 0 {
		b.value, b.partial = values[0], true
	}
}

func (s *scope) bind(target ast.Expr, b binding) {
	if name, ok := target.(*ast.Ident); ok {
		s.locals[name.Name] = append(s.locals[name.Name], &b)
	}
}

// blockEnd is where a name declared under ancestors goes out of scope, or
// token.NoPos at the top level.
func blockEnd(ancestors []ast.Node) token.Pos {
	for _, node := range slices.Backward(ancestors) {
		switch node.(type) {
		case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.CaseClause, *ast.CommClause:
			return node.End()
		}
	}
	return token.NoPos
}
