package testrun

import (
	"path"
	"strings"
)

// cargo names its tests in its output, unless it has -q. So does nextest.
func cargo() runner {
	return runner{name: "cargo", programs: "cargo", listen: listenToCargo}
}

// cargoRun follows one test binary after another.
type cargoRun struct {
	*account
	announced string // on standard error, which may run ahead of the rest
	target    string
	pending   []Test
	awaited   bool // a target was started, and its harness has not spoken yet
	running   bool // the harness has spoken, and has not given its result
	custom    bool // a target had a harness of its own, which reports in its own way
	failed    bool // cargo itself said so, which a target with its own harness or a cut output may not show
	filtered  bool // a filter left tests out
}

func listenToCargo(heard *account) listener {
	c := &cargoRun{account: heard}
	return listener{finish: c.finish, rules: []rule{
		{prefixes: "Running ", pattern: `^Running (?:unittests )?(\S+) \((.+)-[0-9a-f]+(?:\.exe)?\)$`, then: func(match []string) {
			c.startTarget(path.Base(match[2]) + " " + match[1])
		}},
		{prefixes: "Doc-tests ", then: func(match []string) { c.startTarget(match[0]) }},
		{prefixes: "running ", pattern: `^running \d+ tests?$`, then: func([]string) {
			c.endBinary()
			c.target, c.awaited, c.running = c.announced, false, true
		}},
		{prefixes: "test ", pattern: `^test (.+?)(?: \(line \d+\))?(?: - [a-z ]+)? \.\.\. (ok|FAILED|ignored)(?:,.*)?$`, then: c.testEnded},
		{prefixes: "test result: ", pattern: `^test result: \w+\. \d+ passed; \d+ failed;.*`, then: c.result},
		{prefixes: "PASS [|FAIL [", pattern: `^(PASS|FAIL) \[ *[\d.]+s\] (?:\(.*?\) )?(\S+) (\S+)$`, then: c.nextestEnded},
		{prefixes: "Summary [", pattern: `^Summary \[ *[\d.]+s\] [\d/]+ tests? run: .*`, then: c.result},
		{prefixes: "error: test failed, to rerun |error: doctest failed, to rerun ", then: func([]string) { c.failed = true }},
		{prefixes: "error: could not compile ", pattern: `\((?:.* test|test ".*")\)`, then: c.didNotLoad},
		{prefixes: "error: could not compile ", then: c.mayNotHaveLoaded},
	}}
}

func (c *cargoRun) startTarget(target string) {
	c.custom = c.custom || c.awaited
	c.announced, c.awaited = target, true
}

func (c *cargoRun) testEnded(match []string) {
	if c.running {
		c.note(c.target, match[1], map[string]Outcome{"ok": Passed, "FAILED": Failed, "ignored": Skipped}[match[2]])
	}
}

func (c *cargoRun) nextestEnded(match []string) { c.note(match[2], match[3], goOutcome(match[1])) }

func (c *cargoRun) note(target, name string, outcome Outcome) {
	test := Test{Suite: target, Name: name, Outcome: outcome}
	if at := strings.LastIndex(name, "::"); at >= 0 && !strings.Contains(name, " ") {
		test.Suite += SuiteSeparator + strings.ReplaceAll(name[:at], "::", SuiteSeparator)
		test.Name = name[at+len("::"):]
	}
	c.pending = append(c.pending, test)
}

// result goes by the counts, since what a test prints can hide a line, or look like one.
func (c *cargoRun) result(match []string) {
	line := match[0]
	counted := Counts{count(line, "passed", "measured"), count(line, "failed"), count(line, "ignored", "skipped")}
	if countsOf(c.pending).beyond(counted) != (Counts{}) {
		c.pending = nil
	}
	c.Tests = append(c.Tests, c.pending...)
	c.count(counted.beyond(countsOf(c.pending)))
	c.filtered = c.filtered || count(line, "filtered") > 0
	c.pending, c.running = nil, false
}

// endBinary takes in a binary that gave no result, if there is one. Only one that cargo announced is surely cargo's.
func (c *cargoRun) endBinary() {
	if c.running && (c.target != "" || len(c.pending) > 0) {
		c.recognise()
		c.Tests = append(c.Tests, c.pending...)
		c.Unfinished = true
	}
	c.pending, c.running = nil, false
}

func (c *cargoRun) finish() {
	c.endBinary()
	if c.failed && c.Counts().Failed == 0 {
		c.count(Counts{Failed: 1})
	}
	// An empty count beside a custom harness does not show that no test ran, unless a filter matched nothing.
	if (c.custom || c.awaited) && !c.filtered && c.RanNothing() {
		c.Opaque = true
	}
}
