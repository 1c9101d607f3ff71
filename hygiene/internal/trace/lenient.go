package trace

import (
	"slices"

	"flow/hygiene/internal/claims"
	"flow/hygiene/internal/model"
)

// mayFollow reports whether a new step expects what an old one did, and differs only in how it gives its input.
func (c *comparer) mayFollow(old, now step) bool {
	was, is := old.code, now.code
	if old.role != claim {
		mayExpect := was.Kid(0) == nil || was.Is(model.Invocation) && claims.MayCheck(was) // a row's value, or a check out of view
		return old.role != exit && !mayExpect && is.Is(was.Form) && c.keepsValues(was, is)
	}
	for was.Is(model.Operation) {
		if was.Operator() != is.Operator() || len(was.Kids) == 0 || len(is.Kids) == 0 || !c.sameAll(was.Kids[1:], is.Kids[1:], expected) {
			return false
		}
		was, is = was.Kid(0), is.Kid(0)
	}
	return was.Word() != "" && (c.sameName(was.Word(), is.Word()) || c.code.Supersedes(was.Word(), is.Word())) && c.keepsValues(was, is)
}

// keepsValues reports whether new code has the values of old code in their order, and lacks some of its names,
// all of which the code under test retires or supersedes.
func (c *comparer) keepsValues(old, now *model.Node) bool {
	oldNames, oldValues := namesAndValues(old)
	names, values := namesAndValues(now)
	c.work += len(oldNames) + len(names)
	for _, value := range oldValues {
		at := slices.Index(values, value)
		if at < 0 {
			return false
		}
		values = values[at+1:]
	}
	lost := slices.DeleteFunc(oldNames, func(name string) bool { return slices.Contains(names, name) })
	isInUse := func(old string) bool {
		return !c.code.Retires(old) && !slices.ContainsFunc(names, func(now string) bool { return c.code.Supersedes(old, now) })
	}
	return len(lost) > 0 && !slices.ContainsFunc(lost, isInUse)
}

// namesAndValues counts the key of an entry among the names.
func namesAndValues(code *model.Node) (names, values []string) {
	var key *model.Node
	for node := range code.All() {
		switch {
		case node.IsEntry():
			key = node.Kid(0)
		case node == key || node.Is(model.Name) || node.Is(model.Member):
			names = append(names, node.Text)
		case node.Is(model.String) || node.Is(model.Number) || node.Is(model.Constant):
			values = append(values, node.Text)
		}
	}
	return names, values
}
