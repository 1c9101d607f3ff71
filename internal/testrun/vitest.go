package testrun

// vitest names its tests in a JSON report that a probe asks for, unless the project chooses its own reporters.
func vitest() runner {
	return runner{name: "vitest", programs: "vitest", probe: nodeProbe, listen: listenToVitest}
}

func listenToVitest(heard *account) listener {
	return listener{rules: []rule{
		{prefixes: "Tests  ", pattern: `^Tests\s+(?:no tests|\d+ [a-z ]+(?:\| \d+ [a-z ]+)*\(\d+\))$`, then: heard.summary},
		{prefixes: "No test files found, exiting with code", then: heard.ranNothing},
		{prefixes: "ERROR: Coverage for ", then: heard.doubts(lacksCoverage)},
		{prefixes: "⎯", contains: " Unhandled Error", then: heard.doubts("there are errors outside the tests")},
		{prefixes: "⎯", contains: " Failed Suites ", then: heard.didNotLoad},
	}}
}
