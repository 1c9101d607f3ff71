package claims

import (
	"slices"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
)

// noteSorting records a statement that sorts a value in place.
func (f frame) noteSorting(call *model.Node) {
	if view, value := matchers.View(call); view == matchers.Sorted && value != nil {
		for value.Is(model.Invocation) && len(value.Kids) == 2 { // sort.Sort(byName(x))
			value = value.Kid(1)
		}
		f.sorted[f.withArguments(value).String()] = true
	}
}

// forgetSorting drops what is known of the order of variables that get a new value.
func (f frame) forgetSorting(target *model.Node) {
	if len(f.sorted) == 0 {
		return
	}
	delete(f.sorted, target.String())
	if target.Is(model.List) {
		for _, name := range target.Kids {
			delete(f.sorted, name.String())
		}
	}
}

// overlooked names what an equality told apart and now does not, or returns "".
// That comes of a matcher which ignores it, or of a view of the subject such as sorted(x).
func overlooked(old, now *Check) string {
	isEquality := now.operator == model.Equal || now.operator == model.SameElements
	if old.operator != model.Equal || !isEquality || old.negated || now.negated {
		return ""
	}
	// A view elsewhere, such as around an argument of the code under test, hides nothing of the result.
	isWrapped := wraps(now.subject, old.subject) || wraps(now.written.subject, old.written.subject)
	isNewlySorted := now.sorted && !slices.Contains(old.inOrder, now.written.subject.String())
	isUnordered := isWrapped || isNewlySorted || now.operator == model.SameElements
	switch {
	case isUnordered && hasOrder(old.expected) && now.disorder() > old.disorder():
		return "the order"
	case isWrapped && now.views(matchers.InOneCase) > old.views(matchers.InOneCase):
		return "the letter case"
	case isWrapped && now.views(matchers.SomeFields) > old.views(matchers.SomeFields):
		return "some of the fields"
	}
	return ""
}

// overlooksTheSame reports whether now is a loose matcher in place of an equality that was
// as loose. It is asked once overlooked has found nothing.
func overlooksTheSame(old, now *Check) bool {
	if old.operator != model.Equal || old.negated || now.negated {
		return false
	}
	return now.operator == model.SameElements || now.operator == model.Coerces && old.views(matchers.InOneCase) > 0
}

// disorder counts the steps by which a check gives up the order of its subject. It is a count
// because the code under test may itself be a call to sort, which the old check had too.
func (c *Check) disorder() int {
	count := c.views(matchers.Sorted) + c.views(matchers.AsSet)
	if c.sorted {
		count++
	}
	if c.operator == model.SameElements {
		count++
	}
	if view, _ := matchers.View(c.expected); view == matchers.AsSet || c.expected.Is(model.List) && c.expected.IsSet {
		return max(count, 1) // only a set is equal to a set
	}
	return count
}

// viewed returns the subject without a sort or a set around it.
func (c claim) viewed() *model.Node {
	if view, value := matchers.View(c.subject); (view == matchers.Sorted || view == matchers.AsSet) && value != nil {
		return value
	}
	return c.subject
}

// views counts the calls with one meaning in the check's subject.
func (c *Check) views(meaning matchers.Meaning) int {
	count := 0
	for node := range c.subject.All() {
		if view, _ := matchers.View(node); view == meaning {
			count++
		}
	}
	return count
}

// losesPosition reports whether old picks an element by its index from a list that wider takes in any order.
func losesPosition(old, wider *Check) bool {
	if wider.operator != model.SameElements || !hasOrder(wider.expected) || !wraps(old.subject, wider.subject) {
		return false
	}
	isIndex := old.subject.Has(model.Number) && len(literals(old.subject)) > len(literals(wider.subject))
	return isIndex && old.disorder() == 0
}

// hasOrder reports whether an expected value may have elements that could come in another order.
func hasOrder(expected *model.Node) bool {
	return !expected.Is(model.List) || len(expected.Kids) > 1 || expected.Kid(0).Is(model.List)
}

// wraps reports whether inner is a part of outer, and not all of it.
func wraps(outer, inner *model.Node) bool {
	return !outer.Equal(inner) && holds(outer.String(), inner.String())
}
