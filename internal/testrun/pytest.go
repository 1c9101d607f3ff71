package testrun

import "strings"

// pytest names its tests to a probe.
func pytest() runner {
	return runner{name: "pytest", programs: "pytest", probe: pythonProbe, listen: listenToPytest}
}

func listenToPytest(heard *account) listener {
	const (
		outcome = `\d+ (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun)`
		took    = ` in \d+\.\d+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$`
	)
	var progress Counts // since the last summary. With -qq there is none, and the progress is all there is
	progressed := func(match []string) {
		marks := func(mark string) int { return strings.Count(match[1], mark) }
		heard.recognise()
		progress = progress.plus(Counts{marks(".") + marks("X"), marks("F"), marks("s") + marks("x")})
	}
	summed := func(match []string) {
		line := match[0]
		counts := Counts{count(line, "passed", "xpassed"), count(line, "failed"), count(line, "skipped", "xfailed")}
		// "2 warnings in 0.10s" could be a linter's line, unless pytest's ruler is around it.
		if match[1] == "" && counts == (Counts{}) && count(line, "deselected") == 0 && !strings.HasPrefix(line, "no tests") {
			return
		}
		if counts.Passed > 0 { // alone, errors say that no test got as far as its body
			counts.Failed += count(line, "error", "errors")
		}
		heard.count(counts.plus(progress.beyond(counts)))
		progress = Counts{}
	}
	return listener{finish: func() { heard.Unnamed = heard.Unnamed.plus(progress) }, rules: []rule{
		{
			prefixes: "passed|failed|skipped|deselected|xfailed|xpassed|warning|error|subtests|no tests ran", contains: " in ",
			pattern: `^(=+ )?(?:no tests ran|` + outcome + `(?:, \d+ [a-z ]+)*)` + took, then: summed,
		},
		{
			prefixes: "test|no tests collected|/", contains: " collected",
			pattern: `^(?:=+ )?(?:no|[\d/]+) tests? collected.*` + took, then: heard.ranNothing,
		},
		{prefixes: ".|s|F|x|X|E", contains: "%]", pattern: `^([.sFxXE]+) +\[ *\d+%\]$`, then: progressed},
		{prefixes: "_", contains: " ERROR collecting ", pattern: `^_+ ERROR collecting `, then: heard.didNotLoad},
		{prefixes: "_", contains: " ERROR at setup of ", pattern: `^_+ ERROR at setup of `, then: heard.ranNothing},
		{prefixes: "!", contains: "during collection", pattern: `^!+ Interrupted: \d+ errors? during collection`, then: heard.didNotLoad},
		{prefixes: "!", contains: "stopping after ", then: heard.doubts(stopsAtFailure)},
		{prefixes: "FAIL Required test coverage|ERROR: Coverage failure", then: heard.doubts(lacksCoverage)},
		{prefixes: "ImportError while loading conftest", then: heard.didNotLoad},
	}}
}
