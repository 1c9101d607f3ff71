package testrun

import (
	"path"
	"slices"
	"strings"
)

// nodeTest names its tests in its output, as TAP or in the spec format. Its probe tells of an exit in the middle,
// and of the tests that the output lacks. Of other runners that print TAP, such as tape, the closing counts are read.
func nodeTest() runner {
	return runner{name: "node:test", programs: "node", probe: nodeProbe, listen: listenToNode, outputFirst: true}
}

// nodeRun gathers one run, up to its closing counts.
type nodeRun struct {
	headings []nodeHeading // the groups that are open
	tests    []Test
	files    Counts // Node counts a file that ran no test as if the file were a test
	parents  int    // that passed. Those that are tests, and not suites, are in the closing counts

	lastIndent int  // of the last result
	lastIsTest bool // it is the last of tests
	counted    Counts
	closing    bool // the closing counts have begun
	isNode     bool // they are Node's own
}

type nodeHeading struct {
	name   string
	indent int
}

func listenToNode(heard *account) listener {
	run := &nodeRun{}
	end := func([]string) {
		if run.closing {
			run.report(heard)
			*run = nodeRun{}
		}
	}
	return listener{finish: func() { end(nil) }, rules: []rule{
		{prefixes: "TAP version ", then: func([]string) {
			end(nil)
			*run = nodeRun{}
		}},
		{prefixes: "# Subtest: |▶ ", pattern: `^(?:# Subtest:|▶) (.*)`, then: func(match []string) {
			run.leave(heard.at.indent)
			run.headings = append(run.headings, nodeHeading{unescapeTAP(match[1]), heard.at.indent})
		}},
		{prefixes: "ok |not ok ", pattern: `^(ok|not ok) \d+ - (.*?)( # (?:SKIP|TODO).*)?$`, then: func(match []string) {
			end(nil)
			run.result(unescapeTAP(match[2]), nodeOutcome(match[1] == "ok", match[3]), heard.at.indent)
		}},
		{prefixes: "✔ |✖ |﹣ |⚠ ", pattern: `^(\S+) (.*?) \([\d.]+ms\)( # .*)?$`, then: func(match []string) {
			end(nil)
			run.result(match[2], nodeOutcome(match[1] == "✔", match[3]), heard.at.indent)
		}},
		{prefixes: "type: 'suite'", then: func([]string) { run.dropEmptySuite() }},
		{prefixes: "# |ℹ ", pattern: `^\S+ (tests|suites|pass|fail|cancelled|skipped|todo) +(\d+)$`, then: func(match []string) {
			if match[1] == "tests" {
				end(nil)
			}
			run.closingCount(match[1], number(match[2]))
		}},
		// Node fails a file for this, which does not show if one of its tests has failed too.
		{prefixes: "# Error: |ℹ Error: ", contains: " asynchronous activity after the test ended", then: heard.didNotLoad},
		{prefixes: "# duration_ms |ℹ duration_ms ", then: end},
	}}
}

func nodeOutcome(ok bool, directive string) Outcome {
	switch {
	case directive != "":
		return Skipped
	case ok:
		return Passed
	}
	return Failed
}

func unescapeTAP(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, `\#`, "#"), `\\`, `\`)
}

// leave closes the groups at this depth and below it.
func (run *nodeRun) leave(indent int) {
	run.headings = slices.DeleteFunc(run.headings, func(open nodeHeading) bool { return open.indent >= indent })
}

// result takes in a line that ends a test or a group. A group's comes after those of its members.
func (run *nodeRun) result(name string, outcome Outcome, indent int) {
	isParent := run.lastIndent > indent
	run.leave(indent)
	run.lastIndent, run.lastIsTest = indent, false
	test := Test{Name: name, Outcome: outcome}
	switch {
	case isParent && outcome == Passed:
		run.parents++
	case isParent && (outcome == Skipped || countsOf(run.tests).Failed > 0):
	case !isParent && indent == 0 && namesFile(name):
		run.files = run.files.plus(countsOf([]Test{test}))
	default:
		var groups []string
		for _, heading := range run.headings {
			groups = append(groups, heading.name)
		}
		test.Suite = strings.Join(groups, SuiteSeparator)
		run.tests = append(run.tests, test)
		run.lastIsTest = true
	}
}

func (run *nodeRun) dropEmptySuite() {
	if run.lastIsTest && run.tests[len(run.tests)-1].Outcome == Passed {
		run.tests, run.lastIsTest = run.tests[:len(run.tests)-1], false
	}
}

func (run *nodeRun) closingCount(what string, n int) {
	switch what {
	case "tests":
		run.closing, run.counted = true, Counts{}
	case "suites":
		run.isNode = true
	case "pass":
		run.counted.Passed = n
	case "fail", "cancelled":
		run.counted.Failed += n
	default:
		run.counted.Skipped += n
	}
}

// report goes by the closing counts, since other programs print ticks and crosses too.
func (run *nodeRun) report(heard *account) {
	if !run.isNode {
		heard.count(run.counted)
		return
	}
	counted := run.counted.beyond(run.files)
	tests := slices.DeleteFunc(run.tests, func(test Test) bool {
		return test.Outcome == Passed && counted.Passed == 0 || test.Outcome == Failed && counted.Failed == 0
	})
	named := countsOf(tests)
	if named.Passed > 0 {
		named.Passed += run.parents
	}
	if named.Failed > 0 {
		named.Failed = counted.Failed // the rest are their parents
	}
	heard.Tests = append(heard.Tests, tests...)
	heard.count(counted.beyond(named))
	heard.LoadError = heard.LoadError || run.files.Failed > 0
}

// namesFile reports whether a result is about a file rather than a test.
func namesFile(name string) bool {
	if !oneOf(path.Ext(name), ".js .mjs .cjs .jsx .ts .mts .cts .tsx") {
		return false
	}
	// "parses index.js" is a test's title; "/my work/a.js" and "my work/a.test.js" are files.
	return !strings.Contains(name, " ") || path.IsAbs(name) || strings.HasPrefix(name[1:], `:\`) || strings.Contains(name, ".test.")
}
