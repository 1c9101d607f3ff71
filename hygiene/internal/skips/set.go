package skips

import (
	"slices"

	"flow/hygiene/internal/model"
)

// Set holds each skip under a term that any skip which it covers must have too, or under "" if there is none.
type Set map[string][]model.Skip

// NewSet indexes skips for Covers.
func NewSet(skips []model.Skip) Set {
	set := Set{}
	for _, skip := range skips {
		first := ""
		if at := slices.IndexFunc(skip.When, func(term model.Term) bool { return !term.IsExclusion() }); at >= 0 {
			first = skip.When[at].Key
		}
		set[first] = append(set[first], skip)
	}
	return set
}

// Covers reports whether skip happens only where one of the set does too.
func (s Set) Covers(skip model.Skip) bool {
	covers := func(old model.Skip) bool { return old.Effect == skip.Effect && skip.When.Implies(old.When) }
	if slices.ContainsFunc(s[""], covers) {
		return true
	}
	return slices.ContainsFunc(skip.When, func(term model.Term) bool { return slices.ContainsFunc(s[term.Key], covers) })
}
