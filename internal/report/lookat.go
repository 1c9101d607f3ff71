package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flow/internal/text"
	"flow/ledger"
)

// Concern is one kind of thing that the evidence does not cover, with the places where it is.
type Concern struct {
	Kind    string  `json:"kind"`
	Summary string  `json:"summary"`
	Places  []Place `json:"places"`
}

// Place is a file, a line of one, or something that is in no file. Any of its fields may be empty.
type Place struct {
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	Note string `json:"note,omitempty"`
}

func (p Place) where() string { return ledger.Finding{Path: p.Path, Line: p.Line}.Place() }

// String is the concern on one line, safe to print.
func (c Concern) String() string {
	var places []string
	for _, place := range c.Places {
		places = append(places, cmp.Or(place.where(), place.Note))
	}
	return c.Summary + ": " + text.List(slices.Compact(places))
}

// concerns is ranked: first what a person has objected to, then what can do harm that no test would see, and last what is seldom wrong.
var concerns = []struct {
	kind, summary string
	places        func(*Evidence) []Place
}{
	{"objection", "Objections that are still open", openObjections},
	{"old-check", "Requirements that changed and kept their old check", oldChecks},
	{"deployment", "Deployment files", filesOfKind(DeploymentFile)},
	{"ci", "CI files", filesOfKind(CIFile)},
	{"dependencies", "Dependency files", filesOfKind(DependencyFile)},
	{"waived", "Findings that a person waived", waivedFindings},
	{"excused", "Old tests that were allowed to change", excusedTests},
	{"mutant", "Code that can be broken without a test failing", survivingMutants},
	{"unexercised", "Changes that no check is known to exercise", unexercisedChanges},
	{"requirement", "Requirements that are not shown", unshownRequirements},
	{"warning", "Warnings", warnings},
	{"docs", "Documents that no check reads", unreadDocuments},
	{"known-failure", "Tests that fail on the base too", knownFailures},
}

// lookAt returns the concerns that have a place, in their rank.
func (e *Evidence) lookAt() []Concern {
	found := []Concern{}
	for _, concern := range concerns {
		if places := concern.places(e); len(places) > 0 {
			found = append(found, Concern{Kind: concern.kind, Summary: concern.summary, Places: places})
		}
	}
	return found
}

func openObjections(e *Evidence) (places []Place) {
	for _, objection := range e.Objections {
		places = append(places, Place{Note: fmt.Sprintf("%s: %s", objection.Actor, objection.Text)})
	}
	return places
}

func oldChecks(e *Evidence) (places []Place) {
	for _, requirement := range e.Requirements {
		if requirement.OldCheck {
			places = append(places, Place{Note: requirement.ID + ": " + requirement.Statement})
		}
	}
	return places
}

// files returns the changed files, the largest change first.
func (e *Evidence) files() []File {
	if e.Change == nil {
		return nil
	}
	return slices.SortedStableFunc(slices.Values(e.Change.Files), func(a, b File) int { return b.Added + b.Deleted - a.Added - a.Deleted })
}

func filesOfKind(kind FileKind) func(*Evidence) []Place {
	return func(e *Evidence) (places []Place) {
		for _, file := range e.files() {
			if file.Kind == kind {
				places = append(places, file.place())
			}
		}
		return places
	}
}

// place tells of a file that is gone, since its name alone would mislead.
func (f File) place() Place {
	if f.Status == Deleted {
		return Place{Path: f.Path, Note: "deleted"}
	}
	return Place{Path: f.Path}
}

func (f Finding) isWaived() bool { return f.Waived || f.WaivedBy != "" }

func (f Finding) isMutant() bool { return f.Rule == ledger.UnnoticedRule || f.Rule == ledger.UnrunRule }

func (e *Evidence) findingsWhere(wanted func(Finding) bool) (places []Place) {
	for _, finding := range e.Findings {
		if !wanted(finding) {
			continue
		}
		place := Place{Path: finding.Path, Line: finding.Line, Note: finding.Message}
		if finding.WaivedBy != "" {
			place.Note += fmt.Sprintf(" (%s: %s)", finding.WaivedBy, finding.Reason)
		}
		places = append(places, place)
	}
	return places
}

func waivedFindings(e *Evidence) []Place { return e.findingsWhere(Finding.isWaived) }

func survivingMutants(e *Evidence) []Place {
	return e.findingsWhere(func(f Finding) bool { return e.isJudged && f.isMutant() && !f.isWaived() })
}

func warnings(e *Evidence) []Place {
	return e.findingsWhere(func(f Finding) bool { return e.isJudged && f.Severity == "warning" && !f.isMutant() && !f.isWaived() })
}

// excusedTests leaves out a test that a waived finding names already.
func excusedTests(e *Evidence) (places []Place) {
	if e.Change == nil {
		return nil
	}
	hasTest := map[string]bool{}
	for _, test := range e.Change.Tests {
		hasTest[test.Path] = true
		isListed := slices.ContainsFunc(e.Findings, func(f Finding) bool {
			return f.isWaived() && f.Path == test.Path && slices.Contains(strings.Fields(f.Message), cmp.Or(test.OldName, test.Test))
		})
		if test.Excused && !isListed {
			places = append(places, Place{Path: test.Path, Line: test.Line, Note: test.Test + " is " + test.Status.word()})
		}
	}
	for _, file := range e.files() {
		if file.Excused && !hasTest[file.Path] {
			places = append(places, file.place())
		}
	}
	return places
}

// unexercisedChanges returns whole files first, and then the parts of other files that were never broken on purpose.
func unexercisedChanges(e *Evidence) []Place {
	var files, functions []Place
	for _, file := range e.files() {
		if file.Kind != CodeFile && file.Kind != OtherFile {
			continue
		}
		untried := slices.DeleteFunc(slices.Clone(file.Functions), func(function ledger.Span) bool {
			return slices.Contains(file.noticed, function) || e.survivorIn(function) != nil
		})
		isListed := len(file.Functions) > 0 && len(untried) == 0 // among the mutants, if at all
		switch {
		case file.Exercised == "" && !isListed:
			files = append(files, file.place())
		case len(untried) > 0 && len(file.Functions) > 1:
			var names []string
			for _, function := range untried {
				names = append(names, function.Function)
			}
			functions = append(functions, Place{Path: file.Path, Line: untried[0].First, Note: text.List(names)})
		}
		if line := file.strayEdit(); line > 0 && (file.Exercised != "" || isListed) {
			functions = append(functions, Place{Path: file.Path, Line: line, Note: "an old line, outside the functions that flow breaks to try the tests"})
		}
	}
	return append(files, functions...)
}

// strayEdit returns the first place where a file with changed functions loses a line outside them, as when a constant is altered, or 0.
func (f File) strayEdit() int {
	if len(f.Functions) == 0 {
		return 0
	}
	for _, line := range parseHunks(f.Patch) {
		if line.Sign == "-" && !isTrivial(line.Text) && !slices.ContainsFunc(f.Functions, line.isIn) {
			return line.at
		}
	}
	return 0
}

// survivorIn returns the finding that a function can be broken at its start without a test failing, or nil.
func (e *Evidence) survivorIn(function ledger.Span) *Finding {
	for _, finding := range e.Findings {
		if e.isJudged && finding.Rule == ledger.UnnoticedRule && finding.Path == function.Path && finding.Line == function.First {
			return &finding
		}
	}
	return nil
}

func unshownRequirements(e *Evidence) (places []Place) {
	for _, requirement := range e.Requirements {
		if requirement.After != nil && requirement.After.Status == ledger.NotShown {
			places = append(places, Place{Note: requirement.ID + ": " + requirement.After.Summary})
		}
	}
	return places
}

func knownFailures(e *Evidence) (places []Place) {
	for _, known := range e.Known {
		place := Place{Note: known.Test}
		if known.Flaky {
			place.Note += " (flaky)"
		}
		if !slices.Contains(places, place) { // several checks may run it
			places = append(places, place)
		}
	}
	return places
}

func unreadDocuments(e *Evidence) (places []Place) {
	for _, file := range e.files() {
		if file.Kind == ProseFile && file.Exercised == "" {
			places = append(places, file.place())
		}
	}
	return places
}
