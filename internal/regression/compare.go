// Package regression finds the tests that passed on a base and do not pass after a change, and keeps the base's results.
//
// A test that has left the source is not its business: package hygiene judges that, from the diff.
package regression

import (
	"slices"
	"strings"

	"flow/internal/testrun"
)

// Loss is a test that passed on the base, and does not pass now.
type Loss struct {
	testrun.Test // with its outcome now, or none if it did not run

	// Certain is true if the runner says that it skipped the test, or the source still has it.
	// Otherwise its name was made up at run time, and may have changed for a good reason.
	Certain bool
}

// function identifies a test with all of its cases.
type function struct{ file, suite, name string }

func functionOf(test testrun.Test) function { return function{test.File, test.Suite, test.Name} }

// Missing returns the tests that passed on the base, and that do not pass under the same names at the head.
func Missing(base, head []testrun.Test) []testrun.Test {
	passes := map[testrun.Test]int{}
	for _, test := range head {
		passes[test]++
	}
	var missing []testrun.Test
	for _, test := range base {
		if test.Outcome != testrun.Passed {
			continue
		}
		passes[test]--
		if passes[test] < 0 {
			missing = append(missing, test)
		}
	}
	return missing
}

// Losses returns the Missing tests that were not moved or deleted, and do not pass under a new name either.
// If the head's results are partial, a test that they leave out may have passed, so only skips count.
func Losses(base []testrun.Test, head testrun.Results, source *Source) []Loss {
	c := comparison{source: source, gained: map[function]testrun.Counts{}, gainedIn: map[group]int{}, newHomes: map[string][]string{}}
	c.passes, c.newcomers = head.With(testrun.Passed), Missing(head.Tests, base)
	c.tally(base, -1)
	c.tally(head.Tests, +1)
	for _, test := range c.newcomers {
		c.noteNewcomer(test)
	}
	skipped := map[testrun.Test]bool{}
	for _, test := range head.With(testrun.Skipped) {
		test.Outcome = testrun.Passed
		skipped[test] = true
	}

	var losses []Loss
	for _, test := range Missing(base, head.Tests) {
		loss := Loss{Test: test}
		loss.Outcome = ""
		switch {
		case c.gained[functionOf(test)].Skipped > 0 && (skipped[test] || c.gained[functionOf(test)].Passed < 0):
			loss.Outcome, loss.Certain = testrun.Skipped, true
		case head.Runner != "" && !head.NamesEveryPass():
			continue
		case c.hasIdleHeir(test):
			loss.Certain = true
		case c.isAccountedFor(test):
			continue
		default:
			loss.Certain = c.isSurelyLost(test)
		}
		losses = append(losses, loss)
	}
	return losses
}

// group is the tests that share a file and a suite.
type group struct{ file, suite string }

type comparison struct {
	source    *Source
	passes    []testrun.Test              // at the head
	newcomers []testrun.Test              // those of them that the base lacks
	gained    map[function]testrun.Counts // at the head, less those on the base
	gainedIn  map[group]int               // passes, likewise
	passesNow map[function]bool
	filesNow  map[string]bool     // those in which a test passes
	newHomes  map[string][]string // for each name, the files of the passes that the base lacks
}

func (c *comparison) tally(tests []testrun.Test, sign int) {
	c.passesNow, c.filesNow = map[function]bool{}, map[string]bool{} // the head is tallied last
	for _, test := range tests {
		counts := c.gained[functionOf(test)]
		if test.Outcome == testrun.Passed {
			counts.Passed += sign
			c.gainedIn[group{test.File, test.Suite}] += sign
			c.passesNow[functionOf(test)], c.filesNow[test.File] = true, true
		} else {
			counts.Skipped += sign
		}
		c.gained[functionOf(test)] = counts
	}
}

// noteNewcomer takes in a pass that the base lacks. An old test may have become it, or the group around it.
func (c *comparison) noteNewcomer(test testrun.Test) {
	if c.gained[functionOf(test)].Passed <= 0 {
		return // it is another case of an old test
	}
	groups := strings.Split(test.Suite, testrun.SuiteSeparator)
	for _, name := range []string{test.Name, groups[len(groups)-1]} {
		c.newHomes[name] = append(c.newHomes[name], test.File)
	}
}

// hasIdleHeir reports whether a test was renamed, and one of the tests that took over from it does not pass.
// That happens where a command or a setting selects tests by their names.
func (c *comparison) hasIdleHeir(test testrun.Test) bool {
	if c.source.Heirs == nil {
		return false
	}
	mayBeHeir := func(other testrun.Test) bool { // a runner may name the rows of a table without their test
		return other.File == test.File && other.Suite == test.Suite && !c.source.mentions(other)
	}
	return slices.ContainsFunc(c.source.Heirs(test), func(heir string) bool {
		isHeir := func(other testrun.Test) bool { return hasName(other, heir) }
		return !slices.ContainsFunc(c.passes, isHeir) && !slices.ContainsFunc(c.newcomers, mayBeHeir)
	})
}

// hasName reports whether a test is the one with a name in the source. A title may have places for values, as in "adds ${}".
func hasName(test testrun.Test, name string) bool {
	wanted, has := words(name), words(test.Name)
	if !strings.Contains(name, "{}") {
		return slices.Equal(wanted, has) || strings.HasSuffix(test.Suite, name) ||
			strings.HasPrefix(test.Name, "test_") && strings.HasSuffix(title(test.Name), " "+strings.Join(wanted, " "))
	}
	for _, word := range has {
		if len(wanted) > 0 && word == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// isAccountedFor reports whether a test that did not run under its old names has merely changed them, or was deleted.
func (c *comparison) isAccountedFor(test testrun.Test) bool {
	own := functionOf(test)
	switch {
	case c.gained[own].Passed >= 0: // its cases have other labels
		return true
	case c.passesNow[own] && test.Case != "": // it has fewer cases, which an edit of its table explains
		return c.source.isEdited(test)
	case c.source.hasLeft(test), c.takeNewHome(test):
		return true
	}
	return !c.source.declares(test) && c.gainedIn[group{test.File, test.Suite}] >= 0 // as many made-up names as before
}

// takeNewHome reports whether a test passes elsewhere. One in an untouched file has not moved, whatever namesake is added.
func (c *comparison) takeNewHome(test testrun.Test) bool {
	homes := c.newHomes[test.Name]
	stays := c.source.isUntouched(test.File)
	at := slices.IndexFunc(homes, func(file string) bool { return !stays || file == test.File || file == "" })
	if at < 0 {
		return false
	}
	if test.Case == "" { // a table may lose rows to an edit as it moves
		c.newHomes[test.Name] = slices.Delete(homes, at, at+1)
	}
	return true
}

func (c *comparison) isSurelyLost(test testrun.Test) bool {
	if test.Case != "" && c.passesNow[functionOf(test)] {
		return c.source.hasCase(test)
	}
	if c.passesNow[functionOf(test)] { // a namesake passes, and both may come from one loop
		return c.source.timesDeclared(test) > 1
	}
	return c.source.declares(test) || c.source.isUntouched(test.File) && !c.filesNow[test.File]
}
