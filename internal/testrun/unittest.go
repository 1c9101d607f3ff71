package testrun

import "strings"

// unittest names its tests to a probe. So do the runners that are built on its own, such as Django's.
func unittest() runner {
	return runner{name: "unittest", programs: "unittest django", probe: pythonProbe, listen: listenToUnittest}
}

// unittestRun gathers one run, up to its verdict. The closing counts cannot show that a
// test passed: "skipped" includes classes and subtests that "Ran N tests" leaves out.
type unittestRun struct {
	total        int
	totalLine    int    // the line that said "Ran N tests"
	progress     string // such as "..s."
	progressLine int
	namedPass    bool // -v showed a test passing
	standIns     int  // errors in place of modules and names that did not load
}

func listenToUnittest(heard *account) listener {
	var run unittestRun
	return listener{rules: []rule{
		{prefixes: ".|s|x", pattern: `^[.sx]+$`, then: func(match []string) {
			run.progress, run.progressLine = match[0], heard.at.number
		}},
		{suffix: ") ... ok", pattern: `^\w+ \([\w.]+\) \.\.\. ok$`, then: func([]string) { run.namedPass = true }},
		{prefixes: "ERROR: ", contains: "unittest.loader._FailedTest", then: func([]string) { run.standIns++ }},
		// A mistyped test name also gets a stand-in, but is no load error.
		{prefixes: "ImportError: Failed to import test module", then: heard.didNotLoad},
		{prefixes: "Ran ", pattern: `^Ran (\d+) tests? in \d+\.\d+s$`, then: func(match []string) {
			run.total, run.totalLine = number(match[1]), heard.at.number
		}},
		{prefixes: "OK|FAILED (|NO TESTS RAN", pattern: `^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$`, then: func(match []string) {
			if run.totalLine != 0 {
				heard.count(run.counts(match[1]))
				run = unittestRun{}
			}
		}},
	}}
}

// counts reads the details of a verdict, such as "failures=1, skipped=2".
func (run unittestRun) counts(details string) Counts {
	said := map[string]int{}
	for item := range strings.SplitSeq(details, ", ") {
		name, n, _ := strings.Cut(item, "=")
		said[name] = number(n)
	}
	counts := Counts{
		Failed:  said["failures"] + said["errors"] + said["unexpected successes"] - run.standIns,
		Skipped: said["skipped"] + said["expected failures"],
	}
	counts.Passed = run.total - counts.Failed - counts.Skipped - run.standIns
	if run.total > 0 && run.showedPass(said["skipped"]) {
		counts.Passed = max(counts.Passed, 1)
	}
	return counts
}

// showedPass trusts dots only where unittest puts them, a ruler above the total, since tests print dots too.
func (run unittestRun) showedPass(skipped int) bool {
	isProgress := run.progressLine == run.totalLine-2 && strings.Count(run.progress, "s") == skipped
	return run.namedPass || isProgress && strings.Contains(run.progress, ".")
}
