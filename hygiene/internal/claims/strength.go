package claims

import (
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
)

// strength ranks how few values a claim lets through.
type strength int

const (
	vague   strength = iota + 1 // truthy, not null, of a type, anything but one value
	partial                     // a part, a pattern, a bound, one of several
	nearly                      // within a tolerance, or with wildcards
	exact
)

func (s strength) String() string {
	return [...]string{vague: "a check that almost any value passes", partial: "a partial check", nearly: "an approximate check", exact: "an exact check"}[s]
}

var strengths = map[model.Operator]strength{
	model.Equal: exact, model.Snapshot: exact, model.Raises: exact,
	model.Near: nearly, model.Coerces: nearly, model.SameElements: nearly,
	model.Contains: partial, model.Matches: partial, model.Satisfies: partial, model.Or: partial,
	model.Less: partial, model.LessOrEqual: partial, model.Greater: partial, model.GreaterOrEqual: partial,
	model.NotEqual: vague, model.IsA: vague,
}

func (c claim) strength() strength {
	switch {
	case c.operator == "" || c.negated:
		return vague
	case c.operator == model.Equal && c.expected.Has(model.Anything):
		return nearly
	case c.isBound() && c.subject.Word() == "len" && isEmpty(c.expected):
		return vague
	}
	return strengths[c.operator]
}

func (c claim) isBound() bool {
	return slices.Contains([]model.Operator{model.Less, model.LessOrEqual, model.Greater, model.GreaterOrEqual}, c.operator)
}

// isSearch reports whether the claim looks for a part, be it written out or a pattern.
func (c claim) isSearch() bool { return c.operator == model.Contains || c.operator == model.Matches }

// isAboutEmptiness reports whether the claim says that its subject, or the subject's length, is or is not empty.
func (c claim) isAboutEmptiness() bool {
	return (c.operator == model.Equal || c.operator == model.NotEqual) && !c.expected.Is(model.Constant) && isEmpty(c.expected)
}

// loosening says how now lets through what old did not, or returns "". Both are about the same thing.
func loosening(old, now *Check) string {
	if old.opaque || now.opaque {
		return ""
	}
	if aspect := overlooked(old, now); aspect != "" {
		return "it no longer checks " + aspect
	}
	if old.isSearch() && !old.negated || old.operator == model.Equal && old.expected.Is(model.String) && !subset(literals(old.expected), literals(now.code)) {
		restated := *now
		restated.claim = now.asSearch(old.subject)
		now = &restated
	}
	switch {
	case old.operator == model.Equal && now.operator == model.Matches && !now.negated && spellsOut(now.expected, old.expected):
		return ""
	case old.saysNotEmpty() && now.saysItExists() && wraps(old.subject, now.subject):
		return "it now accepts an empty value"
	case overlooksTheSame(old, now):
		return ""
	case old.negated == now.negated && (old.operator == now.operator || old.isSearch() && now.isSearch()):
		return loosenedDetail(old.claim, now.claim)
	case now.operator == model.Or && (offers(now.claim, old.claim) || offers(now.written, old.written)):
		return "it now accepts an alternative"
	case old.isYesOrNo() && now.subject.String() == old.subject.String() && (now.operator == model.IsA || now.operator == model.NotEqual):
		return "it now accepts both true and false"
	case old.operator == model.Equal && isEmpty(old.expected) && now.negated && now.operator == "":
		return "" // x == [] and not x
	case old.isSearch() && relates(now.subject, old.subject, old.expected):
		return ""
	case old.operator == model.Satisfies && len(literals(old.code.Kids[1:]...)) == 0, old.operator == model.Raises && isGeneral(old.expected):
		return ""
	case now.operator == model.Satisfies || now.operator == "" && now.subject.Is(model.Invocation):
		// A matcher or predicate of unknown meaning that is given the old value may well be exact.
		given := literals(now.code)
		if now.operator == model.Satisfies {
			given = literals(now.code.Kids[1:]...)
		}
		if values := literals(old.expected); subset(values, given) && (len(values) > 0 || holds(now.key, old.expected.String())) {
			return ""
		}
	case old.isBound() && now.isBound():
		return loosenedDetail(old.claim, now.claim)
	}
	if now.strength() < old.strength() {
		return old.strength().String() + " became " + now.strength().String()
	}
	return ""
}

// offers reports whether one claim is among the ways in which a choice can hold.
func offers(choice, one claim) bool {
	if one.operator != "" {
		return holds(choice.key, one.key)
	}
	// A bare value is named in any claim about it, so it has to be a whole way.
	return slices.ContainsFunc(choice.code.Split(model.Or), func(way *model.Node) bool { return simplify(way).Equal(one.code) })
}

func (c claim) saysNotEmpty() bool {
	return (c.operator == model.Greater || c.operator == model.NotEqual) && c.subject.Word() == "len" && isEmpty(c.expected)
}

// saysItExists reports whether the claim is only that its subject is not null, or has some type.
func (c claim) saysItExists() bool {
	return !c.negated && (c.operator == model.IsA || c.operator == model.NotEqual && c.expected.Equal(model.Nil(0)))
}

// isYesOrNo reports whether the check is on the truth of what must be a boolean.
func (c *Check) isYesOrNo() bool {
	return c.operator == "" && (c.boolean || slices.ContainsFunc([]string{"is", "has", "can"}, func(verb string) bool { return startsWithWord(c.subject.Word(), verb) }))
}

// loosenedDetail compares claims of one kind.
func loosenedDetail(old, now claim) string {
	switch {
	case old.negated:
	case old.operator == model.Near:
		if grew(old.code.Kid(2), now.code.Kid(2)) {
			return "its tolerance was widened"
		}
	case old.isBound():
		upper := strings.HasPrefix(string(old.operator), "<")
		if upper && grew(old.expected, now.expected) || !upper && grew(now.expected, old.expected) {
			return "its bound was relaxed"
		}
	case old.operator == model.Raises:
		if !isGeneral(old.expected) && isGeneral(now.expected) && (now.code.Kid(2) == nil || old.code.Kid(2) != nil) || gainedAlternative(old.expected, now.expected) {
			return "it accepts more kinds of error"
		}
		if old.code.Kid(2) != nil && now.code.Kid(2) == nil && (!isGeneral(old.expected) || isGeneral(now.expected)) || losesWords(old.code.Kid(2), now.code.Kid(2)) {
			return "it checks less of the error's message"
		}
	case old.isSearch():
		part := old.expected
		if old.operator == model.Matches && now.operator == model.Contains && part.Is(model.String) {
			part = model.Leaf(model.String, part.Line, strings.Trim(part.Text, "^$.*")) // as /^a/ and startsWith("a")
		}
		if isShortened(part, now.expected) || old.subject.Is(model.List) && gainedAlternative(old.subject, now.subject) {
			return "it checks a smaller part of the value"
		}
		if old.operator == model.Contains && now.operator == model.Matches && isLooserPattern(part, now.expected) {
			return "its pattern finds more than the old text"
		}
		if now.expected != nil && gainedWildcard(old.expected, now.expected) && len(now.expected.Kids) <= len(old.expected.Kids) {
			return "an expected value became a wildcard"
		}
	case old.operator == model.Or:
		if len(now.code.Split(model.Or)) > len(old.code.Split(model.Or)) {
			return "it now accepts an alternative"
		}
	case old.operator == model.Satisfies && len(now.code.Kids) < len(old.code.Kids) && subset(literals(now.code), literals(old.code)):
		return "it no longer checks some of the values"
	case gainedWildcard(old.code, now.code):
		return "an expected value became a wildcard"
	}
	return ""
}

// projection says how a claim about a part or summary of the old subject checks less. Others are the fresh checks on that subject.
func projection(old *Check, others []*Check) string {
	if old.opaque || old.negated || old.operator != model.Equal && old.operator != model.SameElements || isEmpty(old.expected) {
		return ""
	}
	var values []string
	whole, onlySummaries := old.viewed().String(), true
	for _, now := range others {
		if now.opaque || now.viewed().String() == whole || !holds(now.subject.String(), whole) {
			return ""
		}
		values = append(values, literals(now.code)...)
		onlySummaries = onlySummaries && isSummary(now.subject) && !isSummary(old.subject)
	}
	wanted := literals(old.expected)
	if onlySummaries || old.expected.Is(model.List) && len(others) < len(old.expected.Kids) && !others[0].expected.Is(model.List) && !subset(wanted, values) {
		return "it checks only the size, the type or a part of the value"
	}
	return ""
}

func isSummary(subject *model.Node) bool {
	return subject.Operator() == "typeof" || slices.Contains([]string{"len", "type", "bool", "Boolean", "class", "getClass"}, subject.Word())
}

func grew(from, to *model.Node) bool {
	was, wasKnown := from.Value()
	is, isKnown := to.Value()
	return wasKnown && isKnown && is > was
}

func isShortened(old, now *model.Node) bool {
	if old.Is(model.List) && now.Is(model.List) {
		return len(now.Kids) < len(old.Kids) && subset(literals(now), literals(old))
	}
	return old.Is(model.String) && now.Is(model.String) && len(now.Text) < len(old.Text) && strings.Contains(old.Text, strings.Trim(now.Text, ".*"))
}

// losesWords reports whether a message is shortened by more than its closing punctuation.
func losesWords(old, now *model.Node) bool {
	return isShortened(old, now) && (!old.Is(model.String) || strings.TrimRight(old.Text, ".!") != now.Text)
}

func gainedAlternative(old, now *model.Node) bool {
	if !now.Is(model.List) {
		return false
	}
	if !old.Is(model.List) {
		return len(now.Kids) > 1 && holds(now.String(), old.String())
	}
	return len(now.Kids) > len(old.Kids) && !slices.ContainsFunc(old.Kids, func(kid *model.Node) bool { return !holds(now.String(), kid.String()) })
}

// isGeneral reports whether an error type, which may be nil, is the root of a hierarchy.
func isGeneral(errorType *model.Node) bool {
	if errorType.Word() == "class" {
		errorType = errorType.Kid(0)
	}
	return errorType == nil || slices.Contains([]string{"Error", "Exception", "BaseException", "StandardError", "RuntimeException", "Throwable"}, errorType.Word())
}

// gainedWildcard reports whether now has more wildcards than old, or more that ask nothing at all of their value.
func gainedWildcard(old, now *model.Node) bool {
	count := func(code *model.Node) (all, bare int) {
		for node := range code.All() {
			if node.Is(model.Anything) {
				all++
				bare++
			} else if matchers.IsOpen(node) {
				bare--
			}
		}
		return all, bare
	}
	oldAll, oldBare := count(old)
	all, bare := count(now)
	return all > oldAll || bare > oldBare
}
