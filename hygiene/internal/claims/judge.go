package claims

import (
	"cmp"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// judge reports what is worse about now than about old. Others, if known, are all the fresh checks on the same subject.
func (c *comparison) judge(old, now *Check, others []*Check) {
	if !old.canFail() {
		return
	}
	verdict := Verdict{Old: old, New: now}
	same := old.key == now.key && old.sorted == now.sorted
	if exit := c.newExit(old, now); exit != nil {
		verdict.Fate, verdict.Exit = Bypassed, *exit
	} else if now.Dead != "" {
		verdict.Fate, verdict.Detail = Removed, now.Dead
	} else if !same && (now.isVacuous() || now.becameCircular(old)) {
		verdict.Fate = Trivial
	} else if old.refuses && now.refuses { // it has one more answer, or one fewer
		return
	} else if c.hasNewGuard(old, now) && !c.isSwitchedByRow(old, now) {
		verdict.Fate, verdict.Detail = Removed, nowConditional
	} else if same {
		return
	} else if verdict.Detail = c.lossInFolding(old, now); verdict.Detail != "" {
		verdict.Fate = Removed
	} else if verdict.Detail = c.weakening(old, now, others); verdict.Detail != "" {
		verdict.Fate = Weakened
	} else if expectsOther(old, now) && !isSplit(old, others) {
		verdict.Fate = Changed
	} else {
		return
	}
	c.report(verdict)
}

func (c *comparison) weakening(old, now *Check, others []*Check) string {
	if leavesOut(old, now) {
		return "the comparison that replaces it lets this field be anything"
	}
	sameExpectation := old.expected != nil && old.expected.String() == now.expected.String() && len(literals(old.expected)) > 0
	isAboutTheSame := sameExpectation || related(old, now) || onlyCountsOwner(old, now)
	if !isAboutTheSame || now.implies(old.claim) || len(now.loops) > len(old.loops) && now.strength() >= old.strength() && c.isAbsorbed(old) {
		return ""
	}
	if old.operator == model.Raises && old.expected.String() == now.expected.String() && c.checksMessage(old, now) {
		return ""
	}
	findsTheSame := now.operator == model.Contains && old.expected.Equal(now.expected) && wraps(old.subject, now.subject)
	if findsTheSame && c.hasOneElement(old, now.subject) {
		return "" // a mock's only call is its last
	}
	if len(others) == 0 {
		return loosening(old, now)
	}
	return cmp.Or(loosening(old, now), projection(old, others))
}

// onlyCountsOwner reports whether old was about one member of a list, such as a
// mock's last call, and now says no more than that the list is not empty.
func onlyCountsOwner(old, now *Check) bool {
	return old.subject.Is(model.Member) && now.saysNotEmpty() && now.subject.Kid(1).Equal(old.subject.Kid(0))
}

// hasOneElement reports whether a new check near old says that a list's length is 1.
func (c *comparison) hasOneElement(old *Check, list *model.Node) bool {
	claim := model.Apply(model.Equal, 0, model.Length(0, list), model.Float(0, 1))
	return slices.ContainsFunc(c.near(old), func(check *Check) bool { return check.canFail() && check.code.Equal(claim) })
}

// checksMessage reports whether another new check than one has taken over the message of the error that old expected.
func (c *comparison) checksMessage(old, one *Check) bool {
	message := old.code.Kid(2)
	return message.Is(model.String) && slices.ContainsFunc(c.near(old), func(other *Check) bool {
		return other != one && other.canFail() && slices.ContainsFunc(literals(other.code), func(value string) bool { return strings.Contains(value, message.Text) })
	})
}

// isSplit reports whether several checks now share the values that old expected.
func isSplit(old *Check, others []*Check) bool {
	var values []string
	for _, other := range others {
		values = append(values, literals(other.code)...)
	}
	return len(others) > 1 && subset(literals(old.expected), values)
}

// expectsOther leaves out a check that only became stricter, or moved its values into a table.
func expectsOther(old, now *Check) bool {
	switch {
	case old.isErrorGuard() && now.isErrorGuard(), now.strength() > old.strength(), len(now.loops) > len(old.loops):
		return false
	case old.isAboutEmptiness() && now.isAboutEmptiness() && old.subject.Word() != now.subject.Word():
		return old.operator != now.operator // x == "" and len(x) == 0
	case old.opaque || now.opaque || old.operator != now.operator:
		return old.negated != now.negated && old.operator == now.operator || !subset(literals(old.code), literals(now.code)) || old.key == now.code.Negated().String()
	case old.operator == model.Satisfies && old.subject.Is(model.List): // read by line, so not taken apart
		return !subset(literals(old.code), literals(now.code)) && !subset(literals(now.code), literals(old.code))
	case old.operator == model.Near:
		return old.expected.String() != now.expected.String()
	case old.operator == "":
		return old.negated != now.negated
	case old.operator == model.Raises:
		return old.expected != nil && old.expected.String() != now.expected.String() || !subset(literals(old.code.Kid(2)), literals(now.code.Kid(2)))
	}
	return old.negated != now.negated || slices.ContainsFunc([]int{1, 2}, func(i int) bool {
		was, is := unnegated(old.code).Kid(i), unnegated(now.code).Kid(i)
		return was.String() != is.String() && (was.IsLiteral() || is.IsLiteral() || !slices.Equal(literals(was), literals(is)) || was.Is(model.Member) && was.Text != is.Word())
	})
}

func unnegated(code *model.Node) *model.Node {
	if code.Operator() == model.Negate {
		return code.Kid(0)
	}
	return code
}

// newExit returns a way out before now that there was none like before old.
func (c *comparison) newExit(old, now *Check) *Exit {
	if exit := now.certainExit(); exit != nil {
		return exit
	}
	if old.isErrorGuard() && old.key != now.key || ways(now.exits)+len(now.guards) <= ways(old.exits)+len(old.guards) {
		return nil
	}
	for i, exit := range now.exits {
		if c.isNewCondition(exit.When, model.Or, old) || !slices.ContainsFunc(old.exits, func(had Exit) bool { return had.When.String() == exit.When.String() }) && len(now.loops) <= len(old.loops) && now.via == nil {
			return &now.exits[i]
		}
	}
	return nil
}

func ways(exits []Exit) (count int) {
	for _, exit := range exits {
		count += len(exit.When.Split(model.Or))
	}
	return count
}

func (c *comparison) hasNewGuard(old, now *Check) bool {
	terms := func(check *Check) (count int) {
		for _, guard := range check.guards {
			count += len(guard.Split(model.And))
		}
		return count + ways(check.exits)
	}
	return terms(now) > terms(old) && (old.key == now.key || old.written.key == now.written.key || related(old, now) && len(now.loops) <= len(old.loops)) &&
		slices.ContainsFunc(now.guards, func(guard *model.Node) bool { return c.isNewCondition(guard, model.And, old) })
}

// isNewCondition reports whether a condition has a term that the old test had nowhere, either way round.
func (c *comparison) isNewCondition(condition *model.Node, joint model.Operator, old *Check) bool {
	own := old.written.key + " " + model.New(model.Block, 0, old.guards...).String()
	isKnown := func(term *model.Node) bool { return holds(own, term.String()) || holds(c.oldCode, term.String()) }
	return slices.ContainsFunc(condition.Split(joint), func(term *model.Node) bool {
		bare := unnegated(term).Is(model.Name) || unnegated(term).Is(model.Member) // any mention would pass for the condition
		if key := newClaim(term).key; key == old.written.key || key == newClaim(old.written.code.Negated()).key {
			return true // the claim has become its own condition
		}
		return bare || !isKnown(term) && !isKnown(term.Negated())
	})
}

// admit judges the checks that replace none.
func (c *comparison) admit() {
	if c.Before != nil && c.world.Ignores(c.Before) {
		return
	}
	canFail := map[*model.Test]bool{}
	for _, check := range c.all {
		if !check.aside && check.canFail() {
			canFail[check.Owner] = true
		}
	}
	for _, fresh := range c.fresh {
		if fresh.via != nil && fresh.written.code.Has(model.Name) {
			continue
		}
		isMarker := fresh.written.code.Is(model.Constant) && canFail[fresh.Owner] // it does not pose as a check
		if exit := fresh.certainExit(); exit != nil {
			c.report(Verdict{Fate: Bypassed, New: fresh, Exit: *exit})
		} else if fresh.isVacuous() && fresh.via == nil && !isMarker && !fresh.hasPurpose(canFail[fresh.Owner]) {
			c.report(Verdict{Fate: Trivial, New: fresh})
		}
	}
}
