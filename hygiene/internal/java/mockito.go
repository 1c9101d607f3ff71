package java

import (
	"cmp"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

func (r *reader) isMockito(owner *model.Node) bool {
	if found := r.lookUp(owner.Dotted()); found != nil {
		return found.typeName == "InOrder" || found.value.Word() == "inOrder"
	}
	return owner == nil || strs.HasSuffix(owner.Word(), "Mockito")
}

// verification reads verify(mock, mode).method(arguments) as a claim about the
// number of calls and one about their arguments.
func verification(f *chain, c call) []*model.Node {
	line, mode := f.line, callOf(f.operand)
	method, arguments := model.Field(line, f.subject, c.method), model.New(model.List, line, mapped(c.arguments, argumentMatcher)...)
	count := func(of ...*model.Node) *model.Node {
		calls := model.Invoke(line, model.Ident(line, "$calls"), of...)
		return cmp.Or(
			matchers.MockitoMode.ClaimAbout(calls, line, mode.method, mode.arguments...),
			equal(line, calls, model.Float(line, 1)),
		)
	}
	times := count(method)
	if value, known := times.Kid(1).Value(); times.Operator() == model.Equal && known && value == 0 {
		// Here a wildcard makes the claim stronger, so the arguments belong to its subject.
		return []*model.Node{model.New(model.Assert, line, count(method, arguments))}
	}
	claims := []*model.Node{model.New(model.Assert, line, times)}
	if len(c.arguments) > 0 {
		claims = append(claims, model.Claim(model.Equal, line, model.Invoke(line, model.Ident(line, "$arguments"), shareable(method)), arguments))
	}
	return claims
}

func argumentMatcher(argument *model.Node) *model.Node {
	switch c := callOf(argument); {
	case !isMatcher(argument) && !strs.HasSuffix(c.owner.Word(), "Mockito"):
		return argument
	case strs.OneOf(c.method, "eq", "same"):
		return c.last()
	case c.method == "isNull":
		return model.Nil(c.line)
	case matchers.MockitoArgument.Means(c.method) == matchers.Wildcard,
		c.method == "argThat" && supplied(c.last()).Is(model.Constant):
		return model.New(model.Anything, c.line)
	}
	return argument
}
