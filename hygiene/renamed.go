package hygiene

import (
	"path"
	"slices"

	"flow/hygiene/internal/api"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/nearby"
	"flow/hygiene/internal/trace"
)

// succession is what became of an old test that is gone under its name.
type succession struct {
	// heirs holds the top-level tests that now do its work.
	heirs []*model.Test
	// doubtful says that they have all of its values and assertions, and give its input in another form.
	doubtful bool
}

// findRenamedTests returns the old tests and cases that were renamed, merged, split or folded into a table with every
// input and assertion.
func (c *change) findRenamedTests() map[*model.Test]succession {
	displaced := slices.Clone(c.tests.Lost)
	for _, pair := range c.tests.Pairs {
		if pair.Renamed {
			displaced = append(displaced, pair.Before)
		}
	}
	if len(displaced) == 0 {
		return nil
	}
	renamed, code, grown := map[*model.Test]succession{}, c.codeChange(), c.grownTests()
	finder, lenient := trace.NewFinder(code), trace.NewLenientFinder(code)
	for _, old := range displaced {
		candidates := c.candidatesFor(old, grown)
		legacy, survives := finder.Find(old, candidates)
		if partner := c.tests.Partner(old); legacy.Heirs == nil && partner != nil { // it does nothing, as before
			legacy.Heirs = []*model.Test{partner}
		}
		if survives && legacy.Heirs != nil {
			renamed[old] = succession{heirs: legacy.Heirs}
			continue
		}
		if heir := c.heirByLine(old); heir != nil {
			renamed[old] = succession{heirs: []*model.Test{heir}}
			continue
		}
		if slices.ContainsFunc(wordsOfTest(old.Root()), code.Breaks) { // it may have followed its code to another folder
			candidates = c.candidatesAnywhere(old, grown)
		}
		if legacy, _ := lenient.Find(old, candidates); legacy.Heirs != nil {
			renamed[old] = succession{heirs: legacy.Heirs, doubtful: true}
		}
	}
	return renamed
}

// grownTests returns the top-level tests that are new or changed.
func (c *change) grownTests() nearby.Index[trace.Candidate] {
	var grown []trace.Candidate
	for _, revision := range c.revisions() {
		if revision.After.Kind == model.Function {
			grown = append(grown, trace.Candidate{Test: revision.After, Past: revision.Before})
		}
	}
	return nearby.New(grown, func(candidate trace.Candidate) []string { return wordsOfTest(candidate.Test) })
}

// wordsOfTest returns the names and values in a test and its cases.
func wordsOfTest(test *model.Test) []string {
	words := test.Code.Words()
	for _, child := range test.Cases {
		words = append(words, wordsOfTest(child)...)
	}
	return words
}

// candidatesFor returns the tests in an old one's folder that may have taken over from it.
func (c *change) candidatesFor(old *model.Test, grown nearby.Index[trace.Candidate]) []trace.Candidate {
	root := old.Root()
	folders := []string{path.Dir(root.File.Path)}
	for _, file := range c.byPath[root.File.Path] {
		if file.After != nil {
			folders = append(folders, path.Dir(file.After.Path))
		}
	}
	return slices.DeleteFunc(c.candidatesAnywhere(old, grown), func(candidate trace.Candidate) bool {
		return candidate.Test != c.tests.Partner(root) && !slices.Contains(folders, path.Dir(candidate.Test.File.Path))
	})
}

// candidatesAnywhere returns what an old test's own top-level test has become, and then those of the grown tests that run wherever it did.
func (c *change) candidatesAnywhere(old *model.Test, grown nearby.Index[trace.Candidate]) []trace.Candidate {
	root := old.Root()
	own := c.tests.Partner(root)
	var near, far []trace.Candidate
	if own != nil {
		near = append(near, trace.Candidate{Test: own})
	}
	place := float64(root.Position.Line) / float64(max(1, root.File.Tests[len(root.File.Tests)-1].Position.Line))
	for _, candidate := range grown.Near(place, func() []string { return wordsOfTest(old) }) {
		test := candidate.Test
		runsLess := test.Indirect && !root.Indirect || test.File.Constraint != nil && test.File.Constraint.Narrows(root.File.Constraint)
		switch {
		case test == own || runsLess || root.IsSupport():
		case test.File.Path == root.File.Path:
			near = append(near, candidate)
		default:
			far = append(far, candidate)
		}
	}
	return append(near, far...)
}

// compareCode returns what the change does to the names and signatures of the code under test.
func (c *change) compareCode() *api.Change {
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
