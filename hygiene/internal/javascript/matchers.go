package javascript

import (
	"cmp"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
)

// claim states what a link says about a value, once its subject and arguments are sorted out.
func (t *translator) claim(value *model.Node, l link) *model.Node {
	word, arguments := l.word, l.arguments
	switch meaning := matchers.Expect.Means(word); {
	case meaning == matchers.RaisesTypeAndMessage:
		return raises(value, l)
	case meaning == matchers.Text && t.patterns[l.argument(0)]:
		word = "toMatch"
	case meaning == matchers.Matches && l.argument(0).Is(model.String) && !t.patterns[l.argument(0)]:
		word = "toContain"
	case meaning == matchers.InlineSnapshot && l.last().Is(model.String):
		arguments = []*model.Node{l.last()}
	case meaning == matchers.InlineSnapshot:
		arguments = nil
	case meaning == matchers.Equal && strings.Contains(strings.ToLower(word), "property") && len(arguments) > 0:
		value, arguments = lookUp(value, l), arguments[1:]
	}
	return cmp.Or(
		matchers.Expect.ClaimAbout(value, l.line, word, arguments...),
		model.Satisfy(l.line, value, l.word, l.arguments...),
	)
}

// lookUp returns the property of a value that a link's first argument names.
func lookUp(value *model.Node, l link) *model.Node {
	key := l.argument(0)
	if !key.Is(model.String) {
		return model.Apply("[]", l.line, value, key)
	}
	const deepest = 16
	for _, word := range strings.SplitN(key.Text, ".", deepest) {
		value = member(l.line, value, word)
	}
	return value
}

// raises tells an expected error's type from its message.
func raises(code *model.Node, l link) *model.Node {
	if !code.Is(model.Closure) {
		code = model.New(model.Closure, l.line, model.New(model.Block, l.line, code))
	}
	kind, message := l.argument(0), l.argument(1)
	switch {
	case kind.Is(model.List):
		object := kind
		if kind, message = field(object, "instanceOf"), field(object, "message"); field(object, "name") != nil {
			kind = model.Ident(l.line, field(object, "name").Text)
		}
		if message == nil && kind == nil {
			message = object
		}
	case kind.Is(model.Invocation) && strings.HasSuffix(kind.Word(), "Error"):
		kind, message = kind.Kid(0), kind.Kid(1)
	case kind != nil && kind.Dotted() == "":
		kind, message = nil, kind
	}
	return matchers.Raise(l.line, code, kind, message)
}
