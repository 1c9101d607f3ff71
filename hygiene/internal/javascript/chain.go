package javascript

import (
	"slices"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/syntax"
)

// link is one step of a.b(c).d: a word, called or not. A call of a call's result has no word.
type link struct {
	word      string
	called    bool
	arguments []*model.Node
	line      int
}

func (l link) argument(index int) *model.Node {
	if index < 0 || index >= len(l.arguments) {
		return nil
	}
	return l.arguments[index]
}

func (l link) last() *model.Node { return l.argument(len(l.arguments) - 1) }

// chain is a run of members and calls. Its head is nil if it starts with a name.
type chain struct {
	head  *model.Node
	links []link
}

// root is the name that the chain starts with, or "".
func (c chain) root() string {
	if c.head != nil || len(c.links) == 0 {
		return ""
	}
	return c.links[0].word
}

func (c chain) find(words ...string) int {
	return slices.IndexFunc(c.links, func(l link) bool { return slices.Contains(words, l.word) })
}

func (t *translator) chain(node *syntax.Node) chain {
	switch {
	case node.Is("identifier", "this"):
		path, aliased := t.aliases[node.Text]
		if !aliased {
			path = []string{node.Text}
		}
		var c chain
		for _, word := range path {
			c.links = append(c.links, link{word: word, line: node.Line})
		}
		return c
	case node.Is("member_expression"):
		return t.chain(node.Child("object")).then(node.Child("property").Source(), node.Part(len(node.Parts())-1).Line)
	case node.Is("subscript_expression"):
		index := t.lower(node.Child("index"))
		if index.Is(model.String) {
			return t.chain(node.Child("object")).then(index.Text, index.Line)
		}
		return chain{head: model.Apply("[]", node.Line, t.lower(node.Child("object")), index)}
	case node.Is("call_expression"):
		c := t.chain(node.Child("function"))
		if len(c.links) == 0 || c.links[len(c.links)-1].called {
			c = c.then("", node.Line)
		}
		last := &c.links[len(c.links)-1]
		last.called, last.arguments = true, t.arguments(c, node.Child("arguments"))
		return c
	}
	if head := t.lower(node); head != nil {
		return chain{head: head}
	}
	return chain{head: model.New(model.Other, 0)}
}

func (c chain) then(word string, line int) chain {
	if root := c.root(); len(c.links) == 1 && (root == "globalThis" || root == "global" || root == "chai" || root == "sinon" && word == "assert") {
		c.links = nil
	}
	c.links = append(c.links, link{word: word, line: line})
	return c
}

func (t *translator) arguments(callee chain, list *syntax.Node) []*model.Node {
	tabled := callee.find("each", "for") >= 0
	if list.Is("template_string") {
		if tabled {
			return []*model.Node{t.grid(list)}
		}
		return []*model.Node{t.lower(list)}
	}
	getsHandle := !tabled && (runners[callee.root()].role != notRunner || t.isHandle(callee.root()) && callee.find("test") == 1)
	var arguments []*model.Node
	for _, part := range list.Parts() {
		if part.Is("arrow_function", "function", "function_expression") {
			arguments = append(arguments, t.closure(part, getsHandle))
		} else {
			arguments = append(arguments, t.lower(part))
		}
	}
	return arguments
}

func (t *translator) isHandle(word string) bool { return slices.Contains(t.handles, word) }

func (t *translator) expression(node *syntax.Node) *model.Node {
	c := t.chain(node)
	if c.head == nil && (len(c.links) == 0 || node.Is("identifier") && runners[c.root()].role == notRunner) {
		return model.Ident(node.Line, node.Text)
	}
	// A then or catch after an assertion belongs to its promise, and is no matcher.
	end := c.find("then", "catch", "finally")
	if end < 1 {
		end = len(c.links)
	}
	for _, read := range []func(chain) *model.Node{t.verdict, t.expect, t.should, t.assert} {
		if code := read(chain{c.head, c.links[:end]}); code != nil {
			return t.fold(chain{code, c.links[end:]})
		}
	}
	return t.fold(c)
}

// fold lowers a chain that is no assertion of a library, though it may be a request with some.
func (t *translator) fold(c chain) *model.Node {
	code := c.head
	var request request
	for i, l := range c.links {
		switch {
		case code == nil:
			code = model.Ident(l.line, l.word)
			if l.called {
				code = t.call(code, l)
			}
		case !l.called:
			code = member(l.line, code, l.word)
		case l.word == "":
			code = t.call(code, l)
		case l.word == "expect" && len(l.arguments) > 0:
			request.expect(t, code, l)
			request.unsent = request.unsent && slices.ContainsFunc(c.links[:i], isVerb)
		case l.word == "then" || l.word == "catch" || l.word == "finally":
			code = t.settle(request.close(t, code), l)
		case l.word == "end" && len(request.checks) > 0:
			request.checks, request.unsent = append(request.checks, l.arguments...), false
		default:
			code = t.method(code, l)
		}
	}
	return request.close(t, code)
}

func (t *translator) call(callee *model.Node, l link) *model.Node {
	if l.word == "Boolean" && len(l.arguments) == 1 {
		return l.argument(0)
	}
	code := model.Invoke(l.line, callee, l.arguments...)
	isTimer := l.word == "setTimeout" || l.word == "setImmediate" || l.word == "nextTick"
	t.pending[code] = callee.Is(model.Name) && t.async[l.word] || t.pending[callee] || isTimer && !t.fakeTimers || l.word == "waitFor"
	return code
}

func (t *translator) method(owner *model.Node, l link) *model.Node {
	first := l.argument(0)
	if l.word == "forEach" && first.Is(model.Closure) {
		return t.loop(owner, first)
	}
	if claim := matchers.JSLibrary.Claim(l.line, "."+l.word, append([]*model.Node{owner}, l.arguments...)...); claim != nil {
		return claim
	}
	if l.word == "callCount" && owner.Is(model.Member) && owner.Text == "mock" {
		return model.Length(l.line, model.Field(l.line, owner, "calls"))
	}
	if l.word == "isArray" && len(l.arguments) == 1 {
		return model.Apply(model.IsA, l.line, first, model.Ident(l.line, "Array"))
	}
	code := t.call(model.Field(l.line, owner, l.word), l)
	if owner.Dotted() == "Promise" {
		t.pending[code] = true
		if l.word == "allSettled" {
			return model.Ignore("is in Promise.allSettled, which never rejects", code)
		}
	}
	return code
}

// loop lowers a forEach, in which a return only ends one round.
func (t *translator) loop(table, callback *model.Node) *model.Node {
	var rounds func(code *model.Node)
	rounds = func(code *model.Node) {
		if code == nil || code.Is(model.Closure) {
			return
		}
		if code.Is(model.Return) {
			*code = *model.New(model.Block, code.Line, code.Kid(0), model.New(model.Jump, code.Line))
			return
		}
		for _, kid := range code.Kids {
			rounds(kid)
		}
	}
	body := callback.Kid(0)
	rounds(body)
	if t.pending[callback] {
		body = model.Ignore("is in an async callback that forEach does not wait for", body)
	}
	variables := model.New(model.List, callback.Line)
	for _, parameter := range t.parameters[callback] {
		for _, word := range words(parameter) {
			variables.Kids = append(variables.Kids, model.Ident(callback.Line, word))
		}
	}
	if parameters := t.parameters[callback]; len(variables.Kids) == 1 && variables.Kids[0].Text == parameters[0] {
		variables = variables.Kids[0]
	}
	return model.New(model.Loop, callback.Line, variables, table, body)
}
