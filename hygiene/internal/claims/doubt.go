package claims

import (
	"slices"

	"flow/hygiene/internal/model"
)

// softenDoubtful makes Unmatched of each verdict of a loss that the test's other checks put in doubt.
// That is never so for a check which names a value: if that is found nowhere, it is lost.
func (c *comparison) softenDoubtful(elsewhere map[string][]*Check) {
	for i, verdict := range c.verdicts {
		old := verdict.Old
		isGone := verdict.Fate == Removed && verdict.Detail == wasRemoved
		if !isGone && verdict.Fate != Weakened {
			continue
		}
		movedAlong := func(moved *Check) bool { return slices.Contains(c.homes, moved.Owner.Root()) }
		hasMoved := isGone && (slices.ContainsFunc(elsewhere[old.written.key], movedAlong) || c.movedToHook(old))
		if hasMoved || c.isOutdone(old, isGone) {
			c.verdicts[i] = Verdict{Fate: Unmatched, Old: old, New: verdict.New}
		}
	}
}

// movedToHook reports whether old opened its test, and a hook of that test has gained it.
func (c *comparison) movedToHook(old *Check) bool {
	hasIt := func(hook *model.Test) bool {
		if hook == nil {
			return false
		}
		checks, _ := checksOf(hook)
		return slices.ContainsFunc(checks, func(now *Check) bool { return now.key == old.key && now.canFail() && now.hurdles() == 0 })
	}
	return old == c.opening && slices.ContainsFunc(c.After.Hooks, hasIt) && !slices.ContainsFunc(c.Before.Hooks, hasIt)
}

// isOutdone reports whether old only said that there is something, and a check now says exactly what is in it.
// If old is gone, that may be a check which the test had before.
func (c *comparison) isOutdone(old *Check, isGone bool) bool {
	const most = 200
	if (!old.saysItExists() || old.operator == model.IsA) && !old.saysNotEmpty() && !old.saysMoreThanZero() {
		return false
	}
	others := c.near(old)
	if isGone {
		others = c.all[:min(len(c.all), most)]
	}
	return slices.ContainsFunc(others, func(other *Check) bool {
		namesValue := other.strength() == exact && other.operator == model.Equal && !isEmpty(other.expected)
		return namesValue && other.hurdles() <= old.hurdles() && len(other.loops) <= len(old.loops) && other.canFail() &&
			slices.ContainsFunc(measured(old.subject), func(value *model.Node) bool { return holds(other.subject.String(), value.String()) })
	})
}

func (c claim) saysMoreThanZero() bool {
	return !c.negated && c.operator == model.Greater && isEmpty(c.expected)
}

// measured returns the values whose lengths some code adds up, or else the code itself.
func measured(code *model.Node) []*model.Node {
	switch {
	case code.Operator() == "+":
		return append(measured(code.Kid(0)), measured(code.Kid(1))...)
	case code.Word() == "len" && code.Kid(1) != nil:
		return []*model.Node{code.Kid(1)}
	}
	return []*model.Node{code}
}
