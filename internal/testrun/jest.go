package testrun

// jest names its tests to a probe, as long as it has its default reporter.
func jest() runner {
	return runner{name: "jest", programs: "jest", probe: nodeProbe, listen: listenToJest}
}

func listenToJest(heard *account) listener {
	return listener{rules: []rule{
		{prefixes: "Tests:", pattern: `^Tests:\s+(?:\d+ (?:failed|skipped|todo|passed), )*\d+ total$`, then: heard.summary},
		{prefixes: "No tests found", pattern: `^No tests found(?:, exiting with code \d| related to files changed)`, then: heard.ranNothing},
		{prefixes: "Jest: ", contains: " threshold ", then: heard.doubts(lacksCoverage)},
		{prefixes: "● Test suite failed to run", then: heard.didNotLoad},
	}}
}
