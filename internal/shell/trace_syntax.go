package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script follows source as far as it parses. Like the methods below, it returns the standard output.
func (p *Process) script(source string) string {
	p.trace.depth++
	defer func() { p.trace.depth-- }()
	if !p.trace.step() {
		return Unknown
	}
	statements, err := firstStatements(source, syntax.LangBash)
	if err == nil {
		return p.statements(statements)
	}
	if statements, err := firstStatements(source, syntax.LangZsh); err == nil {
		return p.statements(statements)
	}
	if fault, ok := errors.AsType[syntax.ParseError](err); ok && int(fault.Pos.Offset()) < len(source) {
		p.script(source[:fault.Pos.Offset()])
	}
	p.trace.err = err
	return Unknown
}

// firstStatements parses no more statements than can be followed, since each takes a hundred times its size in memory.
func firstStatements(source string, language syntax.LangVariant) (statements []*syntax.Stmt, _ error) {
	for statement, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(strings.NewReader(source)) {
		if err != nil {
			return nil, err
		}
		if statements = append(statements, statement); len(statements) > maxSteps {
			break
		}
	}
	return statements, nil
}

func (p *Process) statements(statements []*syntax.Stmt) string {
	var output strings.Builder
	for _, statement := range statements {
		output.WriteString(p.statement(statement))
	}
	return output.String()
}

func (p *Process) statement(statement *syntax.Stmt) string {
	if !p.trace.step() {
		return Unknown
	}
	if statement.Background {
		p = p.fork()
	}
	defer func(stdin string) { p.Stdin = stdin }(p.Stdin)
	for _, redirection := range statement.Redirs {
		p.redirect(redirection)
	}
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		return p.call(command)
	case *syntax.Block:
		return p.statements(command.Stmts)
	case *syntax.Subshell:
		return p.fork().statements(command.Stmts)
	case *syntax.BinaryCmd:
		if binaryKind(command.Op) != Pipe {
			return p.statement(command.X) + p.statement(command.Y)
		}
		right := p.fork()
		right.Stdin = p.fork().statement(command.X)
		return right.statement(command.Y)
	case *syntax.DeclClause:
		p.declare(command)
	case *syntax.ForClause:
		p.loop(command)
	case *syntax.FuncDecl: // taken to be called
		p.fork().statement(command.Body)
	default:
		p.inside(command)
	}
	return Unknown
}

// inside reads all the statements in a node, such as both branches of an if.
func (p *Process) inside(node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			p.statement(node)
		case *syntax.CmdSubst:
			p.fork().statements(node.Stmts)
		default:
			return true
		}
		return false
	})
}

func (p *Process) loop(clause *syntax.ForClause) {
	var values []string
	each, named := clause.Loop.(*syntax.WordIter)
	if named {
		values = p.fields(each.Items...)
	}
	if len(values) == 0 {
		values = []string{Unknown}
	}
	for _, value := range values {
		if named {
			p.set(each.Name.Value, value)
		}
		p.statements(clause.Do)
	}
}

func (p *Process) redirect(redirection *syntax.Redirect) {
	switch redirectKind(redirection.Op) {
	case FromText:
		p.Stdin = p.document(redirection)
	case FromFile:
		p.reads(p.fields(redirection.Word)...)
		p.Stdin = Unknown
	case FromDescriptor:
	case ToDescriptor:
		if target := p.literal(redirection.Word); strings.Trim(target, "0123456789-") != "" {
			p.writes(target)
		}
	case ToFile:
		p.writes(p.fields(redirection.Word)...)
	}
}

func (p *Process) call(call *syntax.CallExpr) string {
	words := p.fields(call.Args...)
	if len(words) > 0 && len(call.Assigns) > 0 {
		p = p.fork()
	}
	for _, assignment := range call.Assigns {
		p.assign(assignment)
	}
	return p.run(words)
}

func (p *Process) assign(assignment *syntax.Assign) {
	if assignment.Array != nil {
		p.inside(assignment.Array)
	}
	name, value := assignment.Name.Value, p.literal(assignment.Value)
	if assignment.Array != nil || assignment.Index != nil {
		value = Unknown
	} else if assignment.Append {
		value = p.variable(name).Str + value
	}
	p.set(name, value)
}

// declare follows export, declare and their like. A variable that is no longer exported counts as unset.
func (p *Process) declare(clause *syntax.DeclClause) {
	hides := false
	for _, arg := range clause.Args {
		switch {
		case arg.Name == nil:
			word := p.literal(arg.Value)
			hides = hides || word == "+x" || word == "-n" && clause.Variant.Value == "export"
			if name, value, assigns := strings.Cut(word, "="); assigns {
				p.set(name, value)
			}
		case hides:
			p.set(arg.Name.Value, "")
		case !arg.Naked:
			p.assign(arg)
		}
	}
}
