package shell

import "mvdan.cc/sh/v3/syntax"

// builder turns the parser's tree into statements.
type builder struct {
	source string
	built  map[*syntax.Stmt]*Statement // a statement is both in its parent's Children and in one of its other fields
}

func (b builder) script(nodes []*syntax.Stmt) Script {
	var script Script
	for _, node := range nodes {
		script = append(script, b.statement(node))
	}
	return script
}

func (b builder) statement(node *syntax.Stmt) *Statement {
	if known, found := b.built[node]; found {
		return known
	}
	s := &Statement{Source: b.text(node), Line: int(node.Pos().Line()), Negated: node.Negated, Background: node.Background}
	b.built[node] = s
	if node.Cmd != nil {
		s.Text = b.text(node.Cmd)
		s.Line = int(node.Cmd.Pos().Line())
		b.describe(s, node.Cmd)
		b.collect(s, node.Cmd)
	}
	for _, redirect := range node.Redirs {
		s.Redirects = append(s.Redirects, Redirect{Kind: redirectKind(redirect.Op), Target: b.word(redirect.Word)})
		b.collect(s, redirect)
	}
	return s
}

// describe sets a statement's kind and the fields that go with it.
func (b builder) describe(s *Statement, command syntax.Command) {
	switch command := command.(type) {
	case *syntax.CallExpr:
		b.describeSimple(s, command)
	case *syntax.BinaryCmd:
		s.Kind = binaryKind(command.Op)
		s.Left = b.statement(command.X)
		s.Right = b.statement(command.Y)
	case *syntax.Block:
		b.addBranch(s, Block, nil, command.Stmts)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			b.addBranch(s, Block, nil, []*syntax.Stmt{command.Stmt})
		}
	case *syntax.Subshell:
		b.addBranch(s, Subshell, nil, command.Stmts)
	case *syntax.CoprocClause:
		b.addBranch(s, Substitution, nil, []*syntax.Stmt{command.Stmt})
	case *syntax.IfClause:
		for clause := command; clause != nil; clause = clause.Else {
			b.addBranch(s, If, clause.Cond, clause.Then)
		}
	case *syntax.ForClause:
		b.addBranch(s, Loop, nil, command.Do)
	case *syntax.WhileClause:
		b.addBranch(s, Loop, command.Cond, command.Do)
	case *syntax.CaseClause:
		for _, item := range command.Items {
			b.addBranch(s, Case, nil, item.Stmts)
		}
	case *syntax.FuncDecl:
		s.Name = nameOf(command.Name)
		b.addBranch(s, Function, nil, []*syntax.Stmt{command.Body})
	}
}

func (b builder) describeSimple(s *Statement, call *syntax.CallExpr) {
	s.Kind = Simple
	for _, assign := range call.Assigns {
		if assign.Name != nil && assign.Value != nil {
			s.Assignments = append(s.Assignments, Assignment{Name: assign.Name.Value, Value: b.word(assign.Value)})
		}
	}
	for _, arg := range call.Args {
		s.Args = append(s.Args, b.word(arg))
	}
}

func (b builder) addBranch(s *Statement, kind Kind, condition, body []*syntax.Stmt) {
	s.Kind = kind
	s.Branches = append(s.Branches, Branch{Condition: b.script(condition), Body: b.script(body)})
}

// collect adds the words and the children that a part of a statement holds.
func (b builder) collect(s *Statement, root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			s.Children = append(s.Children, b.statement(node))
			return false
		case *syntax.Word:
			s.Words = append(s.Words, b.word(node))
			b.collectSubstitutions(s, node)
			return false
		}
		return true
	})
}

func (b builder) collectSubstitutions(s *Statement, word *syntax.Word) {
	syntax.Walk(word, func(node syntax.Node) bool {
		var body []*syntax.Stmt
		switch node := node.(type) {
		case *syntax.CmdSubst:
			body = node.Stmts
		case *syntax.ProcSubst:
			body = node.Stmts
		default:
			return true
		}
		child := &Statement{Source: b.text(node), Text: b.text(node), Line: int(node.Pos().Line()), Children: b.script(body)}
		b.addBranch(child, Substitution, nil, body)
		s.Children = append(s.Children, child)
		return false
	})
}

// span returns a node's offsets, kept within the source: the parser's can lie past its end.
func (b builder) span(node syntax.Node) (start, end int) {
	end = min(int(node.End().Offset()), len(b.source))
	return min(int(node.Pos().Offset()), end), end
}

func (b builder) text(node syntax.Node) string {
	start, end := b.span(node)
	return b.source[start:end]
}

func binaryKind(operator syntax.BinCmdOperator) Kind {
	switch operator {
	case syntax.AndStmt:
		return And
	case syntax.OrStmt:
		return Or
	default:
		return Pipe
	}
}

func redirectKind(operator syntax.RedirOperator) RedirectKind {
	switch operator {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return FromText
	case syntax.RdrIn:
		return FromFile
	case syntax.DplIn:
		return FromDescriptor
	case syntax.DplOut:
		return ToDescriptor
	default:
		return ToFile
	}
}
