package javascript

import (
	"slices"
	"strings"
	"unicode"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/syntax"
)

// verdict reads the calls that end a test: failures and skips.
func (t *translator) verdict(c chain) *model.Node {
	if c.root() == "assert" && len(c.links) == 3 && c.find("strict") == 1 {
		c.links = []link{c.links[0], c.links[2]} // strict mode fails as the other does
	}
	if c.root() == "" || len(c.links) > 2 || !c.links[len(c.links)-1].called {
		return nil
	}
	root, call := c.root(), c.links[len(c.links)-1]
	first := call.argument(0)
	if len(c.links) == 1 {
		switch {
		case t.functions[root]:
		case root == "fail" || t.isHandle(root) && first != nil && !first.Is(model.Constant):
			return model.New(model.Fail, call.line)
		case root == "pending" || root == "skip" && slices.ContainsFunc(t.handles, func(handle string) bool { return slices.Contains(words(handle), root) }):
			return skipIf(call)
		}
		return nil
	}
	isContext := root == "this" || root == "testInfo" || t.isHandle(root)
	isAnnotation := runners[root].role == declaresTest && (first == nil || !isTitle(first) && (len(call.arguments) == 1 || isTitle(call.last())))
	switch {
	case c.links[0].called:
	case isContext && (call.word == "skip" || call.word == "todo" || call.word == "fixme"),
		isAnnotation && (call.word == "skip" || call.word == "fixme" || call.word == "fail"):
		return skipIf(call)
	case (call.word == "fail" || call.word == "unreachable") && (isContext || root == "assert" || root == "expect" || root == "should"):
		return model.New(model.Fail, call.line)
	}
	return nil
}

func skipIf(call link) *model.Node {
	skip := model.New(model.SkipTest, call.line)
	if condition := call.argument(0); condition != nil && !isTitle(condition) {
		return model.New(model.If, call.line, condition, skip, nil)
	}
	return skip
}

func isTitle(code *model.Node) bool { return code.Is(model.String) || code.Operator() == "+" }

// words lists the names in a parameter, which may be a pattern.
func words(parameter string) []string {
	return strings.FieldsFunc(parameter, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' })
}

func (t *translator) await(node *syntax.Node) *model.Node {
	code := t.lower(node.Part(0))
	delete(t.pending, code)
	return code
}

func (t *translator) statement(node *syntax.Node) *model.Node {
	code := t.unawaited(t.lower(node.Part(0)))
	// As a statement, a && b is a choice.
	switch code.Operator() {
	case model.And:
		return model.New(model.If, node.Line, code.Kid(0), code.Kid(1), nil)
	case model.Or:
		return model.New(model.If, node.Line, code.Kid(0).Negated(), code.Kid(1), nil)
	}
	return code
}

// unawaited marks code that the test does not wait for, unless that code says itself when it is done.
func (t *translator) unawaited(code *model.Node) *model.Node {
	if !t.pending[code] || code.Is(model.Closure) {
		return code
	}
	for node := range code.All() {
		if t.isCallback(node) {
			return code
		}
	}
	return model.Ignore("is in a promise or timer that nothing waits for", code)
}

func (t *translator) isCallback(code *model.Node) bool {
	return code.Is(model.Name) && (t.isHandle(code.Text) && code.Text != "t" ||
		slices.Contains([]string{"done", "cb", "callback", "next", "fn", "resolve", "reject"}, code.Text))
}

// settle lowers then, catch and finally.
func (t *translator) settle(promise *model.Node, l link) *model.Node {
	code := t.method(promise, l)
	if rescue := l.argument(0); l.word == "catch" {
		body := rescue
		if rescue.Is(model.Closure) {
			body = rescue.Kid(0)
		} else if t.isCallback(rescue) || rescue.Word() == "fail" {
			body = model.New(model.Block, l.line, model.New(model.Fail, l.line), rescue)
		}
		code = model.New(model.Try, l.line, promise, model.Catch(l.line, true, body))
	}
	t.pending[code] = true
	return code
}
