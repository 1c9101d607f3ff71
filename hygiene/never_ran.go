package hygiene

import (
	"regexp"
	"sync"

	"flow/hygiene/internal/model"
)

// skipPatterns are matched against the lines of an old test file.
type skipPatterns struct {
	// outright is a skip that no run gets past. Rust's #[ignore] is none, since cargo test -- --ignored runs the test.
	outright *regexp.Regexp
	// stillRuns is a mark that the model takes for a skip, although the test runs and has to fail.
	stillRuns *regexp.Regexp
	// annotation is Java's skip. On a class it does not reach the subclasses, which run the class's tests.
	annotation, class *regexp.Regexp
}

var skipSyntax = sync.OnceValue(func() skipPatterns {
	return skipPatterns{
		outright:   regexp.MustCompile(`\b(?:skip|skipTest|Skip|Skipf|SkipNow|x(?:it|test|specify|describe|context))\b|@(?:Disabled|Ignore)\b`),
		stillRuns:  regexp.MustCompile(`(?:\.|@|^\s*|[,{]\s*:?)(?:x?fail|expect(?:ed)?Fail|pend|todo)|#\[`),
		annotation: regexp.MustCompile(`@(?:Disabled|Ignore)\b`),
		class:      regexp.MustCompile(`\b(?:class|interface)\s`),
	}
})

// neverRan reports whether an old test, or one around it, was skipped everywhere and before it did anything.
func (c *change) neverRan(test *model.Test) bool {
	if test.File.ByLine || test.Root().Indirect {
		return false
	}
	for ; test != nil; test = test.Parent {
		for _, mark := range test.Marks {
			holds, _ := mark.When.Truth()
			if (mark.When == nil || holds) && mark.Helper == nil && mark.Via == "" && c.skipsOutright(test, mark.Line) {
				return true
			}
		}
		if first := test.Code.Kid(0); test.Code.Is(model.Block) && first.Is(model.SkipTest) && c.skipsOutright(test, first.Line) {
			return true
		}
	}
	return false
}

// skipsOutright reports whether the skip on a line of an old test's file keeps the test from running at all.
func (c *change) skipsOutright(test *model.Test, line int) bool {
	is := skipSyntax()
	source := func(line int) string {
		return c.sourceLine(model.Position{Path: test.Position.Path, Line: line}, File.before)
	}
	skip := source(line)
	for between := line; between <= test.Position.Line && is.annotation.MatchString(skip); between++ {
		if is.class.MatchString(source(between)) {
			return false
		}
	}
	return is.outright.MatchString(skip) && !is.stillRuns.MatchString(skip)
}
