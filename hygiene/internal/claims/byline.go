package claims

import (
	"slices"

	"flow/hygiene/internal/model"
)

// spareFolded accounts for the checks of a test that is read by line, where tables and data providers cannot be
// followed. A check is not certainly gone if the test has an edited one, and all of its values are still written there
// or in what the change adds. The edited check then stands for these, and for no check whose values are gone.
func (c *comparison) spareFolded() {
	if !c.After.File.ByLine || len(c.edited) == 0 {
		return
	}
	var kept []string
	for _, now := range c.edited {
		kept = append(kept, literals(now.code)...)
	}
	isGone := func(value string) bool { return !slices.Contains(kept, value) && !c.world.IsAdded(value) }
	c.old = slices.DeleteFunc(c.old, func(old *Check) bool {
		at := slices.IndexFunc(c.edited, func(now *Check) bool { return now.canFail() && now.mayStandFor(old) })
		if at < 0 || slices.ContainsFunc(literals(old.code), isGone) {
			return false
		}
		c.fresh = slices.DeleteFunc(c.fresh, func(fresh *Check) bool { return fresh == c.edited[at] })
		return true
	})
}

// mayStandFor reports whether a check that is read by line could be old with variables for its values.
// It has to name something that old named, and to have a name that old lacked.
func (c *Check) mayStandFor(old *Check) bool {
	var shares, gains bool
	for name := range c.code.All() {
		if name.Is(model.Name) {
			isKnown := holds(old.key, name.Text)
			shares, gains = shares || isKnown, gains || !isKnown
		}
	}
	return shares && gains && subset(literals(c.code), literals(old.code))
}
