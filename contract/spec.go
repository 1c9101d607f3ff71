package contract

import (
	"slices"
)

// Spec is what flow takes from spec.md.
type Spec struct {
	SHA          string // the file's Hash
	Format       string // flow, OpenSpec, Spec Kit, Kiro, table or story
	Requirements []Requirement
	TestChanges  []TestChange
	Warnings     []Problem // lines that may have been meant to count and do not
	Unsettled    []Problem // open questions, which stop the freeze
}

// RequirementID names a requirement, as in "R1".
type RequirementID string

// Requirement is one thing that the task must achieve.
type Requirement struct {
	ID        RequirementID
	Title     string
	Line      int
	Scenarios []string // their names
}

// ParseSpec reads a spec. Its error is an *Error.
func ParseSpec(content []byte) (*Spec, error) {
	return parseSpec(content, func(doc *document) reading {
		found := readRequirements(doc)
		found.duplicates = duplicateRequirements(found.requirements)
		return found
	})
}

// ParseFrozenSpec reads a spec whose contract was frozen with these ids. It has
// the requirements that it had then, even if this release would find more in it.
func ParseFrozenSpec(content []byte, frozen []RequirementID) (*Spec, error) {
	return parseSpec(content, func(doc *document) reading {
		var best reading
		for _, found := range readings(doc) {
			kept := reading{format: found.format}
			wanted := map[RequirementID]bool{}
			for _, id := range frozen {
				wanted[id] = true
			}
			for _, requirement := range found.requirements {
				if wanted[requirement.ID] {
					kept.requirements = append(kept.requirements, requirement)
					delete(wanted, requirement.ID)
				}
			}
			if kept.weight() > best.weight() {
				best = kept
			}
		}
		return best
	})
}

func parseSpec(content []byte, read func(*document) reading) (*Spec, error) {
	source, err := decode(content)
	if err != nil {
		return nil, err
	}
	doc, err := readMarkdown(withoutTemplate(source))
	if err != nil {
		return nil, err
	}
	if unfilled := placeholdersIn(doc); len(unfilled) > 0 {
		return nil, refuse(unfilled...)
	}
	found := read(doc)
	changes, changeProblems, changeWarnings := readTestChanges(doc)

	warnings := slices.Concat(doc.unclosed, found.warnings)
	problems := slices.Concat(found.problems, found.duplicates, changeProblems)
	if len(found.problems) > 0 {
		// A line that was not taken is the likeliest reason for what is missing.
		problems = append(problems, warnings...)
	}
	if len(problems) > 0 {
		return nil, refuse(problems...)
	}
	return &Spec{
		SHA:          Hash(content),
		Format:       found.format.name,
		Unsettled:    unsettled(doc),
		Requirements: found.requirements,
		TestChanges:  changes,
		Warnings:     inLineOrder(append(warnings, changeWarnings...)),
	}, nil
}

func duplicateRequirements(requirements []Requirement) []Problem {
	var problems []Problem
	firstLine := map[string]int{}
	for _, requirement := range requirements {
		if first, seen := firstLine[requirement.ID.folded()]; seen {
			problems = append(problems, problemAt(requirement.Line,
				"%s is already the requirement on line %d; give each requirement a number of its own",
				requirement.ID, first))
			continue
		}
		firstLine[requirement.ID.folded()] = requirement.Line
	}
	return problems
}
