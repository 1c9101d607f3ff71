package contract

import (
	"fmt"
	"slices"
	"strings"
)

// format is one way of writing requirements down.
type format struct {
	name              string
	form              string // how a requirement is written
	read              func(*document) reading
	scenariosOptional bool
	isPlain           bool // ordinary writing, and no tool's convention
}

// reading is what a format makes of a document.
type reading struct {
	format       format
	requirements []Requirement
	retired      int // entries that a change removes or renames
	passedOver   []line
	problems     []Problem
	duplicates   []Problem
	warnings     []Problem
}

// formats lists the known formats, in order of precedence.
func formats() []format {
	return []format{flowFormat(), openSpecFormat(), kiroFormat(), specKitFormat(), tableFormat(), storyFormat()}
}

func (r *reading) addScenario(name string) {
	current := &r.requirements[len(r.requirements)-1]
	current.Scenarios = append(current.Scenarios, name)
}

// weight is highest for a reading with a whole requirement, so that a stray
// "### R1: a risk" does not decide the format of a spec.
func (r *reading) weight() int {
	whole := func(requirement Requirement) bool {
		return r.format.scenariosOptional || len(requirement.Scenarios) > 0
	}
	if slices.ContainsFunc(r.requirements, whole) {
		return 2
	}
	return min(1, len(r.requirements)+r.retired)
}

// readings returns what each format makes of a document, in order of precedence.
func readings(doc *document) []reading {
	var all []reading
	for _, format := range formats() {
		found := format.read(doc)
		found.format = format
		all = append(all, found)
	}
	return all
}

// displaces reports whether a reading is better than that of a format with precedence.
// It is if that one took no more than mentions in a change log and the like, or a few of this one's own entries.
func (r *reading) displaces(earlier reading, places map[int]place) bool {
	if r.weight() != earlier.weight() || !r.format.scenariosOptional {
		return r.weight() > earlier.weight()
	}
	own := map[int]bool{}
	for _, requirement := range r.requirements {
		if !places[requirement.Line].aside {
			own[requirement.Line] = true
		}
	}
	return len(own) > 0 && !slices.ContainsFunc(earlier.requirements, func(requirement Requirement) bool {
		isMention := places[requirement.Line].aside && earlier.format.scenariosOptional
		isOwn := own[requirement.Line] && r.format.name == StoryFormat && len(own) > len(earlier.requirements)
		return !isMention && !isOwn
	})
}

func readRequirements(doc *document) reading {
	all, places := readings(doc), doc.places()
	best := all[0]
	otherwiseRead := map[int]string{} // by line, the format that would take it
	for _, found := range all {
		if found.displaces(best, places) {
			best = found
		}
		for _, requirement := range found.requirements {
			// Tables and criteria are at home in a spec of any format.
			if !found.format.isPlain {
				otherwiseRead[requirement.Line] = found.format.name
			}
		}
	}
	best.warnings = slices.Concat(best.warnings, lookalikes(best, otherwiseRead), shortfall(doc, best, all))
	if len(best.requirements) == 0 {
		best.problems = []Problem{noRequirement(doc, best.retired)}
	} else {
		best.warnings = append(best.warnings, doc.barrenParts(best)...)
	}
	return best
}

func noRequirement(doc *document, retired int) Problem {
	if retired > 0 {
		return Problem{Message: "the spec has no requirement to check, only REMOVED or RENAMED ones; " +
			"say what must hold afterwards as " + openSpecForm + " under `## ADDED Requirements`"}
	}
	if slices.ContainsFunc(doc.lines, isSpecKitHeader) {
		return Problem{Message: "the spec has no requirement; its Feature Branch line makes it one of Spec Kit's, so write each as " +
			specKitForm + ", or remove that line to have a list of acceptance criteria read"}
	}
	var others []string
	for _, format := range formats()[1:] {
		others = append(others, fmt.Sprintf("%s (%s)", format.form, format.name))
	}
	return Problem{Message: fmt.Sprintf("the spec has no requirement; write each as %s with %s below it, or as %s",
		requirementForm, scenarioForm, strings.Join(others, ", or "))}
}
