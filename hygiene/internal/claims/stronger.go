package claims

import (
	"regexp"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// pairImplied pairs an old check with an edited one that says all that it said, whatever else is now said of its subject.
func (c *comparison) pairImplied() {
	c.pairWhere(func(old, now *Check) bool { return now.implies(old.claim) })
}

// pairWrapped pairs an old check with one that expects the same of the same value, though it gets that in another way.
func (c *comparison) pairWrapped() {
	c.pairWhere(func(old, now *Check) bool {
		expectsTheSame := old.operator == now.operator && old.negated == now.negated && old.expected != nil && old.expected.Equal(now.expected)
		return expectsTheSame && !now.taken && !old.subject.IsLiteral() && old.subject.Word() == now.subject.Word() &&
			subset(old.subject.Words(), now.subject.Words())
	})
}

// pairRerouted pairs an old check with one that expects the same written values of a field or call of the same name.
// It keeps a new guard on the way there from being taken for the check.
func (c *comparison) pairRerouted() {
	c.pairWhere(func(old, now *Check) bool {
		expectsTheSame := old.operator == now.operator && old.negated == now.negated && len(literals(old.expected)) > 0 && old.expected.Equal(now.expected)
		return expectsTheSame && !now.taken && old.subject.Word() != "" && old.subject.Word() == now.subject.Word()
	})
}

// pairWhere pairs each old check with the first edited one that fits it, and runs as surely.
func (c *comparison) pairWhere(fits func(old, now *Check) bool) {
	c.old = slices.DeleteFunc(c.old, func(old *Check) bool {
		near := c.near(old)
		at := slices.IndexFunc(near, func(now *Check) bool {
			return fits(old, now) && now.hurdles() <= old.hurdles() && now.canFail()
		})
		if at < 0 {
			return false
		}
		c.judge(old, near[at], nil)
		near[at].taken = true
		return true
	})
	c.dropTaken()
}

// implies reports whether other holds wherever the claim does, as far as the values that they write out tell.
func (c claim) implies(other claim) bool {
	if other.operator == model.Or && !other.negated && c.operator != model.Or {
		return slices.ContainsFunc(other.code.Split(model.Or), func(way *model.Node) bool {
			one := newClaim(way)
			return one.key == c.key || c.implies(one)
		})
	}
	if c.negated || !c.expected.IsLiteral() || !c.subject.Equal(other.subject) {
		return false
	}
	if other.operator == model.Contains && !other.negated && (c.operator == model.Equal || c.operator == model.Contains) {
		return c.expected.Is(model.String) && other.expected.Is(model.String) && strings.Contains(c.expected.Text, other.expected.Text)
	}
	if c.operator != model.Equal || !other.isBound() {
		return false
	}
	holds, known := model.Apply(other.operator, 0, c.expected, other.expected).Truth()
	return holds && known
}

// asSearch restates a claim that a search of subject finds something, such as re.MatchString(subject) or
// subject.indexOf("a") != -1, as a match. The pattern is nil if it is out of view. Any other claim stays as it is.
func (c claim) asSearch(subject *model.Node) claim {
	call := c.subject
	if c.strength() != vague || c.negated || c.operator == model.IsA || !call.Is(model.Invocation) || !wraps(call, subject) ||
		!startsWithAny(call.Word(), "match matches fullmatch search find index contains includes has test") {
		return c
	}
	given := literals(subject)
	var pattern *model.Node
	for node := range call.All() {
		if node.Is(model.String) && !slices.Contains(given, node.Text) {
			pattern = node
		}
	}
	return newClaim(model.Apply(model.Matches, call.Line, subject, pattern))
}

// relates reports whether code hands both a value and a part to one function, which may well look for the part.
func relates(code, value, part *model.Node) bool {
	for call := range code.All() {
		if call.Is(model.Invocation) && slices.ContainsFunc(call.Kids, value.Equal) && slices.ContainsFunc(call.Kids, part.Equal) {
			return true
		}
	}
	return false
}

// isLooserPattern reports whether a pattern finds a text without spelling all of it out.
func isLooserPattern(text, pattern *model.Node) bool {
	if !text.Is(model.String) || !pattern.Is(model.String) {
		return false
	}
	compiled, err := regexp.Compile(pattern.Text)
	if err != nil || !compiled.MatchString(text.Text) {
		return false
	}
	literal, _ := compiled.LiteralPrefix()
	return !strings.Contains(literal, text.Text) && !strings.Contains(unescaped(pattern.Text), unescaped(text.Text))
}

// spellsOut reports whether a pattern matches one text and no other.
func spellsOut(pattern, text *model.Node) bool {
	return pattern.Is(model.String) && text.Is(model.String) && pattern.Text == "^"+regexp.QuoteMeta(text.Text)+"$"
}

func unescaped(pattern string) string { return strings.ReplaceAll(pattern, `\`, "") }
