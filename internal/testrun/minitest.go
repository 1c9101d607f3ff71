package testrun

import "os"

// minitest names its tests to a probe, which it finds on the load path as a plugin.
func minitest() runner {
	return runner{name: "minitest", programs: "ruby rake rails minitest", probe: minitestProbe, listen: listenToMinitest}
}

func minitestProbe(w *Watch) []addition {
	return []addition{{variable: "RUBYLIB", value: w.probePath("ruby"), separator: string(os.PathListSeparator)}}
}

func listenToMinitest(heard *account) listener {
	const summary = `^(\d+) (?:runs|tests), \d+ assertions, (\d+) failures, (\d+) errors, (\d+) skips$`
	return listener{rules: []rule{
		{prefixes: "runs, |tests, ", pattern: summary, then: func(match []string) {
			failed, skipped := number(match[2])+number(match[3]), number(match[4])
			heard.count(Counts{number(match[1]) - failed - skipped, failed, skipped})
		}},
	}}
}
