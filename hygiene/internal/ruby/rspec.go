package ruby

import (
	"cmp"
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// expectation lowers expect(value).to and value.should, and returns nil for any other call.
func (r *reader) expectation(node *syntax.Node) *model.Node {
	name, target, matcher := methodOf(node), node.Child("receiver"), node.Child("arguments").Part(0)
	m := matching{reader: r, line: node.Line, negated: strings.Contains(name, "not")}
	switch expects := strs.OneOf(name, "to", "not_to", "to_not"); {
	case matcher == nil:
		return nil
	case strs.OneOf(name, "should", "should_not"):
		m.value = r.subjectOf(node)
	case strs.OneOf(name, "should_receive", "should_not_receive"):
		m.value = r.subjectOf(node)
		return m.asserts(invoke(node.Line, nil, "receive", r.Lower(matcher)))
	case expects && strs.OneOf(methodOf(target), "is_expected", "are_expected"):
		m.value = r.subject(node.Line)
	case expects && strs.OneOf(methodOf(target), "expect", "expect_any_instance_of"):
		m.value = cmp.Or(r.Lower(target.Child("arguments").Part(0)), r.closure(target.Child("block")))
	default:
		return nil
	}
	lowered := r.Lower(matcher)
	if block := r.closure(node.Child("block")); block != nil {
		if lowered.Is(model.Name) {
			lowered = model.Invoke(node.Line, lowered)
		}
		if lowered.Is(model.Invocation) {
			lowered.Kids = append(lowered.Kids, block)
		}
	}
	return m.asserts(lowered)
}

func (r *reader) subjectOf(should *syntax.Node) *model.Node {
	if receiver := should.Child("receiver"); receiver != nil {
		return r.Lower(receiver)
	}
	return r.subject(should.Line)
}

// matching applies matchers to one value.
type matching struct {
	*reader
	line    int
	value   *model.Node
	negated bool
	// blocks check further, as that of raise_error does.
	blocks []*model.Node
}

func (m *matching) asserts(matcher *model.Node) *model.Node {
	code := model.New(model.Block, m.line)
	m.value = cmp.Or(m.value, model.Nil(m.line))
	claims := m.claims(matcher)
	if m.negated && len(claims) > 1 && matcher.Word() != "include" {
		claims = []*model.Node{all(claims)}
	}
	size := 0
	for range m.value.All() {
		size++
	}
	if !m.spend(size * len(claims)) {
		return code
	}
	for _, claim := range claims {
		if m.negated {
			claim = claim.Negated()
		}
		code.Kids = append(code.Kids, model.New(model.Assert, m.line, claim))
	}
	if code.Kids = append(code.Kids, m.blocks...); len(code.Kids) == 1 {
		return code.Kid(0)
	}
	return code
}

func all(claims []*model.Node) *model.Node {
	var every *model.Node
	for _, claim := range claims {
		every = model.Both(every, claim)
	}
	return every
}

// claims returns what a matcher demands, all of which must hold.
func (m *matching) claims(matcher *model.Node) []*model.Node {
	operator, name := string(matcher.Operator()), matcher.Word()
	left, right := matcher.Kid(0), matcher.Kid(1)
	var args []*model.Node
	var previous *model.Node
	if matcher.Is(model.Invocation) {
		args, previous = matcher.Kids[1:], matcher.Kid(0).Kid(0)
	}
	if previous != nil && strs.OneOf(name, "and", "or") {
		operator, left = name, previous
	}
	switch {
	case strs.OneOf(operator, "and", "&"):
		return append(m.claims(left), m.claims(right)...)
	case strs.OneOf(operator, "or", "|"):
		return []*model.Node{model.Either(all(m.claims(left)), all(m.claims(right)))}
	case operator != "" && strs.OneOf(left.Word(), "be", "a_value"):
		return []*model.Node{model.Apply(matcher.Operator(), m.line, m.value, right)}
	case name == "":
		return []*model.Node{model.Satisfy(m.line, m.value, "matcher", matcher)}
	}
	c := call{line: m.line, name: name}
	for _, arg := range args {
		if arg.Is(model.Closure) && arg.Has(model.Assert) {
			m.blocks = append(m.blocks, arg)
		} else {
			c.args = append(c.args, wildcards(arg))
		}
	}
	if previous != nil {
		return m.link(previous, c)
	}
	claim := m.single(c)
	if matchers.RSpec.Means(name) == matchers.ContainsEach {
		return claim.Split(model.And)
	}
	if attributes := c.arg(0); name == "have_attributes" && isHash(attributes) {
		return m.attributes(attributes)
	}
	return []*model.Node{claim}
}

// link adds what one link of a fluent matcher demands.
func (m *matching) link(previous *model.Node, c call) []*model.Node {
	if within := previous.Kid(1); previous.Word() == "be_within" {
		if c.name == "percent_of" {
			within = model.Apply("/", m.line, model.Apply("*", m.line, within, c.arg(0)), model.Leaf(model.Number, m.line, "100"))
		}
		return []*model.Node{m.single(call{line: m.line, name: "be_within", args: []*model.Node{c.arg(0), within}})}
	}
	claims := m.claims(previous)
	switch {
	case strs.HasPrefix(c.name, "and_") || strs.OneOf(c.name, "times", "time", "inclusive"):
		return claims
	case c.name == "with_message" && claims[0].Operator() == model.Raises:
		return []*model.Node{m.raises(m.line, claims[0].Kid(0), claims[0].Kid(1), c.arg(0))}
	}
	// The links that count or compare are about an aspect of the first claim.
	aspect, _, _ := strings.Cut(c.name, "_")
	if !strs.OneOf(aspect, "by", "from", "to", "with") {
		aspect = "times"
	}
	claim := matchers.RSpecLink.ClaimAbout(invoke(m.line, nil, aspect, claims[0].Kids...), m.line, c.name, c.args...)
	return append(claims, cmp.Or(claim, model.Satisfy(m.line, m.value, c.name, c.args...)))
}

func (m *matching) attributes(hash *model.Node) []*model.Node {
	var claims []*model.Node
	for _, entry := range hash.Kids {
		claims = append(claims, matchers.Compare(model.Equal, m.line, send(m.line, m.value, word(entry.Kid(0))), entry.Kid(1)))
	}
	return claims
}

// entries takes each hash among some arguments apart, into hashes of one entry.
func entries(args []*model.Node) []*model.Node {
	var parts []*model.Node
	for _, arg := range args {
		if !isHash(arg) {
			parts = append(parts, arg)
			continue
		}
		for _, entry := range arg.Kids {
			parts = append(parts, model.New(model.List, arg.Line, entry))
		}
	}
	return parts
}

func isHash(code *model.Node) bool {
	return code.Is(model.List) && len(code.Kids) > 0 && !slices.ContainsFunc(code.Kids, func(entry *model.Node) bool {
		return !entry.Is(model.List) || len(entry.Kids) != 2 || !entry.Kid(0).Is(model.String)
	})
}

func (m *matching) single(c call) *model.Node {
	line, value, first := m.line, m.value, c.arg(0)
	switch meaning := matchers.RSpec.Means(c.name); {
	case meaning == matchers.Matches && (first.Is(model.List) || first.Has(model.Anything)):
		c.name = "eq"
	case meaning == matchers.Matches:
		return matches(line, value, first)
	case meaning == matchers.ContainsEach:
		c.args = entries(c.args)
	case meaning == matchers.RaisesTypeAndMessage && (first.Is(model.String) || first.Word() == "regexp"):
		return m.raises(line, value, nil, first)
	case meaning == matchers.RaisesTypeAndMessage:
		return m.raises(line, value, first, c.arg(1))
	case c.name == "have_received":
		c.name = "receive"
	case c.name == "respond_to" || c.name == "exist":
		c.name = "be_" + c.name
	case c.name == "satisfy" && valueOf(first).Is(model.Constant):
		return valueOf(first)
	}
	if claim := matchers.RSpec.ClaimAbout(value, line, c.name, c.args...); claim != nil {
		return claim
	}
	if predicate, found := strings.CutPrefix(c.name, "be_"); found {
		return send(line, value, predicate+"?", c.args...)
	}
	return model.Satisfy(line, value, c.name, c.args...)
}

// wildcards lowers the matchers that stand in an expected value.
func wildcards(expected *model.Node) *model.Node {
	var args []*model.Node
	switch {
	case expected.Is(model.List):
		for i, element := range expected.Kids {
			expected.Kids[i] = wildcards(element)
		}
		return expected
	case expected.Is(model.Invocation) && expected.Kid(0).Is(model.Name):
		args = expected.Kids[1:]
	case !expected.Is(model.Name):
		return expected
	}
	return cmp.Or(matchers.RSpecArgument.Argument(expected.Line, expected.Word(), args...), expected)
}
