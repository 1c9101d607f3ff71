package java

import (
	"cmp"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// claimOf states what a link of AssertJ or Truth says about its subject.
func (r *reader) claimOf(subject *model.Node, c call) *model.Node {
	if rest, found := strings.CutPrefix(c.method, "isNot"); found {
		c.method = "is" + rest
		return r.claimOf(subject, c).Negated()
	}
	if rest, found := strings.CutPrefix(c.method, "hasSize"); found && matchers.AssertJ.Means("is"+rest) != matchers.Unknown {
		subject, c.method = model.Length(c.line, subject), "is"+rest
	}
	library := matchers.AssertJ
	if r.usesTruth && matchers.Truth.Means(c.method) != matchers.Unknown {
		library = matchers.Truth
	}
	if library.Means(c.method) == matchers.Near && len(c.arguments) == 2 &&
		strs.OneOf(c.last().Word(), "within", "offset", "byLessThan", "withPrecision") {
		c.arguments = []*model.Node{c.argument(0), c.last().Kid(1)}
	}
	return c.claim(library, subject)
}

// claim looks the call up as a matcher. One that is unknown keeps its name.
func (c call) claim(library matchers.Framework, subject *model.Node) *model.Node {
	return cmp.Or(
		library.ClaimAbout(subject, c.line, c.method, c.arguments...),
		model.Satisfy(c.line, subject, c.method, c.arguments...),
	)
}

// matched reads Hamcrest's assertThat([reason,] actual, matcher) and assertThat(reason, condition).
func (r *reader) matched(c call) *model.Node {
	subject, matcher := c.argument(len(c.arguments)-2), c.last()
	if subject.Is(model.String) && len(c.arguments) == 2 && !isMatcher(matcher) {
		return matcher
	}
	return hamcrest(c.line, shareable(subject), matcher)
}

func isMatcher(code *model.Node) bool {
	c := callOf(code)
	return c.method != "" && (c.owner == nil || strs.HasSuffix(c.owner.Word(), "Matchers"))
}

func hamcrest(line int, subject, matcher *model.Node) *model.Node {
	c := callOf(matcher)
	c.line = line
	inner := func(part *model.Node) *model.Node {
		nests := strs.OneOf(part.Word(), "is", "not", "allOf", "anyOf", "hasSize")
		if isMatcher(part) && (nests || matchers.Hamcrest.Means(part.Word()) != matchers.Unknown) {
			return hamcrest(line, subject, part)
		}
		return equal(line, subject, part)
	}
	switch c.method {
	case "":
		return model.Satisfy(line, subject, "matcher", matcher)
	case "is":
		return inner(c.last())
	case "not":
		return inner(c.last()).Negated()
	case "allOf":
		return model.Join(model.And, line, mapped(c.arguments, inner))
	case "anyOf":
		return model.Join(model.Or, line, mapped(c.arguments, inner))
	case "hasSize", "arrayWithSize", "iterableWithSize", "aMapWithSize":
		subject = model.Length(line, subject)
		return inner(c.last())
	}
	return c.claim(matchers.Hamcrest, subject)
}
