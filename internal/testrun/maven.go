package testrun

// maven names its tests in the reports of Surefire and Failsafe.
func maven() runner {
	return runner{
		name: "maven", programs: "mvn mvnw", listen: listenToMaven, builds: true,
		reports: "**/target/{surefire,failsafe}-reports/TEST-*.xml", projectFiles: "pom.xml",
	}
}

func listenToMaven(heard *account) listener {
	var classes Counts // since the last total, which takes them in
	counted := func(match []string) {
		failed, skipped := number(match[2])+number(match[3]), number(match[4])
		counts := Counts{number(match[1]) - failed - skipped, failed, skipped}
		if isClass := match[5] != ""; isClass {
			heard.recognise()
			classes = classes.plus(counts)
			return
		}
		heard.count(counts)
		classes = Counts{}
	}
	return listener{finish: func() { heard.Unnamed = heard.Unnamed.plus(classes) }, rules: []rule{
		{
			prefixes: "Tests run: |[INFO] Tests run: |[WARNING] Tests run: |[ERROR] Tests run: ", then: counted,
			pattern: `Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(, Time elapsed)?`,
		},
		{prefixes: "[INFO] No tests to run.|[INFO] Tests are skipped.", then: heard.ranNothing},
		{prefixes: "[ERROR] Failed to execute goal ", pattern: `No tests (?:were executed|matching pattern)`, then: heard.ranNothing},
		{prefixes: "[ERROR] Failed to execute goal ", contains: ":testCompile ", then: heard.didNotLoad},
		{
			prefixes: "The forked VM |[ERROR] The forked VM ", contains: "terminated without properly saying goodbye",
			then: func([]string) { heard.Unfinished = true },
		},
		{prefixes: "[INFO] ", suffix: " SKIPPED", then: heard.doubts("Maven leaves out the modules after a failure")},
		{prefixes: "[ERROR] COMPILATION ERROR", then: heard.mayNotHaveLoaded},
	}}
}
