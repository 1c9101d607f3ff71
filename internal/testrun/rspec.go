package testrun

import "path/filepath"

// rspec names its tests to a probe. A formatter would replace the user's own.
func rspec() runner {
	return runner{name: "rspec", programs: "rspec", probe: rspecProbe, listen: listenToRSpec}
}

func rspecProbe(w *Watch) []addition {
	required := `--require "` + filepath.ToSlash(w.probePath("ruby/flow_rspec.rb")) + `"`
	return []addition{{variable: "SPEC_OPTS", value: required, separator: " "}}
}

func listenToRSpec(heard *account) listener {
	const summary = `^(\d+) examples?, (\d+) failures?(?:, (\d+) pending)?(, \d+ errors? occurred outside of examples)?$`
	return listener{rules: []rule{
		{prefixes: "example", pattern: summary, then: func(match []string) {
			failed, pending := number(match[2]), number(match[3])
			heard.count(Counts{number(match[1]) - failed - pending, failed, pending})
			heard.LoadError = heard.LoadError || match[4] != ""
		}},
	}}
}
