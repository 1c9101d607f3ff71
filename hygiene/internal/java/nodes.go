package java

import (
	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
)

func closure(line int, statements ...*model.Node) *model.Node {
	return model.New(model.Closure, line, model.New(model.Block, line, statements...))
}

// thrown stands for a caught exception, whichever way the test got hold of it.
func thrown(line int) *model.Node { return model.Ident(line, "$thrown") }

func messageOf(line int, failure *model.Node) *model.Node {
	return model.Invoke(line, model.Field(line, failure, "getMessage"))
}

func skipUnless(line int, condition *model.Node) *model.Node {
	return model.New(model.If, line, matchers.Condition(condition).Negated(), model.New(model.SkipTest, line), nil)
}

func equal(line int, actual, expected *model.Node) *model.Node {
	return matchers.Compare(model.Equal, line, actual, expected)
}

func mapped(codes []*model.Node, change func(*model.Node) *model.Node) []*model.Node {
	changed := make([]*model.Node, len(codes))
	for i, code := range codes {
		changed[i] = change(code)
	}
	return changed
}

// maxShared is the size, in nodes, of the largest code that is repeated.
const maxShared = matchers.MaxShared

func shareable(code *model.Node) *model.Node { return matchers.Shareable(code) }

// movedTo copies code to the line that uses it.
func movedTo(line int, code *model.Node) *model.Node {
	if code == nil {
		return nil
	}
	kids := mapped(code.Kids, func(kid *model.Node) *model.Node { return movedTo(line, kid) })
	return &model.Node{Form: code.Form, Text: code.Text, Line: line, Kids: kids, IsSet: code.IsSet}
}

// elements reads arguments that may be given one by one or as one collection.
func elements(arguments []*model.Node) []*model.Node {
	if len(arguments) == 1 && arguments[0].Is(model.List) {
		return arguments[0].Kids
	}
	return arguments
}
