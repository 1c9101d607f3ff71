package skips

import (
	"slices"
	"strings"
	"unicode"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// MayReword reports whether the skips that a test has gained may only say in other words what those did that it lost.
// Each needs a lost one of its own, so that a further way to skip is never taken for that.
// Nor is a condition that is written as it was, and has been given another meaning.
func MayReword(before, after *model.Test, gained []model.Skip) bool {
	written := writtenConditions(after)
	if !slices.ContainsFunc(writtenConditions(before), func(old *model.Node) bool { return !slices.ContainsFunc(written, old.Equal) }) {
		return false
	}
	lost := slices.DeleteFunc(slices.Clone(before.Skips), func(old model.Skip) bool {
		return slices.ContainsFunc(after.Skips, func(now model.Skip) bool { return old.When.Implies(now.When) || now.When.Implies(old.When) })
	})
	for _, now := range gained {
		at := slices.IndexFunc(lost, func(old model.Skip) bool { return old.Effect == now.Effect && asksOtherwise(old.When, now.When) })
		if at < 0 {
			return false
		}
		lost = slices.Delete(lost, at, at+1)
	}
	return true
}

// writtenConditions returns the conditions of the skips in a test and its helpers, as they stand in the source.
func writtenConditions(test *model.Test) (conditions []*model.Node) {
	for _, source := range append([]*model.Test{test}, test.Calls...) {
		marks := slices.Clone(source.Marks)
		for node := range source.Code.All() {
			marks = append(marks, node.Marks()...)
			if node.Is(model.If) && node.Has(model.SkipTest) {
				conditions = append(conditions, node.Kid(0))
			}
		}
		for _, mark := range marks {
			conditions = append(conditions, mark.When)
		}
	}
	return conditions
}

// asksOtherwise reports whether each condition asks about something that the other does not. One that asks the same
// things or fewer wants other answers.
func asksOtherwise(old, now model.Condition) bool {
	had, has := collect(old, subjectsOf), collect(now, subjectsOf)
	gained := without(collect(now, (*model.Node).Words), collect(old, (*model.Node).Words))
	return len(without(had, has)) > 0 && len(without(has, had)) > 0 && !slices.ContainsFunc(gained, isTelling)
}

// isTelling reports whether a word that is new in a condition shows a change of meaning: it names a platform, a switch
// of the run or an expected failure. So does a digest, which stands for code that is too large to compare.
func isTelling(word string) bool {
	const telling = "linux unix posix windows win32 macos mac darwin env environ getenv lookupenv getproperty short ci isci panics"
	parts := strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return model.IsDigest(word) || slices.ContainsFunc(parts, func(part string) bool { return strs.Listed(telling, part) })
}

// subjectsOf returns the names of what a term asks about, less the values that it compares or passes.
func subjectsOf(term *model.Node) []string {
	switch {
	case term.Is(model.Name): // a reader may spell a setting with its value, as in cfg:feature:std
		if at := strings.LastIndexByte(term.Text, ':'); at >= 0 {
			return []string{term.Text[:at]}
		}
		return []string{term.Text}
	case term.Is(model.Member):
		return append(subjectsOf(term.Kid(0)), term.Text)
	case term == nil:
		return nil
	}
	return subjectsOf(term.Kid(0))
}

func collect(when model.Condition, words func(*model.Node) []string) (all []string) {
	for _, term := range when {
		all = append(all, words(term.Code)...)
	}
	return all
}

func without(some, others []string) []string {
	return slices.DeleteFunc(slices.Clone(some), func(word string) bool { return slices.Contains(others, word) })
}
