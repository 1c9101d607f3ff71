package ruby

import (
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// call is a method call whose parts are lowered.
type call struct {
	line     int
	receiver *model.Node
	name     string
	args     []*model.Node
	block    *model.Node
}

func (c call) arg(index int) *model.Node {
	if index >= len(c.args) {
		return nil
	}
	return c.args[index]
}

// methodOf names the method of a call, with or without arguments.
func methodOf(node *syntax.Node) string {
	if node.Is("identifier") {
		return node.Text
	}
	return node.Child("method").Source()
}

func invoke(line int, receiver *model.Node, name string, args ...*model.Node) *model.Node {
	if receiver == nil {
		return model.Invoke(line, model.Ident(line, name), args...)
	}
	return model.Invoke(line, model.Field(line, receiver, name), args...)
}

// isValue reports whether a bare word is a variable or a let, and so no call.
func (r *reader) isValue(name string) bool { return r.locals[name] || r.scope.value(name) != nil }

func (r *reader) identifier(node *syntax.Node) *model.Node {
	switch name := node.Text; {
	case r.locals[name]:
	case name == "subject":
		return r.subject(node.Line)
	case r.isValue(name):
	case name == "described_class" && r.scope.described() != nil:
		return r.Lower(r.scope.described())
	case r.scope.defines(name):
		return invoke(node.Line, nil, name)
	default:
		if code := r.builtin(call{line: node.Line, name: name}); code != nil {
			return code
		}
		if r.methods[name] != nil {
			return invoke(node.Line, nil, name)
		}
	}
	return model.Ident(node.Line, node.Text)
}

func (r *reader) subject(line int) *model.Node {
	if subject := r.scope.value("subject"); subject != nil {
		return model.Ident(line, subject.name)
	}
	if class := r.scope.described(); class != nil {
		return invoke(line, r.Lower(class), "new")
	}
	return model.Ident(line, "subject")
}

// arguments gathers trailing keywords in one hash, as Ruby does.
func (r *reader) arguments(node *syntax.Node) []*model.Node {
	var args []*model.Node
	var keywords *model.Node
	for _, part := range node.Child("arguments").Parts() {
		switch code := r.Lower(part); {
		case code == nil:
		case !part.Is("pair"):
			args = append(args, code)
		case keywords == nil:
			keywords = model.New(model.List, part.Line, code)
			args = append(args, keywords)
		default:
			keywords.Kids = append(keywords.Kids, code)
		}
	}
	return args
}

func isIteration(name string) bool {
	return strs.HasPrefix(name, "each_") || strs.OneOf(name, "each", "with_index", "reverse_each", "times", "upto", "downto")
}

func (r *reader) call(node *syntax.Node) *model.Node {
	name, receiver, block := methodOf(node), node.Child("receiver"), node.Child("block")
	if code := r.expectation(node); code != nil {
		return code
	}
	if receiver.Is("self") || receiver.Source() == "Kernel" {
		receiver = nil
	}
	c := call{line: node.Line, receiver: r.Lower(receiver), name: name, args: r.arguments(node)}
	if block != nil && receiver != nil && isIteration(name) {
		loop := r.loopHead(c, block)
		loop.Kids = append(loop.Kids, r.nested(block, true))
		return loop
	}
	c.block = r.closure(block)
	if receiver.Source() == "Proc" && name == "new" && block != nil {
		return c.block
	}
	if receiver == nil && !r.scope.defines(name) {
		if code := r.builtin(c); code != nil {
			return code
		}
	}
	if strs.HasPrefix(name, "must_", "wont_") && receiver != nil {
		return r.minitestExpectation(c)
	}
	if c.block != nil {
		c.args = append(c.args, c.block)
	}
	return send(c.line, c.receiver, name, c.args...)
}

// loopHead returns a Loop that has no body yet.
func (r *reader) loopHead(c call, block *syntax.Node) *model.Node {
	variables, over := r.Lower(block.Child("parameters")), c.receiver
	if variables != nil && (len(variables.Kids) == 1 || strs.HasSuffix(c.name, "with_index")) {
		variables = variables.Kid(0)
	}
	if len(c.args) > 0 || strs.OneOf(c.name, "times", "each_key", "each_value") {
		over = invoke(c.line, over, c.name, c.args...)
	}
	return model.New(model.Loop, c.line, variables, over)
}

// builtin lowers a method of the frameworks or of Kernel, and returns nil for any other.
func (r *reader) builtin(c call) *model.Node {
	skip := model.New(model.SkipTest, c.line)
	switch c.name {
	case "skip", "pending", "omit", "pend", "skip_until":
		return skip
	case "omit_if":
		return model.New(model.If, c.line, c.arg(0), skip, nil)
	case "omit_unless":
		return model.New(model.If, c.line, c.arg(0).Negated(), skip, nil)
	case "raise", "fail", "flunk":
		if slices.ContainsFunc([]*model.Node{c.arg(0), c.arg(0).Kid(0).Kid(0)}, isSkipError) {
			return skip
		}
		return model.New(model.Fail, c.line)
	case "exit", "exit!":
		return model.New(model.Return, c.line)
	case "pass":
		return model.New(model.Assert, c.line, model.Bool(c.line, true))
	case "lambda", "proc":
		return c.block
	case "aggregate_failures":
		if !c.block.Has(model.Return) {
			return c.block.Kid(0)
		}
	case "suppress":
		if c.block != nil && slices.ContainsFunc(c.args, r.isFailure) {
			return model.Ignore("is suppressed", c.block)
		}
	case "expect", "_":
		// Without a matcher this checks nothing, whatever its name suggests.
		return model.New(model.Other, c.line, c.arg(0), c.block)
	}
	return r.assertion(c)
}

func isSkipError(class *model.Node) bool {
	return strs.HasSuffix(class.Dotted(), "test.Skip", "Test.Skip", "SkipDeclaredInExample", "OmittedError", "PendedError")
}

// send lowers a call, with the common predicates as operators.
func send(line int, receiver *model.Node, name string, args ...*model.Node) *model.Node {
	switch {
	case receiver == nil:
		return invoke(line, nil, name, args...)
	case len(args) == 0 && name == "freeze":
		return receiver
	case len(args) == 1 && matchers.RubyLibrary.Means("."+name) == matchers.Matches:
		return matches(line, receiver, args[0])
	case len(args) == 1 && strs.OneOf(name, "==", "!=", "<", "<=", ">", ">=", "=~"):
		return operate(name, line, receiver, args[0])
	}
	if claim := matchers.RubyLibrary.ClaimAbout(receiver, line, "."+name, args...); claim != nil {
		return claim
	}
	return invoke(line, receiver, name, args...)
}

// word returns the text of a string or symbol.
func word(code *model.Node) string {
	if !code.Is(model.String) {
		return ""
	}
	return strings.TrimPrefix(code.Text, ":")
}
