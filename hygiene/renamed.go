package hygiene

import (
	"path"
	"slices"

	"flow/hygiene/internal/api"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/trace"
)

// renamedTests returns the old tests and cases that were renamed, merged, split or folded into a table with every
// input and assertion. Each comes with its heirs, the top-level tests that now do its work.
func (c *change) renamedTests() map[*model.Test][]*model.Test {
	displaced := slices.Clone(c.tests.Lost)
	for _, pair := range c.tests.Pairs {
		if pair.Renamed {
			displaced = append(displaced, pair.Before)
		}
	}
	if len(displaced) == 0 {
		return nil
	}
	renamed := map[*model.Test][]*model.Test{}
	finder, grown := trace.NewFinder(c.codeChange()), c.grownTests()
	for _, old := range displaced {
		legacy, survives := finder.Find(old, c.candidatesFor(old, grown))
		if partner := c.tests.Partner(old); legacy.Heirs == nil && partner != nil { // it does nothing, as before
			legacy.Heirs = []*model.Test{partner}
		}
		if survives && legacy.Heirs != nil {
			renamed[old] = legacy.Heirs
		} else if heir := c.heirByLine(old); heir != nil {
			renamed[old] = []*model.Test{heir}
		}
	}
	return renamed
}

// grownTests returns the top-level tests that are new or changed.
func (c *change) grownTests() []trace.Candidate {
	var grown []trace.Candidate
	for _, revision := range c.revisions() {
		if revision.After.Kind == model.Function {
			grown = append(grown, trace.Candidate{Test: revision.After, Past: revision.Before})
		}
	}
	return grown
}

// candidatesFor returns the tests that may have taken over from an old one: what its own test has become,
// and then those of the grown tests in its folder that run wherever it did.
func (c *change) candidatesFor(old *model.Test, grown []trace.Candidate) []trace.Candidate {
	root := old.Root()
	own, folders := c.tests.Partner(root), []string{path.Dir(root.File.Path)}
	for _, file := range c.byPath[root.File.Path] {
		if file.After != nil {
			folders = append(folders, path.Dir(file.After.Path))
		}
	}
	var near, far []trace.Candidate
	if own != nil {
		near = append(near, trace.Candidate{Test: own})
	}
	for _, candidate := range grown {
		test := candidate.Test
		runsLess := test.Indirect && !root.Indirect || test.File.Constraint != nil && test.File.Constraint.Narrows(root.File.Constraint)
		switch {
		case test == own || runsLess || root.IsSupport():
		case test.File.Path == root.File.Path:
			near = append(near, candidate)
		case slices.Contains(folders, path.Dir(test.File.Path)):
			far = append(far, candidate)
		}
	}
	return append(near, far...)
}

// codeChange returns what the change does to the names and signatures of the code under test.
func (c *change) codeChange() *api.Change {
	sources := func(side func(File) *Version) (all []model.Source) {
		for _, file := range c.Files {
			if version := side(file); version.isReadable() && IsProductCode(version.Path, nil) && version.isProgram() {
				all = append(all, model.Source{Path: version.Path, Content: version.codeAlone()})
			}
		}
		return all
	}
	return api.Compare(sources(File.before), sources(File.after))
}

// codeAlone returns a file of code less the tests that are in it.
func (v *Version) codeAlone() []byte {
	if !v.mayMixTests() {
		return []byte(v.text())
	}
	code, _ := readMixed(v).withTestsOf(readMixed(nil))
	return code
}
