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
	kept := map[string]bool{}
	for _, now := range c.edited {
		for _, value := range literals(now.code) {
			kept[value] = true
		}
	}
	isGone := func(value string) bool { return !kept[value] && !c.world.IsAdded(value) }
	c.old = slices.DeleteFunc(c.old, func(old *Check) bool {
		near := c.near(old)
		at := slices.IndexFunc(near, func(now *Check) bool { return now.mayStandFor(old) && now.canFail() })
		if at < 0 || slices.ContainsFunc(literals(old.code), isGone) {
			return false
		}
		near[at].taken = true
		return true
	})
	c.dropTaken()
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
