package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flow/hygiene/internal/multiset"
	"flow/hygiene/internal/strs"
)

func (c *comparison) ranBefore(tool string) bool {
	return slices.ContainsFunc(c.before.checks, func(old check) bool { return old.tool == tool })
}

// changedChecks drops the checks that are the same on both sides.
func changedChecks(from, other []check) []check {
	identity := func(c check) string { return fmt.Sprint(c.place, c.tool, c.text, c.filters, c.muted == "") }
	return multiset.Surplus(from, other, identity)
}

func (c *comparison) lostChecks() []Loss {
	olds, fresh := changedChecks(c.before.checks, c.after.checks), changedChecks(c.after.checks, c.before.checks)
	var losses []Loss
	for _, now := range fresh {
		// Defaults narrow every run, even where there were none.
		if now.isDefaults && !slices.ContainsFunc(olds, func(old check) bool { return old.isDefaults && old.tool == now.tool }) {
			olds = append(olds, check{tool: now.tool, kind: now.kind, place: now.place, isDefaults: true, filters: c.filtersOf(now.tool)})
		}
	}
	for _, old := range olds {
		if loss, lost := c.follow(old, fresh); lost && old.muted == "" {
			losses = append(losses, loss)
		}
	}
	return losses
}

func (c *comparison) filtersOf(tool string) []string {
	var filters []string
	for _, old := range changedChecks(c.before.checks, c.after.checks) {
		if old.tool == tool {
			filters = append(filters, old.filters...)
		}
	}
	return filters
}

// follow looks for what does an old check's work among the new and the changed ones.
func (c *comparison) follow(old check, fresh []check) (Loss, bool) {
	heirs := slices.DeleteFunc(slices.Clone(fresh), func(now check) bool { return !c.mayReplace(old, now) })
	if at, idle := c.after.idle[old.place]; idle && !old.isJob {
		return Loss{Message: fmt.Sprintf("%q no longer runs %q", old.place.name, old.text), Before: old.at, After: at}, true
	}
	// Whoever calls a recipe gets what it holds now, whatever other recipes do.
	local := slices.DeleteFunc(slices.Clone(heirs), func(now check) bool { return now.place != old.place })
	if len(local) > 0 && !old.isJob {
		heirs = local
	}
	if slices.ContainsFunc(heirs, func(now check) bool { return c.shortfall(old, now) == "" }) || isSplit(old, heirs) {
		return Loss{}, false
	}
	if len(local) > 0 {
		heirs = local
	} else if c.isRedundant(old) {
		return Loss{}, false
	}
	if old.isDefaults && len(heirs) == 0 {
		heirs = []check{{tool: old.tool, isDefaults: true}}
		if c.shortfall(old, heirs[0]) == "" {
			return Loss{}, false
		}
	}
	if len(heirs) == 0 {
		return Loss{Message: fmt.Sprintf("the %s command %q is gone, with nothing in its place", old.kind, old.text), Before: old.at}, true
	}
	now := heirs[max(0, slices.IndexFunc(heirs, func(now check) bool { return now.tool == old.tool }))]
	loss := Loss{Message: now.tool + " " + c.shortfall(old, now), Before: old.at, After: now.at, Content: []string{old.text, now.text}}
	guarded := now
	guarded.guards = old.guards
	if c.shortfall(old, guarded) == "" && strings.Count(now.text, "$") > strings.Count(old.text, "$") {
		loss.Doubt = "unless a variable now holds that"
	}
	return loss, true
}

func (c *comparison) mayReplace(old, now check) bool {
	switch {
	case old.isDefaults || now.isDefaults:
		return old.isDefaults == now.isDefaults && old.tool == now.tool
	case old.tool == now.tool:
		return true
	}
	sameKind := old.kind == now.kind || old.kind == anything || now.kind == anything || old.kind == coverage && now.kind == tests
	// Another tool stands in only if it is new here, and not just edited.
	return sameKind && !slices.ContainsFunc(c.before.checks, func(other check) bool {
		return other.tool == now.tool && other.place == now.place && !now.isTask()
	})
}

// isRedundant reports whether a removed check has nothing left to check, or another still does the same.
func (c *comparison) isRedundant(old check) bool {
	if len(old.targets) > 0 && !slices.ContainsFunc(old.targets, func(target string) bool { return !holds(c.gone, target) }) {
		return true
	}
	if !old.isJob && (old.isTask() || strs.Listed("test lint check", old.place.name)) {
		return false
	}
	if !old.isJob && old.place.name != "" && mentions(old.place.name, "watch fix debug bench fuzz update dev build") {
		return true
	}
	if old.isJob && slices.ContainsFunc(c.standing, func(now check) bool {
		return now.place.file != old.place.file && (now.kind == old.kind || now.kind == anything) && c.shortfall(old, now) == ""
	}) {
		return true
	}
	return slices.ContainsFunc(c.after.checks, func(now check) bool {
		runsTheSame := now.tool == old.tool || now.isTask() && mentions(now.text, old.tool)
		return now.place.file == old.place.file && runsTheSame && c.shortfall(old, now) == ""
	})
}

// isSplit reports whether several commands now share the work of one.
func isSplit(old check, heirs []check) bool {
	var targets, filters []string
	for _, now := range heirs {
		if now.muted == "" && now.tool == old.tool {
			filters = append(filters, now.filters...)
			if len(now.filters) <= len(old.filters) && len(now.targets) > 0 {
				targets = append(targets, strings.Join(now.targets, " "))
			}
		}
	}
	complements := func(filter string) bool {
		flag, value, _ := strings.Cut(filter, " ")
		return slices.Contains(filters, flag+" not "+value) || slices.Contains(filters, flag+" ~"+value) || flag == "--lib" && slices.Contains(filters, "--doc")
	}
	return len(slices.Compact(targets)) > 1 || slices.ContainsFunc(filters, complements)
}

// shortfall says how a check does less than an old one, if it does.
func (c *comparison) shortfall(old, now check) string {
	if now.muted != "" {
		return "can no longer fail the build: " + now.muted
	}
	for _, filter := range now.filters {
		_, value, _ := strings.Cut(filter, " ")
		migrated := value != "" && (old.tool != now.tool && old.filtersBy(value) || slices.ContainsFunc(c.before.entries, func(e entry) bool {
			direction, known := directionOf(e.key)
			return e.value == value && known && direction <= excludes
		}))
		if !slices.Contains(old.filters, filter) && !migrated && (!old.isTask() || now.isTask() || now.place == old.place) {
			return "now runs with " + filter
		}
	}
	if old.tool != now.tool {
		return ""
	}
	for _, guard := range old.guards {
		if !slices.Contains(now.guards, guard) && !c.isSetNow(guard) {
			return "no longer runs with " + guard
		}
	}
	for _, flag := range slices.Sorted(maps.Keys(old.limits)) {
		if limit, set := now.limits[flag]; set && limit < old.limits[flag] || !set && !c.isFloorNow(old.limits[flag]) {
			return "no longer holds " + flag + " at " + strings.TrimPrefix(fmt.Sprint(old.limits[flag]), "-")
		}
	}
	if c.narrows(old, now) {
		return "now runs on " + strings.Join(now.targets, " ") + " rather than " + cmp.Or(strings.Join(old.targets, " "), "everything")
	}
	return ""
}

// isSetNow reports whether a flag has moved into a settings file.
func (c *comparison) isSetNow(flag string) bool {
	return slices.ContainsFunc(c.after.entries, func(e entry) bool { return strings.HasSuffix(e.key, "/"+strings.Map(keyRune, flag)) && isOn(e.value) }) ||
		slices.ContainsFunc(c.after.checks, func(now check) bool { return now.isDefaults && slices.Contains(now.guards, flag) })
}

func (c *comparison) isFloorNow(limit float64) bool {
	return slices.ContainsFunc(c.after.entries, func(e entry) bool {
		number, isNumber := numberOf(e.value)
		direction, known := directionOf(e.key)
		return isNumber && known && direction == floor && number >= limit && limit > 0
	}) || limit > 0 && slices.ContainsFunc(c.after.checks, func(now check) bool { return now.hasFloor(fmt.Sprint(limit)) })
}

func (c *comparison) narrows(old, now check) bool {
	if len(now.targets) == 0 {
		return false
	}
	if len(old.targets) == 0 {
		return !slices.ContainsFunc(now.targets, isBroad)
	}
	return slices.ContainsFunc(old.targets, func(was string) bool {
		return !holds(c.gone, was) && !slices.ContainsFunc(now.targets, func(is string) bool {
			return includes(is, was) || isBroad(is) && !strings.HasSuffix(was, "...") && !slices.Contains(old.targets, is)
		})
	})
}
