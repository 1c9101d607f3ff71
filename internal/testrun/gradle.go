package testrun

// gradle names its tests in its reports. A task that is up to date writes none.
func gradle() runner {
	return runner{
		name: "gradle", programs: "gradle gradlew", listen: listenToGradle, builds: true,
		reports:      "**/build/test-results/**/TEST-*.xml",
		projectFiles: "build.gradle build.gradle.kts settings.gradle settings.gradle.kts",
	}
}

func listenToGradle(heard *account) listener {
	const testTask = `^> Task \S*:(?:test(?:\w*Test)?|[a-z]+Test)`
	return listener{rules: []rule{
		// Gradle prints no counts on success, so a test task that did its work is taken to have run tests.
		{prefixes: "> Task ", contains: "est", pattern: testTask + `( UP-TO-DATE| FROM-CACHE)?$`, then: func(match []string) {
			heard.recognise()
			heard.Opaque = true
			heard.reused = heard.reused || match[1] == " UP-TO-DATE"
		}},
		{prefixes: "> Task ", contains: "est", pattern: testTask + ` (?:NO-SOURCE|SKIPPED|FAILED)$`, then: heard.ranNothing},
		{prefixes: "> Task ", contains: " FAILED", pattern: `:compileTest\w+ FAILED$`, then: heard.didNotLoad},
		{prefixes: "> No tests found for given includes", then: heard.ranNothing},
		{prefixes: "test", pattern: `^\d+ tests? completed(?:, \d+ (?:failed|skipped))+$`, then: func(match []string) {
			failed, skipped := count(match[0], "failed"), count(match[0], "skipped")
			heard.count(Counts{count(match[0], "test", "tests") - failed - skipped, failed, skipped})
		}},
	}}
}
