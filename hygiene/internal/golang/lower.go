package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"flow/hygiene/internal/model"
)

// lowering turns one function's syntax into the model's code.
type lowering struct {
	*sourceFile
	cases
	test *model.Test
	rows map[ast.Expr]*model.Test
	// marked holds the code of each expression that skips or calls a helper.
	marked map[ast.Node]*model.Node
	// origins, unless it is nil, receives the syntax of each call and return statement.
	origins  map[*model.Node]ast.Node
	inSwitch bool // where break leaves no loop
}

func (f *sourceFile) newLowering(test *model.Test, found cases) lowering {
	return lowering{sourceFile: f, cases: found, test: test, rows: found.rowsByValue(), marked: map[ast.Node]*model.Node{}}
}

func (f *sourceFile) readCode(test *model.Test, function *ast.FuncDecl, found cases) {
	l := f.newLowering(test, found)
	test.Code = l.statement(function.Body)
	for _, rows := range found.tables {
		for _, row := range rows {
			l.rowCode(row)
		}
	}
	l.markUnseen(function.Body)
}

// parameters leaves out the testing handle, as a call's arguments do.
func (f *sourceFile) parameters(signature *ast.FuncType) []string {
	var names []string
	for _, field := range signature.Params.List {
		for _, name := range field.Names {
			if !f.isHandleType(field.Type, maxHops) {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

func (l lowering) line(node ast.Node) int { return l.position(node).Line }

func (l lowering) block(at ast.Node, statements ...ast.Stmt) *model.Node {
	block := model.New(model.Block, l.line(at))
	for _, statement := range statements {
		if code := l.statement(statement); code != nil {
			block.Kids = append(block.Kids, code)
		}
	}
	return block
}

func (l lowering) statement(statement ast.Stmt) *model.Node {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		return l.block(s, s.List...)
	case *ast.ExprStmt:
		code := l.expression(s.X)
		l.markWrappedSkip(s.X, code)
		return code
	case *ast.SendStmt:
		return model.New(model.Other, l.line(s), l.expression(s.Chan), l.expression(s.Value))
	case *ast.LabeledStmt:
		return l.statement(s.Stmt)
	case *ast.DeferStmt:
		return l.expression(s.Call)
	case *ast.GoStmt:
		return l.expression(s.Call)
	case *ast.IncDecStmt:
		return model.New(model.Assign, l.line(s), l.target(s.X), nil)
	case *ast.AssignStmt:
		return l.assignment(s)
	case *ast.DeclStmt:
		return l.declaration(s)
	case *ast.ReturnStmt:
		code := model.New(model.Return, l.line(s), l.several(s.Results, l.expression))
		if l.origins != nil {
			l.origins[code] = s
		}
		return code
	case *ast.BranchStmt:
		return l.branch(s)
	case *ast.IfStmt:
		choice := model.New(model.If, l.line(s), l.expression(s.Cond), l.statement(s.Body), l.statement(s.Else))
		return l.after(s.Init, choice)
	case *ast.ForStmt:
		l.inSwitch = false
		return l.after(s.Init, model.New(model.Loop, l.line(s), l.statement(s.Post), l.loopCondition(s), l.statement(s.Body)))
	case *ast.RangeStmt:
		l.inSwitch = false
		variables := model.New(model.List, l.line(s), l.target(s.Key), l.target(s.Value))
		loop := model.New(model.Loop, l.line(s), variables, l.expression(s.X), l.statement(s.Body))
		l.addTable(s, loop)
		return loop
	case *ast.SwitchStmt:
		return l.after(s.Init, l.clauses(l.expression(s.Tag), s.Body.List))
	case *ast.TypeSwitchStmt:
		return l.after(s.Init, l.clauses(l.statement(s.Assign), s.Body.List))
	case *ast.SelectStmt:
		return l.clauses(nil, s.Body.List)
	}
	return nil
}

func (l lowering) after(first ast.Stmt, code *model.Node) *model.Node {
	if first == nil {
		return code
	}
	return model.New(model.Block, l.line(first), l.statement(first), code)
}

// loopCondition sees through "i := 0; i < 0".
func (l lowering) loopCondition(s *ast.ForStmt) *model.Node {
	condition := l.expression(s.Cond)
	if condition.Operator() == model.Less && condition.Kid(1).Is(model.Number) {
		return condition.Kid(1)
	}
	return condition
}

func (l lowering) branch(s *ast.BranchStmt) *model.Node {
	switch {
	case s.Tok == token.CONTINUE, s.Tok == token.BREAK && (!l.inSwitch || s.Label != nil):
		return model.New(model.Jump, l.line(s))
	case s.Tok == token.GOTO && l.jumpsForward(s):
		return model.New(model.Return, l.line(s))
	}
	return nil
}

func (l lowering) jumpsForward(jump *ast.BranchStmt) bool {
	at := slices.IndexFunc(l.syntax.Decls, func(d ast.Decl) bool { return d.Pos() <= jump.Pos() && jump.Pos() < d.End() })
	return at >= 0 && contains(l.syntax.Decls[at], func(label *ast.LabeledStmt) bool {
		return label.Label.Name == jump.Label.Name && label.Pos() > jump.Pos()
	})
}

// clauses turns a switch or select into a chain of choices, with the default last.
func (l lowering) clauses(tag *model.Node, clauses []ast.Stmt) *model.Node {
	l.inSwitch = true
	var arms []*model.Node
	var chain *model.Node
	for _, clause := range clauses {
		var condition, body *model.Node
		switch clause := clause.(type) {
		case *ast.CommClause:
			condition, body = l.statement(clause.Comm), l.block(clause, clause.Body...)
		case *ast.CaseClause:
			condition, body = l.caseCondition(tag, clause), l.block(clause, clause.Body...)
		}
		if condition == nil {
			chain = body
		} else {
			arms = append(arms, model.New(model.If, body.Line, condition, body))
		}
	}
	for _, arm := range slices.Backward(arms) {
		arm.Kids, chain = append(arm.Kids, chain), arm
	}
	return chain
}

func (l lowering) caseCondition(tag *model.Node, clause *ast.CaseClause) (condition *model.Node) {
	for _, value := range clause.List {
		matches := l.expression(value)
		if tag != nil {
			matches = model.Apply(model.Equal, l.line(value), tag, matches)
		}
		if condition != nil {
			matches = model.Apply(model.Or, l.line(value), condition, matches)
		}
		condition = matches
	}
	return condition
}

func (l lowering) assignment(s *ast.AssignStmt) *model.Node {
	value := l.several(s.Rhs, l.expression)
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		value = model.Apply(model.Operator(s.Tok.String()), l.line(s), l.target(s.Lhs[0]), value)
	}
	if value.Is(model.Closure) && lastName(s.Lhs[0]) == "_" {
		return model.Ignore("is in a function that nothing calls", value)
	}
	return model.New(model.Assign, l.line(s), l.several(s.Lhs, l.target), value)
}

func (l lowering) declaration(s *ast.DeclStmt) *model.Node {
	block := model.New(model.Block, l.line(s))
	for node := range ast.Preorder(s) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) > 0 && slices.Contains(s.Decl.(*ast.GenDecl).Specs, ast.Spec(spec)) {
			names := make([]ast.Expr, len(spec.Names))
			for i, name := range spec.Names {
				names[i] = name
			}
			block.Kids = append(block.Kids, model.New(model.Assign, l.line(spec), l.several(names, l.target), l.several(spec.Values, l.expression)))
		}
	}
	return block
}

// several returns one expression as it is, and more as a List.
func (l lowering) several(expressions []ast.Expr, lower func(ast.Expr) *model.Node) *model.Node {
	switch len(expressions) {
	case 0:
		return nil
	case 1:
		return lower(expressions[0])
	}
	list := model.New(model.List, l.line(expressions[0]))
	for _, expr := range expressions {
		list.Kids = append(list.Kids, lower(expr))
	}
	return list
}

// target is an expression that is assigned to, so a name stays a name.
func (l lowering) target(expr ast.Expr) *model.Node {
	if name, ok := expr.(*ast.Ident); ok {
		return model.Ident(l.line(name), name.Name)
	}
	return l.expression(expr)
}
