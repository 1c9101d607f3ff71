package hygiene

import (
	"slices"

	"flow/hygiene/internal/api"
	"flow/hygiene/internal/blocks"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/nearby"
	"flow/hygiene/internal/trace"
)

// following is the search for edits that only follow the code's new names, imports and signatures.
type following struct {
	*change
	code   *api.Change
	finder *trace.Finder
	grown  nearby.Index[trace.Candidate]
	// old and now hold the tests' part of each edited file, by its path on that side.
	old, now map[string]*remainder
	// oldWords and words count the names in all of those.
	oldWords, words map[string]int
	renames         map[string]string
	// isConsistent is false once an old name has stood for two new ones, of which only one can be the same thing.
	isConsistent bool
	// keysMatter says that a snapshot changed, in which a test finds its expectation by its own name.
	keysMatter bool
}

// markFollowers takes the edits that only follow the code for no change to the old tests.
// The base's version of such a file cannot run on the new code, and the task's expects all that it did.
func (c *change) markFollowers(edits []TestEdit) {
	if !slices.ContainsFunc(edits, func(edit TestEdit) bool { return edit.Alters && edit.Before != nil }) {
		return
	}
	f := &following{change: c, code: c.codeChange(), renames: map[string]string{}, isConsistent: true}
	if !slices.ContainsFunc(edits, f.mustFollow) {
		return
	}
	f.read(edits)
	homes := map[*TestEdit][]string{} // for each follower, the files that its tests are now in
	for i := range edits {
		if paths, follows := f.follows(edits[i]); follows {
			homes[&edits[i]] = paths
		}
	}
	needed := f.withSoundHomes(homes)
	if !f.isConsistent || len(needed) == 0 {
		return
	}
	for edit := range homes {
		isNewHelper := edit.Before == nil && edit.Alters
		if slices.ContainsFunc(edit.paths(), func(name string) bool { return needed[name] }) || isNewHelper {
			edit.Follows, edit.Stays = true, true
			edit.Alters, edit.Revised, edit.Overcut, edit.Trimmed, edit.Unexcused = false, false, false, nil, nil
		}
	}
}

// mustFollow reports whether the base's version of an edited file uses a name that the code no longer has as it was.
func (f *following) mustFollow(edit TestEdit) bool {
	return edit.Alters && edit.Before != nil && slices.ContainsFunc(testsOf(edit, edit.Before).Lines, func(line string) bool {
		return slices.ContainsFunc(identifiers(line), f.code.Breaks)
	})
}

func testsOf(edit TestEdit, version *Version) *blocks.Text {
	if edit.Part == InlineTests {
		return readMixed(version).testsAlone()
	}
	return blocksOf(version)
}

func (f *following) read(edits []TestEdit) {
	f.finder, f.grown = trace.NewStrictFinder(f.code), f.grownTests()
	f.old, f.now, f.oldWords, f.words = map[string]*remainder{}, map[string]*remainder{}, map[string]int{}, map[string]int{}
	add := func(text *blocks.Text, from side, files map[string]*remainder, counts map[string]int) {
		r := uncut(text, from)
		r.cutTests(r.Top(), func(*model.Test) bool { return false }, func(string) bool { return false }, false)
		files[text.Path] = r
		for _, line := range text.Code {
			for _, word := range identifiers(line) {
				counts[word]++
			}
		}
	}
	for _, edit := range edits {
		f.keysMatter = f.keysMatter || edit.IsSnapshot() && edit.Alters
		if edit.isCode() {
			add(testsOf(edit, edit.Before), f.before, f.old, f.oldWords)
			add(testsOf(edit, edit.After), f.after, f.now, f.words)
		}
	}
}

// isCode reports whether the tests' part of an edit is source code on each side that it has.
func (e TestEdit) isCode() bool {
	if e.Part == InlineTests { // nothing else may have been put back
		marked, _ := readMixed(e.After).withTestsOf(readMixed(e.Before))
		return e.After != nil && (e.Trimmed != nil || string(marked) == string(e.OldInNew))
	}
	return e.OldInNew == nil && !slices.ContainsFunc([]*Version{e.Before, e.After}, func(version *Version) bool {
		return version != nil && (!version.isReadable() || readerOf(version.Path) == nil || isSnapshot(version.Path))
	})
}

// withSoundHomes drops each follower with a test that moved to a file which is none.
// It returns the paths of the files that must follow, and of those that their tests are now in.
func (f *following) withSoundHomes(homes map[*TestEdit][]string) map[string]bool {
	for before := -1; before != len(homes); {
		before = len(homes)
		sound := map[string]bool{}
		for edit := range homes {
			if edit.After != nil {
				sound[edit.After.Path] = true
			}
		}
		for edit, paths := range homes {
			if slices.ContainsFunc(paths, func(name string) bool { return !sound[name] }) {
				delete(homes, edit)
			}
		}
	}
	needed := map[string]bool{}
	for edit, paths := range homes {
		if f.mustFollow(*edit) {
			for _, name := range append(paths, edit.Path()) {
				needed[name] = true
			}
		}
	}
	return needed
}

// follows reports whether an edit leaves every old test without an excuse to do as it did, and where those now are.
func (f *following) follows(edit TestEdit) (homes []string, follows bool) {
	isByLine := slices.ContainsFunc(edit.paths(), func(name string) bool { return slices.Contains(f.readByLine, name) })
	if !edit.isCode() || isByLine || !f.keepsSetUp(edit) {
		return nil, false
	}
	if edit.Before == nil || f.before[edit.Before.Path] == nil {
		return nil, true
	}
	differs := differ{partner: f.tests.Partner, known: map[*model.Test]bool{}}
	for _, old := range f.before[edit.Before.Path].Tests {
		now := f.tests.Partner(old)
		if f.excuses.cover(old) || now == nil && old.IsSupport() || !f.old[edit.Before.Path].hasCodeOf(old) {
			continue
		}
		heirs := []*model.Test{now}
		if differs.test(old) || !slices.Equal(hookDigests(old), hookDigests(now)) {
			heirs = f.heirsOf(old)
		}
		if len(heirs) == 0 || !f.keepsWhatIsUnread(old, heirs) {
			return nil, false
		}
		for _, heir := range heirs {
			homes = append(homes, heir.File.Path)
		}
	}
	return homes, true
}

func hookDigests(test *model.Test) (digests []string) {
	for _, hook := range test.Hooks {
		if hook != nil {
			digests = append(digests, hook.Body.Digest)
		}
	}
	return digests
}

// heirsOf returns the tests that do exactly what an old one did, but for its excused cases. It returns nil if there are none.
func (f *following) heirsOf(old *model.Test) []*model.Test {
	wanted := []*model.Test{old}
	if slices.ContainsFunc(old.Cases, f.excuses.cover) {
		wanted = slices.DeleteFunc(slices.Clone(old.Cases), f.excuses.cover)
	}
	var heirs []*model.Test
	if partner := f.tests.Partner(old); partner != nil {
		heirs = append(heirs, partner)
	}
	for _, test := range wanted {
		legacy, survives := f.finder.Find(test, f.candidatesFor(old, f.grown))
		if !survives {
			return nil
		}
		for _, rename := range legacy.Renames {
			f.noteRename(rename.Old, rename.New)
		}
		heirs = append(heirs, legacy.Heirs...)
	}
	return heirs
}

func (f *following) noteRename(old, now string) {
	if earlier, isKnown := f.renames[old]; isKnown && earlier != now {
		f.isConsistent = false
	}
	f.renames[old] = now
}
