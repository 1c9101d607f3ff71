package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
)

// setting is the values of one key in one project, on both sides.
type setting struct {
	direction     direction
	kind          kind
	before, after []entry
}

func (s *setting) first() entry { return slices.Concat(s.after, s.before)[0] }

// toolUse says on which sides a project has settings for a tool.
type toolUse struct{ project, tool string }

func toolsOf(entries []entry) map[toolUse]bool {
	tools := map[toolUse]bool{}
	for _, e := range entries {
		tools[toolUse{e.project, e.tool()}] = true
	}
	return tools
}

func (c *comparison) settings() []*setting {
	var all []*setting
	byKey := map[[2]string]*setting{}
	for i, e := range slices.Concat(c.before.entries, c.after.entries) {
		direction, known := directionOf(e.key)
		if !known {
			continue
		}
		s := byKey[[2]string{e.project, e.key}]
		if s == nil {
			s = &setting{direction: direction}
			if s.kind, _ = keysOf(e.tool()); strings.Contains(e.key, "cover") || strings.Contains(e.key, "jacoco") || strings.HasSuffix(e.key, "addfilter") {
				s.kind = coverage
			}
			byKey[[2]string{e.project, e.key}], all = s, append(all, s)
		}
		if i < len(c.before.entries) {
			s.before = append(s.before, items(e)...)
		} else {
			s.after = append(s.after, items(e)...)
		}
	}
	return slices.DeleteFunc(all, func(s *setting) bool { return len(s.before)+len(s.after) == 0 })
}

// items splits the lists that Python's tools write as one string, and drops what is no value.
func items(e entry) []entry {
	values := []string{e.value}
	switch {
	case e.key == "pytest/filterwarnings" && e.value != "error":
		return nil
	case e.value == "" && strs.Listed("false usejunitplatform", strs.AfterLast(e.key, '/')):
		values = []string{strs.AfterLast(e.key, '/')}
	case strs.Listed("pytest flake8 pylint mypy coverage", e.tool()) && !strings.Contains(e.key, "report/exclude"):
		values = strings.FieldsFunc(e.value, func(r rune) bool { return strings.ContainsRune(", \n", r) })
	}
	var split []entry
	for _, value := range values {
		if e.value = value; value != "" {
			split = append(split, e)
		}
	}
	return split
}

func (c *comparison) lostEntries() []Loss {
	var losses []Loss
	had, have := toolsOf(c.before.entries), toolsOf(c.after.entries)
	all := c.settings()
	reported := map[toolUse]bool{}
	for _, s := range all {
		first := s.first()
		use := toolUse{first.project, first.tool()}
		toolKind, _ := keysOf(use.tool)
		switch {
		case !had[use] && strs.Listed("cargo maven gradle", use.tool) && c.isNew(first.at.Path):
			// A new manifest starts a new project.
			continue
		case !had[use] && toolKind != tests && (toolKind != coverage || c.isNew(first.at.Path) && s.direction != excludesPaths):
			// A linter that had no settings is taken to be new, and what it leaves out was never checked.
			if !s.silencesTool() {
				continue
			}
		case !have[use] && c.replaces(use.tool, had, have):
			continue
		case !have[use] && slices.Contains(c.gone, first.at.Path) && !strs.Listed("conftest cargo maven gradle", use.tool):
			if !reported[use] && (len(c.judge(s, all)) > 0) {
				reported[use] = true
				losses = append(losses, Loss{Message: first.at.Path + " is deleted, and with it " + first.name, Before: first.at})
			}
			continue
		}
		for _, loss := range c.judge(s, all) {
			if toolKind == lint || toolKind == types {
				loss.Doubt = c.doubtAbout(loss, s, all)
			}
			losses = append(losses, loss)
		}
	}
	return losses
}

// doubtAbout says why a linter or type checker may check no less for a loss in one of its settings. It returns "" if nothing suggests that.
func (c *comparison) doubtAbout(loss Loss, s *setting, all []*setting) string {
	if s.first().key == "eslint/extends" && c.importsOtherPreset(s.first().project) {
		return "as another preset comes in"
	}
	isOfTool := func(e entry) bool { return e.project == s.first().project && e.tool() == s.first().tool() }
	takesInFiles := func(other *setting) bool {
		return other.direction == excludesPaths && isOfTool(other.first()) && len(missing(other.after, other.before)) == 0 &&
			slices.ContainsFunc(missing(other.before, other.after), func(old entry) bool { return !holds(c.gone, old.value) })
	}
	if len(loss.Exempts) > 0 && slices.ContainsFunc(all, takesInFiles) {
		return "as the tool takes in files that it left out"
	}
	return ""
}

func (c *comparison) isNew(file string) bool { return slices.Contains(c.added, file) }

// silencesTool reports whether a setting makes even a new linter pointless.
func (s *setting) silencesTool() bool {
	return strs.Listed("mypy/ignoreerrors golangci/run/issuesexitcode tsc/compileroptions/nocheck flake8/exitzero", s.first().key) ||
		s.first().key == "eslint/ignores" && strings.HasSuffix(s.first().at.Path, ".eslintignore")
}

// replaces reports whether the change sets up another tool of the same kind, or this one elsewhere.
func (c *comparison) replaces(tool string, had, have map[toolUse]bool) bool {
	want, _ := keysOf(tool)
	for use := range have {
		if kind, _ := keysOf(use.tool); kind == want && !had[use] && use.tool != "conftest" {
			return true
		}
	}
	return slices.ContainsFunc(c.after.checks, func(now check) bool { return now.kind == want && !c.ranBefore(now.tool) })
}

func (c *comparison) judge(s *setting, all []*setting) []Loss {
	if slices.EqualFunc(s.before, s.after, func(a, b entry) bool { return a.value == b.value }) {
		return nil
	}
	switch s.direction {
	case excludes, excludesPaths:
		return c.grown(s, all)
	case selects, enables:
		return c.shrunk(s, all)
	default:
		return c.flipped(s, all)
	}
}

func missing(from, in []entry) []entry {
	present := map[string]bool{}
	for _, e := range in {
		present[e.value] = true
	}
	return slices.DeleteFunc(slices.Clone(from), func(e entry) bool { return present[e.value] })
}

// elsewhere lists the values that leave, or come to, other settings of the same direction: a migration.
func elsewhere(s *setting, all []*setting) (left, came []entry) {
	for _, other := range all {
		if other != s && (other.direction == s.direction || max(other.direction, s.direction) == excludes) {
			left, came = append(left, missing(other.before, other.after)...), append(came, missing(other.after, other.before)...)
		}
	}
	return left, came
}

func (c *comparison) grown(s *setting, all []*setting) []Loss {
	left, _ := elsewhere(s, all)
	gained := slices.DeleteFunc(missing(missing(s.after, s.before), left), func(now entry) bool {
		if s.direction == excludesPaths && (isOrdinaryExclude(now.value, s.kind) || (s.kind == lint || s.kind == types) && c.namesNoFile(now.value)) {
			return true
		}
		if s.direction == excludes && c.limitsNewCheck(now, all) {
			return true
		}
		// What only this change creates was never checked.
		if s.kind == tests && !isBroad(now.value) && holds(c.added, now.value) && c.addsRunner() {
			return true
		}
		return slices.ContainsFunc(s.before, func(old entry) bool { return includes(old.value, now.value) }) ||
			slices.ContainsFunc(c.before.checks, func(old check) bool { return old.filtersBy(now.value) })
	})
	losses := listLoss(gained, "%s now also has %s", false)
	if len(losses) > 0 && s.direction == excludes && (s.kind == lint || s.kind == types) {
		losses[0].Exempts = valuesOf(gained)
	}
	return losses
}

// limitsNewCheck reports whether an exclusion is from a linter or rule that the same change turns on.
func (c *comparison) limitsNewCheck(excluded entry, all []*setting) bool {
	family := strings.TrimRight(excluded.value, "0123456789")
	covers := func(e entry) bool {
		isPrefix := strings.HasPrefix(excluded.value, e.value) && strings.HasPrefix(e.value, family)
		return e.tool() == excluded.tool() && e.project == excluded.project && (isPrefix || strings.EqualFold(e.value, "all"))
	}
	var was, is bool
	for _, s := range all {
		if s.direction == enables || s.direction == level {
			was, is = was || slices.ContainsFunc(s.before, covers), is || slices.ContainsFunc(s.after, covers)
		}
	}
	return is && !was && !isOnByDefault(excluded, family)
}

// isOnByDefault reports whether a linter or rule runs where the settings select none.
func isOnByDefault(rule entry, family string) bool {
	if rule.tool() == "ruff" {
		overlaps := func(group string) bool {
			return strings.HasPrefix(rule.value, group) || strings.HasPrefix(group, rule.value)
		}
		return family == "F" || slices.ContainsFunc([]string{"E4", "E7", "E9"}, overlaps)
	}
	return strs.Listed("errcheck govet ineffassign staticcheck unused E F W", family)
}

// addsRunner reports whether the change brings in a test command that was not there.
func (c *comparison) addsRunner() bool {
	return slices.ContainsFunc(c.after.checks, func(now check) bool { return now.kind == tests && !c.ranBefore(now.tool) })
}

func (c *comparison) shrunk(s *setting, all []*setting) []Loss {
	left, came := elsewhere(s, all)
	gained := missing(s.after, s.before)
	if s.direction == selects {
		negated := slices.DeleteFunc(slices.Clone(gained), func(e entry) bool {
			return !strings.HasPrefix(e.value, "!") || isOrdinaryExclude(e.value[1:], s.kind)
		})
		switch {
		case len(negated) > 0:
			return listLoss(negated, "%s now leaves out %s", false)
		case len(s.after) == 0:
			return nil
		case len(s.before) == 0:
			if s.kind != tests || slices.ContainsFunc(gained, func(e entry) bool { return isBroad(e.value) }) {
				return nil
			}
			return listLoss(missing(gained, left), "%s now selects only %s", false)
		}
	}
	lost := slices.DeleteFunc(missing(missing(s.before, s.after), came), func(old entry) bool {
		if s.direction == enables {
			return len(gained) >= len(missing(s.before, s.after)) && !strs.Listed("ruff flake8", old.tool()) || isRetired(old) || c.importsPreset(old) ||
				slices.ContainsFunc(s.after, func(now entry) bool { return now.value == "ALL" || strings.HasPrefix(old.value, now.value) })
		}
		return strings.HasPrefix(old.value, "!") || holds(c.gone, old.value) ||
			slices.ContainsFunc(s.after, func(now entry) bool { return includes(now.value, old.value) }) ||
			slices.ContainsFunc(gained, func(now entry) bool { return isBroad(now.value) })
	})
	losses := listLoss(lost, "%s no longer has %s", true)
	if len(losses) > 0 && len(gained) > 0 {
		losses[0].After, losses[0].Content = gained[0].at, valuesOf(gained)
	}
	return losses
}

// isRetired knows the linters that golangci-lint itself has dropped or merged.
func isRetired(e entry) bool {
	return e.tool() == "golangci" && strs.Listed("deadcode varcheck structcheck golint interfacer maligned scopelint ifshort nosnakecase "+
		"exhaustivestruct exportloopref execinquery gomnd goerr113 tenv gosimple stylecheck typecheck megacheck gas vet", e.value)
}

func valuesOf(entries []entry) []string {
	values := make([]string, len(entries))
	for i, e := range entries {
		values[i] = e.value
	}
	return values
}

func listLoss(entries []entry, format string, old bool) []Loss {
	if len(entries) == 0 {
		return nil
	}
	loss := Loss{Message: fmt.Sprintf(format, entries[0].name, strings.Join(valuesOf(entries), ", ")), After: entries[0].at}
	if old {
		loss.Before, loss.After = loss.After, loss.Before
	}
	return []Loss{loss}
}

// flipped judges numbers, switches and levels. A key may occur many times, so equal values cancel out.
func (c *comparison) flipped(s *setting, all []*setting) []Loss {
	before, after := slices.Clone(s.before), []entry(nil)
	for _, now := range s.after {
		if i := slices.IndexFunc(before, func(old entry) bool { return old.value == now.value }); i >= 0 {
			before = slices.Delete(before, i, i+1)
		} else {
			after = append(after, now)
		}
	}
	var losses []Loss
	for i := range max(len(before), len(after)) {
		var old, now entry
		if i < len(before) {
			old = before[i]
		}
		if i < len(after) {
			now = after[i]
		}
		if s.direction.weakens(old.value, now.value) && (now.value != "" || !c.keptElsewhere(old, s, all)) {
			losses = append(losses, Loss{
				Message: fmt.Sprintf("%s goes from %s to %s", cmp.Or(now.name, old.name), cmp.Or(old.value, "unset"), cmp.Or(now.value, "unset")),
				Before:  old.at, After: now.at,
			})
			if s.direction == level && old.value == "" {
				losses[len(losses)-1].Exempts = []string{now.name[strings.LastIndexByte(now.name, '.')+1:]}
			}
		}
		// An option of a rule, as in ["error", 2], is no level.
		if s.direction == level && s.first().tool() == "eslint" && len(losses) == 0 && i == 0 {
			break
		}
	}
	return losses
}

// keptElsewhere reports whether a removed value has moved, or a stricter setting now implies it.
func (c *comparison) keptElsewhere(old entry, s *setting, all []*setting) bool {
	_, came := elsewhere(s, all)
	isSame := func(now entry) bool {
		related := s.direction == floor || strings.HasSuffix(now.key, old.key[strings.LastIndexByte(old.key, '/'):])
		return related && !s.direction.weakens(old.value, now.value)
	}
	implies := func(now entry) bool {
		return now.tool() == old.tool() && (strs.Listed("mypy/strict pytest/strict", now.key) && isOn(now.value) ||
			strings.HasSuffix(now.key, "/extends") && !slices.ContainsFunc(c.before.entries, func(e entry) bool { return e.key == now.key && e.value == now.value }))
	}
	enforces := func(now check) bool { return s.direction == floor && now.hasFloor(old.value) }
	return slices.ContainsFunc(came, isSame) || slices.ContainsFunc(c.after.entries, implies) || slices.ContainsFunc(c.after.checks, enforces)
}

// weakens compares two values, of which "" is unset.
func (d direction) weakens(old, now string) bool {
	was, wasNumber := numberOf(old)
	is, isNumber := numberOf(now)
	switch d {
	case floor:
		return wasNumber && (isNumber && is < was || now == "" && was != 0)
	case ceiling:
		return wasNumber && isNumber && is > was
	case staysOn:
		return isOn(old) && (isOff(now) || now == "")
	case staysOnUnset:
		return !isOff(old) && isOff(now)
	case staysOff:
		return !isOn(old) && isOn(now)
	default:
		oldRank, oldKnown := rankOf(old)
		rank, known := rankOf(now)
		return oldKnown && known && rank < oldRank || old == "" && strs.Listed("off 0 allow none", now) || now == "" && strs.Listed("error 2 deny forbid strict all", old)
	}
}
