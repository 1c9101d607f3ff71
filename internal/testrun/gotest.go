package testrun

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	noGoTests = "no tests to run"
	goCrashed = "a test ends the process, so later ones are left out"
)

// goTest names its tests in its output once it has -v, or -json.
func goTest() runner {
	return runner{name: "go test", programs: "go gotestsum", listen: listenToGo, probe: goProbe, builds: true}
}

// goRun follows the output of go test.
type goRun struct {
	*account
	current  *goPackage
	streams  map[string]*goPackage // with -json, packages interleave
	detailed map[string]bool       // packages that showed results, or said that they had none

	verbose  bool // some of the output came from -v
	bareOK   bool // a package ended in "ok" and showed no results
	quietRun bool // such a package cannot belong to the run that had -v

	// outer is a package that seemed to end in the middle of a test, and beforeOuter the results until then.
	// If that test ends after all, the lines in between were its own: it ran go test itself.
	outer       *goPackage
	beforeOuter Results
}

// goPackage holds results back until the line that says which package they belong to.
type goPackage struct {
	tests    []Test
	running  map[string]bool
	saidPass bool // the test binary's closing "PASS"
	empty    bool // no tests to run
}

func newGoPackage() *goPackage { return &goPackage{running: map[string]bool{}} }

func listenToGo(heard *account) listener {
	g := &goRun{account: heard, current: newGoPackage(), streams: map[string]*goPackage{}, detailed: map[string]bool{}}
	return listener{finish: g.finish, inTest: g.inTest, rules: []rule{
		{prefixes: "RUN   ", then: g.unindented(g.started)},
		// A result does not start its line if the test's own output lacked a final newline.
		{suffix: "s)", contains: "--- ", then: g.ended},
		{prefixes: "PASS", pattern: `^PASS$`, then: g.unindented(func([]string) { g.current.saidPass = true })},
		{prefixes: "testing: warning: " + noGoTests, then: g.unindented(g.saidEmpty)},
		{
			prefixes: "ok  ", then: g.unindented(g.packagePassed),
			pattern: `^ok\s+(\S+)\s+(?:\d+\.\d+s|\(cached\))(?:\s+coverage: .*?)?(\s+\[no tests to run\])?$`,
		},
		{prefixes: "FAIL\t", pattern: `^FAIL\t(\S+)\t\d+\.\d+s$`, then: g.unindented(g.packageFailed)},
		{prefixes: "FAIL", pattern: `^FAIL\s+\S+ \[(?:build|setup) failed\]$`, then: g.unindented(g.didNotLoad)},
		{prefixes: "panic: |fatal error: ", then: g.unindented(g.doubts(goCrashed))},
		{prefixes: "?  ", pattern: `^\?\s+\S+\s+\[no test files\]$`, then: g.ranNothing},
		{suffix: "\t\tcoverage: 0.0% of statements", then: g.ranNothing}, // with -cover, in place of "[no test files]"
		{prefixes: "Benchmark", contains: "/op", pattern: `^Benchmark\S*\s+\d+\s+[\d.]+ \S+/op`, then: g.measured},
		{prefixes: "fuzz: elapsed: ", then: g.measured},
		{prefixes: `{"Time":|{"Action":|{"ImportPath":`, contains: `"Action":"`, then: g.event},
		{prefixes: "DONE ", pattern: `^DONE (?:\d+ runs, )?\d+ tests?(?:, \d+ \w+)* in [\dhm.]+s$`, then: g.gotestsumDone},
	}}
}

func (g *goRun) inTest() bool { return len(g.current.running) > 0 || g.outer != nil }

// unindented keeps an action from lines that a test has logged.
func (g *goRun) unindented(action func([]string)) func([]string) {
	return func(match []string) {
		if g.at.indent == 0 {
			action(match)
		}
	}
}

func (g *goRun) started(match []string) {
	if name, found := strings.CutPrefix(match[0], "=== RUN   "); found {
		g.endBinary()
		g.current.running[name] = true
	}
}

func (g *goRun) ended(match []string) {
	line := match[0]
	verdict, rest, _ := strings.Cut(line[strings.LastIndex(line, "--- ")+len("--- "):], ": ")
	name, _, timed := strings.Cut(rest, " (")
	outcome := goOutcome(verdict)
	isLogged := g.at.indent > 0 && !strings.Contains(name, "/") && !g.current.running[name]
	if !timed || outcome == "" || isLogged {
		return
	}
	if g.outer != nil && g.outer.running[name] && !g.current.running[name] {
		g.Results, g.current, g.outer = g.beforeOuter, g.outer, nil
		g.current.saidPass = false
	}
	g.recognise()
	g.verbose = g.verbose || outcome != Failed
	g.endBinary()
	g.current.end(name, outcome)
}

func goOutcome(verdict string) Outcome {
	switch strings.ToLower(verdict) {
	case "pass":
		return Passed
	case "fail":
		return Failed
	case "skip":
		return Skipped
	}
	return ""
}

func (p *goPackage) end(name string, outcome Outcome) {
	delete(p.running, name)
	function, subtest, _ := strings.Cut(name, "/")
	p.tests = append(p.tests, Test{Name: function, Case: subtest, Outcome: outcome})
}

// endBinary ends a test binary that was run by hand, and so has no "ok" line.
func (g *goRun) endBinary() {
	if p := g.current; len(p.running) == 0 && (p.saidPass || p.empty) {
		g.endCurrent("", p.saidPass)
	}
}

func (g *goRun) saidEmpty([]string) {
	g.recognise()
	g.verbose = true
	if g.current.saidPass {
		g.endBinary()
	}
	g.current.empty = true
}

func (g *goRun) packagePassed(match []string) {
	g.recognise()
	name, saidEmpty := match[1], match[2] != ""
	if saidEmpty && !g.current.empty {
		g.endBinary() // the results so far are an earlier binary's
		g.current.empty = true
	}
	if p := g.current; !p.empty && len(p.tests)+len(p.running) == 0 {
		g.bareOK = true
		// With -v, results come before "PASS"; and a package that gave details once would give them again.
		g.quietRun = g.quietRun || p.saidPass || g.detailed[name]
	} else {
		g.detailed[name] = true
	}
	g.endCurrent(name, true)
}

func (g *goRun) packageFailed(match []string) {
	g.recognise()
	g.endCurrent(match[1], false)
}

func (g *goRun) endCurrent(name string, passed bool) {
	if len(g.current.running) > 0 {
		g.outer, g.beforeOuter = g.current, g.Results
	}
	g.endPackage(g.current, name, passed)
	g.current = newGoPackage()
}

// endPackage takes in a package's tests. A parent is left out unless it alone failed,
// because go test also passes one whose subtests were all skipped or filtered out.
func (g *goRun) endPackage(p *goPackage, name string, passed bool) {
	parents := map[string]bool{} // true if a subtest failed
	for _, test := range p.tests {
		for parent := test.Name + "/" + test.Case; test.Case != "" && strings.Contains(parent, "/"); {
			parent = parent[:strings.LastIndex(parent, "/")]
			parents[parent] = parents[parent] || test.Outcome == Failed
		}
	}
	before := len(g.Tests)
	for _, test := range p.tests {
		subtestFailed, isParent := parents[path.Join(test.Name, test.Case)]
		failed := test.Outcome == Failed
		isPrinted := failed && passed // by a test that ran go test itself
		if p.empty || isPrinted || isParent && (subtestFailed || !failed) {
			continue
		}
		test.Suite = name
		g.Tests = append(g.Tests, test)
	}
	switch {
	case !passed && name != "" && countsOf(g.Tests[before:]).Failed == 0:
		g.count(Counts{Failed: 1}) // a panic, or a TestMain
	case !passed && name != "" && len(p.running) > 0:
		g.Doubt = goCrashed
	case passed && len(p.running) > 0 && p.saidPass:
		g.Opaque = true // a result was lost in what its test printed
	case passed && len(p.running) > 0:
		g.Unfinished = true
	}
}

// measured is for benchmarks and fuzzing, which are no tests to name.
func (g *goRun) measured([]string) {
	g.recognise()
	g.Opaque = true
}

// event reads a line of go test -json.
func (g *goRun) event(match []string) {
	line := match[0]
	if strings.Contains(line, `"Output":"panic: `) {
		g.Doubt = goCrashed
	}
	if strings.Contains(line, `"Action":"output"`) && !strings.Contains(line, noGoTests) && !strings.Contains(line, " ns/op") {
		return // most events, spared the cost of decoding
	}
	var e struct{ Action, Package, ImportPath, Test, Output, FailedBuild string }
	if json.Unmarshal([]byte(line), &e) != nil || e.Package+e.ImportPath == "" {
		return
	}
	g.recognise()
	if g.streams[e.Package] == nil {
		g.streams[e.Package] = newGoPackage()
	}
	p, outcome := g.streams[e.Package], goOutcome(e.Action)
	switch {
	case e.Action == "build-fail" || e.FailedBuild != "":
		g.LoadError = true
	case strings.HasPrefix(e.Test+e.Output, "Benchmark") && outcome != Failed:
		g.Opaque = g.Opaque || strings.Contains(e.Output, " ns/op")
	case e.Action == "output":
		p.empty = p.empty || strings.HasPrefix(e.Output, "testing: warning: "+noGoTests)
	case e.Action == "run":
		p.running[e.Test] = true
	case outcome != "" && e.Test != "":
		p.end(e.Test, outcome)
	case outcome != "":
		g.endPackage(p, e.Package, outcome != Failed)
		delete(g.streams, e.Package)
	}
}

func (g *goRun) gotestsumDone(match []string) {
	line := match[0]
	g.recognise()
	g.LoadError = g.LoadError || count(line, "error", "errors") > 0
	if g.verbose { // the results themselves tell parents from tests that ran
		return
	}
	failed, skipped := count(line, "failure", "failures"), count(line, "skipped")
	g.count(Counts{count(line, "test", "tests") - failed - skipped, failed, skipped})
}

// finish presumes that a bare "ok" ran tests, unless it is part of a run with -v:
// there it comes from a TestMain that exits early.
func (g *goRun) finish() {
	g.endCurrent("", false)
	for _, name := range slices.Sorted(maps.Keys(g.streams)) {
		g.endPackage(g.streams[name], "", false)
	}
	if g.bareOK && !g.surelyVerbose && (g.quietRun || !g.verbose) {
		g.Opaque = true
	}
}
