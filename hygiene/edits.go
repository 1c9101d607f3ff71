package hygiene

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/internal/redact"
)

// Part is how much of a changed file belongs to the tests.
type Part int

const (
	// WholeFile is a test file, or a helper, fixture or snapshot among the tests.
	WholeFile Part = iota
	// InlineTests are tests within a file of code.
	InlineTests
	// Surroundings lie outside the tests and bear on them: start-up files, a runner's settings, helpers and data.
	// They may turn out to be part of the work.
	Surroundings
)

// TestEdit is a change to something that is not code under test.
type TestEdit struct {
	File
	Part Part
	// Alters marks an edit that may change what an old test with no excuse does. Whole new tests do not.
	Alters bool
	// Revised marks a file whose old content was changed, rather than only added to.
	// Of inline tests it says that an input or an assertion was.
	Revised bool
	// Excused marks a file that the task's test changes or waivers cover, by its path or by a test in it.
	Excused bool
	// Unexcused is set if the edits to an excused file bear on other tests too.
	// It is the new content with those put back as they were.
	Unexcused []byte

	// Follows marks a file whose tests only follow the code's new names, imports and signatures.
	Follows bool

	// Stays marks a file that the old tests run with as the task has it: new data, an excused fixture, or one that Follows.
	Stays bool
	// Trimmed is set if the base's version has excused tests. It is that version without them.
	// It is empty, and not nil, if nothing of use is then left.
	Trimmed []byte
	// Overcut says that Trimmed lacks a whole test for the sake of one excused case. Unexcused has its other cases.
	Overcut bool
	// OldInNew and NewInOld are set where code and tests share a file. OldInNew is the task's code with the base's
	// tests, less the excused ones. NewInOld is the base's code with the task's tests.
	OldInNew, NewInOld []byte

	outline outline
	added   []*model.Test
	// newTests holds the identities of the tests that WithoutNewTests cuts out.
	newTests map[string]bool
}

// Path returns the path that the file had, or the one that it has if it is new.
func (e TestEdit) Path() string { return e.paths()[0] }

// AddsTests reports whether the file holds a test that the base lacks.
func (e TestEdit) AddsTests() bool {
	return e.After != nil && slices.ContainsFunc(e.added, func(test *model.Test) bool {
		return !test.IsSupport() && test.Position.Path == e.After.Path
	})
}

// TestPaths widens what counts among the tests.
type TestPaths struct {
	// Globs match further test files.
	Globs []string
	// Surroundings lists further files that only the tests use.
	Surroundings []string
}

// TestEdits picks out of a diff all that is not code under test.
// Shared lists the files in which tests changed that cannot be parted from the code around them.
func TestEdits(diff Diff, task *Task, also TestPaths) (edits []TestEdit, shared []string) {
	c := readChange(diff, task)
	revised, inline := c.revisedTests(), c.filesWithChangedTests()
	c.excuseWaived(revised)
	isTests := func(name string) bool {
		_, listed := firstCovering(also.Globs, name)
		return listed || belongsToTests(name)
	}
	for _, file := range diff.Files {
		edit := TestEdit{File: file, added: c.tests.Added}
		paths, old := file.paths(), revised[edit.Path()]
		last := paths[len(paths)-1]
		switch manifest := withOldRunnerSettings(file); {
		case slices.ContainsFunc(paths, isTests):
			c.weigh(&edit, old)
		case file.Before.mayMixTests() || file.After.mayMixTests():
			changed, parted := c.weighInline(&edit, old)
			if !parted {
				shared = append(shared, last)
			}
			if hasExamples := c.weighExamples(&edit); !changed && !hasExamples {
				continue
			}
		case manifest != nil:
			c.weighSurroundings(&edit)
			edit.OldInNew = manifest
		case slices.ContainsFunc(paths, startsTests), slices.Contains(also.Surroundings, edit.Path()),
			file.Before != nil && (servesTests(edit.Path()) || IsCheckScript(edit.Path())) && !inline[last]:
			c.weighSurroundings(&edit)
		default:
			if inline[last] {
				shared = append(shared, last)
			}
			if !c.weighExamples(&edit) {
				continue
			}
		}
		edits = append(edits, edit)
	}
	c.markFollowers(edits)
	c.noteNewTests(edits)
	return edits, shared
}

// excuseWaived spares a person from excusing the same change to a test twice.
func (c *change) excuseWaived(revised map[string][]*model.Test) {
	if c.task == nil || len(c.task.Waived) == 0 {
		return
	}
	c.redactor = redact.New(nil) // publish takes one, though only the fingerprints matter here
	var patterns []string
	for _, rule := range rules() {
		// To accept a new name is not to let the test expect something else.
		if !strs.HasPrefix(string(rule.name), "test-", "assertion-") || rule.name == testRenamedRule().name {
			continue
		}
		violations := rule.check(c)
		for i, finding := range c.publish(rule.name, Error, violations) {
			if finding.Waived && (rule.name == testConfigRule().name || c.isLostUnread(finding.Path)) {
				patterns = append(patterns, finding.Path)
			}
			for _, test := range revised[finding.Path] {
				if names := test.Names(); finding.Waived && len(names) <= len(violations[i].content) && slices.Equal(names, violations[i].content[:len(names)]) {
					patterns = append(patterns, strings.Join(names, "/"))
				}
			}
		}
	}
	c.excuses = newExcuses(&Task{TestChanges: slices.Concat(c.task.TestChanges, patterns)}, c.before.sorted())
}

// revisedTests returns the old tests, cases and helpers that changed or went, by the path that they were in.
func (c *change) revisedTests() map[string][]*model.Test {
	revised := map[string][]*model.Test{}
	note := func(test *model.Test) { revised[test.Position.Path] = append(revised[test.Position.Path], test) }
	for _, test := range c.tests.Lost {
		note(test)
	}
	for _, pair := range c.tests.Pairs {
		if pair.Renamed || pair.Before.Body.Digest != pair.After.Body.Digest {
			note(pair.Before)
		}
	}
	return revised
}

func (c *change) filesWithChangedTests() map[string]bool {
	files := map[string]bool{}
	for _, test := range c.tests.Added {
		files[test.Position.Path] = files[test.Position.Path] || !test.IsSupport()
	}
	for name, tests := range c.revisedTests() {
		files[name] = files[name] || slices.ContainsFunc(tests, func(test *model.Test) bool { return !test.IsSupport() })
	}
	return files
}
