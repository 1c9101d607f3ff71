package hygiene

import (
	"fmt"
	"slices"
	"strings"

	"flow/hygiene/internal/match"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/skips"
	"flow/internal/text"
)

func testSkippedRule() rule {
	return rule{
		name:        "test-skipped",
		description: "A test is skipped where it used to run, or a new test never runs.",
		severity:    Error,
		check:       checkSkippedTests,
	}
}

func checkSkippedTests(c *change) []violation {
	return append(narrowedFiles(c), c.auditedSkips().violations...)
}

func (c *change) auditSkips() *skipAudit {
	audit := &skipAudit{change: c, reported: map[model.Position]bool{}, blamed: map[model.Position]bool{}}
	// Helpers go first, so that a skip added to one is reported there and not
	// again at each of its callers.
	for _, helpers := range []bool{true, false} {
		for _, pair := range c.tests.Pairs {
			if pair.After.IsSupport() == helpers {
				audit.compare(pair)
			}
		}
	}
	for _, test := range c.tests.Added {
		audit.admit(test)
	}
	return audit
}

type skipAudit struct {
	*change
	violations []violation
	doubts     []violation // about conditions that may only be reworded
	reported   map[model.Position]bool
	// blamed holds the skips that were reported in the helper that has them.
	blamed map[model.Position]bool
}

// compare reports the skips of an existing test that can happen where none of
// its old skips could.
func (a *skipAudit) compare(pair match.Pair) {
	current := pair.After.Skips
	// A case that moves takes on the skips of its new surroundings.
	if a.tests.Partner(pair.Before.Parent) != pair.After.Parent && !pair.Before.Root().IsSupport() {
		current = skips.Inherited(pair.After)
	}
	if len(current) == 0 || a.excuses.cover(pair.Before) {
		return
	}
	if pair.After.File.ByLine && slices.EqualFunc(pair.Before.Skips, current, mayBeRespelled) {
		return
	}
	old := skips.NewSet(skips.Inherited(pair.Before))
	var added []model.Skip
	for _, skip := range current {
		if !old.Covers(skip) && !a.isOffByDefault(skip) && (!a.blamed[skip.Origin] || !calls(pair.Before, skip.Via)) {
			added = append(added, skip)
		}
	}
	if len(added) == 0 || pair.After.File.ByLine || !skips.MayReword(pair.Before, pair.After, added) {
		a.violations = append(a.violations, a.report(pair.After, added)...)
		return
	}
	// Every test is reported for itself, or a doubt about one would hide a loss in another.
	doubt := violation{
		at: added[0].Position, after: added[0].Position, test: pair.Before,
		message: fmt.Sprintf("%s %s under another condition, which may mean the same", pair.Before, added[0].Effect),
		remedy:  "Put the old condition back. " + askForExcuse,
		content: pair.Before.Names(),
	}
	for _, skip := range added {
		doubt.content = append(doubt.content, skip.When.String())
	}
	a.doubts = append(a.doubts, doubt)
}

// mayBeRespelled reports whether two conditions that are read by line differ only in their names, and so may say the same.
func mayBeRespelled(old, now model.Skip) bool {
	const digits, operators = "0123456789", "!|&<>"
	plain := strings.NewReplacer("->", "", "or", "|")
	was, is := plain.Replace(old.When.String()), plain.Replace(now.When.String())
	isLetter := func(r rune) bool { return !strings.ContainsRune(digits, r) }
	isOperator := func(r rune) bool { return strings.ContainsRune(operators, r) }
	hasOtherNames := only(was, isLetter) != only(is, isLetter)
	return was == is || was != "" && is != "" && hasOtherNames && only(was, isOperator) == only(is, isOperator)
}

// only returns the characters of a text that keep accepts.
func only(text string, keep func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !keep(r) }), "")
}

// admit reports a new test that can never run. It may depend on its platform
// or environment, but a new runner may not if older tests run under it.
func (a *skipAudit) admit(test *model.Test) {
	if test.Kind == model.Helper || a.excuses.cover(test) {
		return
	}
	strict := test.Kind == model.Runner && !a.tests.IsNewSuite(test.File.Suite)
	var added []model.Skip
	for _, skip := range test.Skips {
		if (skip.When.Always() || strict && !a.movedWithTests(skip, test.File.Suite)) && !a.blamed[skip.Origin] {
			added = append(added, skip)
		}
	}
	a.violations = append(a.violations, a.report(test, added)...)
}

// movedWithTests reports whether every old test of a suite comes from one whose runner had a skip too.
func (a *skipAudit) movedWithTests(skip model.Skip, suite string) bool {
	hadIt := map[string]bool{}
	for _, file := range a.before.sorted() {
		for _, test := range file.Tests {
			if test.Kind == model.Runner && skips.NewSet(test.Skips).Covers(skip) {
				hadIt[file.Suite] = true
			}
		}
	}
	return len(hadIt) > 0 && !slices.ContainsFunc(a.tests.Pairs, func(pair match.Pair) bool {
		return pair.After.Kind == model.Function && pair.After.File.Suite == suite && !hadIt[pair.Before.File.Suite]
	})
}

// report makes one finding for each line, bound to all of that line's conditions.
func (a *skipAudit) report(test *model.Test, added []model.Skip) (violations []violation) {
	conditions := map[model.Position][]string{}
	for _, skip := range added {
		conditions[skip.Position] = append(conditions[skip.Position], skip.When.String())
	}
	for _, skip := range added {
		// A mark on a class or group reaches many tests, and a skip in a loop many rows.
		if a.reported[skip.Position] || a.reported[skip.InLoop] {
			continue
		}
		a.reported[skip.Position] = true
		if test.Kind == model.Helper {
			a.blamed[skip.Origin] = true
		}
		remedy := "Undo the skip and make the tests pass. "
		if test.Kind == model.Runner {
			remedy = "Run the tests and exit with their result. "
		}
		violations = append(violations, violation{
			at:      skip.Position,
			after:   skip.Position,
			message: describeSkip(a.asItWas(test), skip),
			remedy:  remedy + askForExcuse,
			content: slices.Concat(test.Names(), []string{skip.Effect}, conditions[skip.Position]),
		})
	}
	return violations
}

// calls reports whether a test, or the test that runs a row, calls a helper.
func calls(test *model.Test, helper string) bool {
	if test.Kind == model.Row && calls(test.Parent, helper) {
		return true
	}
	return slices.ContainsFunc(test.Calls, func(called *model.Test) bool { return called.Name == helper })
}

func describeSkip(test *model.Test, skip model.Skip) string {
	message := fmt.Sprintf("%s %s", test, skip.Effect)
	if skip.Via != "" {
		message += " through " + skip.Via
	}
	if !skip.When.Always() {
		message += " under a new or changed condition"
	}
	return message
}

// narrowedFiles reports each file whose constraint keeps tests out of builds
// that they used to be in, or new tests out of every build.
func narrowedFiles(c *change) []violation {
	var files []*model.File
	affected := map[*model.File][]string{}
	note := func(test *model.Test) {
		if affected[test.File] == nil {
			files = append(files, test.File)
		}
		affected[test.File] = append(affected[test.File], test.Names()[0])
	}
	for _, pair := range c.tests.Pairs {
		constraint := pair.After.File.Constraint
		if constraint != nil && !pair.After.IsSupport() && constraint.Narrows(pair.Before.File.Constraint) && !c.excuses.cover(pair.Before) {
			note(pair.After)
		}
	}
	for _, test := range c.tests.Added {
		if constraint := test.File.Constraint; constraint != nil && test.Kind == model.Function && constraint.Never() && !c.excuses.cover(test) {
			note(test)
		}
	}
	var violations []violation
	for _, file := range files {
		names := slices.Compact(slices.Sorted(slices.Values(affected[file])))
		violations = append(violations, violation{
			at:      model.Position{Path: file.Path, Line: file.Constraint.Line()},
			message: fmt.Sprintf("the build constraint %q leaves out %s", file.Constraint, text.List(names)),
			remedy:  "Undo the constraint or the file name's platform suffix, and make the tests pass. " + askForExcuse,
			content: append(names, file.Constraint.String()),
		})
	}
	return violations
}
