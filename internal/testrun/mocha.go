package testrun

// mocha names its tests to a probe.
func mocha() runner {
	return runner{name: "mocha", programs: "mocha", probe: nodeProbe, listen: listenToMocha}
}

func listenToMocha(heard *account) listener {
	inSummary := false
	return listener{rules: []rule{
		{prefixes: "passing (", pattern: `^(\d+) passing \(\d+(?:ms|s|m|h)\)$`, then: func(match []string) {
			heard.count(Counts{Passed: number(match[1])})
			inSummary = true
		}},
		{prefixes: "failing|pending", pattern: `^\d+ (?:failing|pending)$`, then: func(match []string) {
			if inSummary {
				heard.count(Counts{Failed: count(match[0], "failing"), Skipped: count(match[0], "pending")})
			}
		}},
		{prefixes: "Error: No test files found", then: heard.ranNothing},
		{prefixes: "Exception during run: ", then: heard.didNotLoad},
		{prefixes: "SyntaxError: |Error: Cannot find module |Error [ERR_MODULE_NOT_FOUND]", then: heard.mayNotHaveLoaded},
	}}
}
