package contract

import (
	"maps"
	"slices"
	"strings"
)

// Revision is what a new version of a spec does to the requirements of an old one.
type Revision struct {
	Added, Changed, Removed []RequirementID

	// Before has, for each requirement that is not added, the id that it had. That differs if it was only renumbered.
	Before map[RequirementID]RequirementID
}

// CompareSpecs sets the requirements of two specs against each other, by their titles and all the words under them.
// Layout does not count. Its error is an *Error.
func CompareSpecs(before, after []byte) (Revision, error) {
	old, err := wordingsOf(before)
	if err != nil {
		return Revision{}, err
	}
	current, err := wordingsOf(after)
	if err != nil {
		return Revision{}, err
	}
	revision := Revision{Before: map[RequirementID]RequirementID{}}
	match := func(isSame func(was, is wording) bool) (matched []RequirementID) {
		for _, is := range current {
			at := slices.IndexFunc(old, func(was wording) bool { return isSame(was, is) })
			if at >= 0 && revision.Before[is.id] == "" {
				revision.Before[is.id] = old[at].id
				matched = append(matched, is.id)
				old = slices.Delete(old, at, at+1)
			}
		}
		return matched
	}
	match(func(was, is wording) bool { return was == is })
	match(func(was, is wording) bool { return was.words == is.words })
	revision.Changed = match(func(was, is wording) bool { return was.id == is.id })
	for _, is := range current {
		if revision.Before[is.id] == "" {
			revision.Added = append(revision.Added, is.id)
		}
	}
	for _, was := range old {
		revision.Removed = append(revision.Removed, was.id)
	}
	return revision, nil
}

// wording is all that a requirement says.
type wording struct {
	id    RequirementID
	words string
}

func wordingsOf(content []byte) ([]wording, error) {
	spec, err := ParseSpec(content)
	if err != nil {
		return nil, err
	}
	source, err := decode(content)
	if err != nil {
		return nil, err
	}
	doc, err := readMarkdown(source)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(source), "\n")
	var wordings []wording
	for _, requirement := range spec.Requirements {
		last := min(doc.lastLineOf(requirement, spec), len(lines))
		body := strings.Join(lines[min(requirement.Line, last):last], " ")
		wordings = append(wordings, wording{id: requirement.ID, words: strings.Join(strings.Fields(requirement.Title+" "+body), " ")})
	}
	return wordings, nil
}

// lastLineOf returns the line before the next requirement, or before the next heading that is not one of the requirement's own.
func (d *document) lastLineOf(requirement Requirement, spec *Spec) int {
	level := 6 // any heading ends a list item or a row
	for _, l := range d.lines {
		_, isScenario := scenarioName(l)
		startsHere := func(other Requirement) bool { return other.Line == l.number }
		switch {
		case l.number == requirement.Line && l.role == roleHeading:
			level = l.level
		case l.number <= requirement.Line:
		case l.role == roleHeading && l.level <= level && !isScenario, slices.ContainsFunc(spec.Requirements, startsHere):
			return l.number - 1
		}
	}
	return maxFileSize
}

// requirementOf returns the requirement that a check belongs to, among some. A further check of R1 has an id such as R1-held.
func requirementOf(check RequirementID, among []RequirementID) (owner RequirementID) {
	for _, id := range among {
		if (check.folded() == id.folded() || strings.HasPrefix(check.folded(), id.folded()+"-")) && len(id) > len(owner) {
			owner = id
		}
	}
	return owner
}

// Carry returns a contract that was written for the old spec, with its checks under their requirements'
// new ids and without those of the requirements that are gone. It also returns the checks that it left out.
func (r Revision) Carry(written *Contract) (carried *Contract, dropped []Check) {
	now := map[RequirementID]RequirementID{}
	oldIDs := slices.Clone(r.Removed)
	for is, was := range r.Before {
		now[was] = is
		oldIDs = append(oldIDs, was)
	}
	copied := *written
	copied.Requirements = nil
	for _, check := range written.Requirements {
		was := requirementOf(check.ID, oldIDs)
		if slices.Contains(r.Removed, was) {
			dropped = append(dropped, check)
			continue
		}
		if now[was] != was {
			check.ID = now[was] + check.ID[len(was):]
		}
		copied.Requirements = append(copied.Requirements, check)
	}
	return &copied, dropped
}

// Outdated returns the checks of a contract for the new spec whose commands were written for other words than their
// requirements have now: those of changed requirements, and those that stayed behind when the numbers moved.
// frozen is the contract for the old spec.
func (r Revision) Outdated(frozen, current *Contract) []Check {
	ids := slices.AppendSeq(slices.Clone(r.Added), maps.Keys(r.Before))
	carried, _ := r.Carry(frozen)
	var outdated []Check
	for _, check := range current.Requirements {
		id := requirementOf(check.ID, ids)
		isChanged := slices.Contains(r.Changed, id) && carried.has(check)
		stayedBehind := r.Before[id] != id && frozen.has(check) && !carried.has(check)
		if check.hasCommand() && (isChanged || stayedBehind) {
			outdated = append(outdated, check)
		}
	}
	return outdated
}

// Rewritten returns the checks of a contract for the new spec that frozen had too, with another command or of another kind.
func (r Revision) Rewritten(frozen, current *Contract) []Check {
	carried, _ := r.Carry(frozen)
	written := carried.indexByID()
	return slices.DeleteFunc(slices.Clone(current.Requirements), func(check Check) bool {
		at, found := written[check.ID.folded()]
		return !found || carried.has(check) && carried.Requirements[at].Kind == check.Kind
	})
}

// has reports whether the contract has a check of that id and command.
func (c *Contract) has(check Check) bool {
	return slices.ContainsFunc(c.Requirements, func(own Check) bool {
		return own.ID.folded() == check.ID.folded() && own.Command == check.Command
	})
}

// Unwritten returns the checks that need a command and have none.
func (c *Contract) Unwritten() []Check {
	return slices.DeleteFunc(slices.Clone(c.Requirements), func(check Check) bool { return check.hasCommand() || check.Kind == KindManual })
}
