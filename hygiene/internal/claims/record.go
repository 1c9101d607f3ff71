package claims

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"flow/hygiene/internal/model"
)

// assert records a claim: one check for each of its conjuncts.
func (f frame) assert(code *model.Node, line, failsAt int) {
	if !isBarePass(code) {
		f.verdicts++
	}
	for _, part := range simplify(f.withArguments(code)).Split(model.And) {
		if part != nil && len(f.checks) < maxChecks {
			check := f.check(withoutFalseWays(part), line, failsAt)
			check.boolean = code.Operator() == model.Equal && code.Kid(1).Is(model.Constant) && code.Kid(1).Text != model.Null
			f.checks = append(f.checks, check)
		}
	}
}

// withoutFalseWays returns the one way in which a claim can hold, if its others are false as they are written.
// So it is where a helper lets its caller opt out of a check, and this caller does not.
func withoutFalseWays(claim *model.Node) *model.Node {
	ways := slices.DeleteFunc(claim.Split(model.Or), func(way *model.Node) bool {
		holds, known := way.Truth()
		mayConvert := len(way.Kids) == 2 && way.Kid(0).Is(model.Constant) != way.Kid(1).Is(model.Constant) || way.Has(model.String) && way.Has(model.Number)
		return known && !holds && !mayConvert // 0 == False holds in some languages
	})
	if len(ways) == 1 {
		return ways[0]
	}
	return claim
}

func (f frame) check(written *model.Node, line, failsAt int) *Check {
	c := &Check{
		Position: f.at(line), FailsAt: failsAt, Site: f.site, Owner: f.owner, Dead: f.dead,
		written: newClaim(written), claim: newClaim(f.resolve(written)),
		loops: f.loops, via: f.via, aside: f.aside, refuses: f.refuses, called: f.closure, supports: f.supports, echo: f.echo,
	}
	c.exits = f.exitsBefore(c.written)
	c.sorted = len(f.sorted) > 0 && f.sorted[c.written.subject.String()]
	if len(f.sorted) > 0 {
		c.inOrder = slices.Collect(maps.Keys(f.sorted))
	}
	if f.via == nil {
		c.Site = c.Position
	} else {
		c.Helper = f.source
	}
	for _, around := range f.branches {
		if _, known := f.truth(around.condition); !known && !around.paired && !around.answered {
			c.guards = append(c.guards, around.condition)
		}
		c.optional = c.optional || around.paired
	}
	return c
}

// fail records the claim that a failing statement stands for: that it is not reached.
func (f frame) fail(code *model.Node) {
	own := f.branches[f.ownFrom:]
	switch exits := *f.exits; {
	case len(own) > 0:
		last := own[len(own)-1]
		endsDispatch := f.via != nil && len(own) > 1 && last.handled
		f.branches, f.refuses = f.branches[:len(f.branches)-1], f.closure && last.answered || endsDispatch
		f.aside = f.aside || f.closure && isErrorName(last.condition.Word()) || last.condition.Word() == caught
		f.assert(last.condition.Negated(), last.condition.Line, code.Line)
	case len(exits) > 0 && exits[len(exits)-1].When != nil: // if ok { return }; fail
		earlier := exits[:len(exits)-1]
		f.exits, f.refuses = &earlier, f.closure && exits[len(exits)-1].ownChoice
		f.assert(exits[len(exits)-1].When, code.Line, code.Line)
	case f.tried != nil:
		f.assert(model.Apply(model.Raises, code.Line, f.tried.Kid(0), nil, nil), code.Line, code.Line)
	default: // most often a stand-in that throws on purpose
		f.verdicts++
	}
}

func (f frame) invoke(call *model.Node, isStatement bool) {
	f.callee = call.Word()
	for _, kid := range call.Kids {
		f.read(kid)
	}
	if isStatement {
		f.noteSorting(call)
	}
	helper, before := call.Helper, len(f.checks)
	promised := promisesCheck(call) || f.checkers[call.Kid(0).Dotted()]
	switch {
	case helper != nil && helper.Kind == model.Subtest:
		f.visited[helper] = true
		f.owner, f.aside, f.followed, f.supports = helper, false, false, false
		f.function().statement(helper.Code)
	case helper != nil && len(f.stack) <= maxHelperDepth && !slices.Contains(f.stack, helper):
		f.enter(call, isStatement).statement(helper.Code)
	case helper == nil && isStatement && (promised || call.Text == model.MayAssert):
		f.aside = f.aside || !promised
		f.assert(call, call.Line, 0)
		for _, check := range f.checks[before:] {
			check.opaque = true
		}
	}
}

// enter returns the frame for a helper's code.
func (f frame) enter(call *model.Node, isStatement bool) frame {
	inner := f.as(call.Word())
	inner.source, inner.stack, inner.closure = call.Helper, append(slices.Clip(f.stack), call.Helper), false
	inner.aside = f.aside || !isStatement && !promisesCheck(call)
	inner.variables = f.forCall(call)
	if f.via == nil {
		inner.via, inner.site = call, f.at(call.Line)
	}
	return inner
}

// promisesCheck goes by a call's name: assertValid and check_output do, checkout does not.
func promisesCheck(call *model.Node) bool {
	if owner := call.Kid(0).Kid(0).Word(); owner == "assert" || owner == "require" {
		return true
	}
	return startsWithAny(call.Word(), promises)
}

// promises are the first words of the names of functions that assert.
const promises = "assert check expect verify refute"

// startsWithAny reports whether a name, less any leading underscores, starts with one of some words that are apart by spaces.
func startsWithAny(name, words string) bool {
	name = strings.TrimLeft(name, "_")
	for word := range strings.FieldsSeq(words) {
		if startsWithWord(name, word) {
			return true
		}
	}
	return false
}

func startsWithWord(name, word string) bool {
	if len(name) < len(word) || !strings.EqualFold(name[:len(word)], word) {
		return false
	}
	return len(name) == len(word) || !unicode.IsLower(rune(name[len(word)]))
}

func isErrorName(name string) bool {
	name = strings.ToLower(strings.TrimRight(name, "0123456789"))
	return name == "e" || strings.HasSuffix(name, "err") || strings.HasSuffix(name, "error")
}
