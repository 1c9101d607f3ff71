package testrun

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"flow/internal/shell"
)

// The doubts that several runners raise.
const (
	stopsAtFailure = "the runner stops at a failure"
	lacksCoverage  = "the runner also fails for a lack of coverage"
)

// runnerCall is how a command line starts a runner so that it goes through all the tests, and does nothing after them.
type runnerCall struct {
	programs string
	verbs    string // if set, one of these must be among the arguments
	needs    string // if set, the runner stops at a failure without this flag
	stops    string // flags that stop it at a failure, beside the usual ones
	isBuild  bool   // each operand is a task, and one that is not for tests may fail too or be left out

	// onlyTests, if set, reports whether the project's files give the call nothing else to do.
	onlyTests func(call) bool
}

func runnerCalls() []runnerCall {
	return []runnerCall{
		{programs: "go", verbs: "test"},
		{programs: "pytest py.test unittest", stops: "-x -f --sw --stepwise"},
		{programs: "node tsx", verbs: "--test"},
		{programs: "jest mocha", stops: "-b"},
		{programs: "gotestsum vitest rspec"},
		{programs: "rails django django-admin manage.py react-scripts", verbs: "test", stops: "-f"},
		{programs: "rake", verbs: "test", isBuild: true, onlyTests: call.hasPlainRakefile},
		{programs: "cargo", verbs: "test nextest", needs: "--no-fail-fast"},
		{programs: "mvn mvnw", verbs: "test", isBuild: true},
		{programs: "gradle gradlew", verbs: "test check build", needs: "--continue", isBuild: true},
	}
}

const (
	// usualStops are the beginnings of the flags that stop a runner at a failure.
	usualStops = "--exitfirst --maxfail --max-fails --bail --fail-fast --failfast -failfast -test.failfast --stop-on-"

	// hosts start the module or the program that their arguments name.
	hosts = "python pypy py coverage npx bunx pnpm yarn npm bundle uv poetry pdm hatch pipenv c8 nyc cross-env"

	// spawnWords are in the source of a script that starts other programs.
	spawnWords = "subprocess os.system child_process execa system( Open3 exec("
)

// doubtOf says why a line whose tests have failed may have left something out, or returns "".
// It has none only if it can see one command that runs tests, with nothing after it that could fail.
func doubtOf(command Command) string {
	calls := callsOf(command.Line, command.Dir, 0)
	at := slices.IndexFunc(calls, call.mayRunTests)
	if at < 0 {
		// The gate's own report shows that some command is a runner.
		others := slices.DeleteFunc(slices.Clone(calls), call.isPlain)
		if command.Reports == "" || len(others) != 1 {
			return "flow cannot see which command runs the tests"
		}
		at = slices.IndexFunc(calls, func(c call) bool { return !c.isPlain() })
	}
	if later := slices.IndexFunc(calls[at+1:], call.canFail); later >= 0 {
		return "`" + strings.Join(calls[at+1+later].words, " ") + "` comes after the tests, and may have been left out"
	}
	return calls[at].doubt()
}

// call is one command of a line, and the folder in which it starts.
type call struct {
	words  []string
	dir    string
	hidden bool // it stands for commands that cannot be followed
}

func (c call) program() string { return programOf(c.words[0]) }

func programOf(word string) string { return strings.TrimRight(path.Base(word), "0123456789.") }

func (c call) isPlain() bool {
	return !c.hidden && oneOf(c.words[0], plainTools+" continue break return shift read")
}

// canFail reports whether it matters that the call was left out, or that it decided how the line ended.
func (c call) canFail() bool {
	if c.words[0] == "exit" {
		return len(c.words) > 1 && !shell.IsKnown(c.words[1])
	}
	return !oneOf(c.words[0], "echo printf true : tee cat head tail rm cd")
}

func (c call) mayRunTests() bool {
	_, _, isRunner := c.runner()
	return c.hidden || isRunner || c.isTestScript() || oneOf(c.program(), "tox nox just task rake docker")
}

// isTestScript reports whether the call hands an interpreter a file that seems to run tests.
func (c call) isTestScript() bool {
	scripts := scriptsOf(c.words)
	return len(scripts) > 0 && scripts[0] != c.words[0] && strings.Contains(strings.ToLower(scripts[0]+c.source(scripts[0])), "test")
}

func (c call) source(name string) string {
	content, _ := os.ReadFile(filepath.Join(c.dir, filepath.FromSlash(name))) // one that is missing says nothing
	return string(content)
}

// runner returns the known runner that the call starts, and the arguments after its name.
func (c call) runner() (known runnerCall, args []string, found bool) {
	for i, word := range c.words {
		args = c.words[i+1:]
		for _, known := range runnerCalls() {
			hasVerb := known.verbs == "" || slices.ContainsFunc(args, func(arg string) bool { return oneOf(arg, known.verbs) })
			if oneOf(programOf(word), known.programs) && hasVerb {
				return known, args, true
			}
		}
		if !oneOf(c.program(), hosts) || oneOf(word, "install add pip") {
			break
		}
	}
	return runnerCall{}, c.words[1:], false
}

// doubt is doubtOf for the one call that runs tests.
func (c call) doubt() string {
	known, args, isRunner := c.runner()
	spawns := func(word string) bool { return strings.Contains(c.source(scriptsOf(c.words)[0]), word) }
	isOpen := isRunner || !c.mayRunTests() || c.isTestScript() && !slices.ContainsFunc(strings.Fields(spawnWords), spawns)
	if c.hidden || !isOpen || known.onlyTests != nil && !known.onlyTests(c) {
		return "flow cannot see what `" + strings.Join(c.words, " ") + "` does after a test fails"
	}
	for _, arg := range args {
		isUsual := slices.ContainsFunc(strings.Fields(usualStops), func(flag string) bool { return strings.HasPrefix(arg, flag) })
		if isUsual || oneOf(arg, known.stops) {
			return stopsAtFailure + ", by " + arg
		}
	}
	if known.needs != "" && !slices.Contains(args, known.needs) {
		return stopsAtFailure + ", without " + known.needs
	}
	if tasks := otherTasks(args); known.isBuild && len(tasks) > 0 {
		return "`" + tasks[0] + "` does more than run the tests"
	}
	return ""
}

// otherTasks returns the tasks of a build tool that do more than prepare and run tests.
func otherTasks(args []string) []string {
	const takeValues = "-f --file -D --projects -P -s --settings -T -p --project-dir -x --exclude-task --tests --console"
	args = slices.Clone(args)
	if at := slices.Index(args, "-pl"); at >= 0 { // Maven's is no cluster of short flags
		args[at] = "--projects"
	}
	return slices.DeleteFunc(shell.ParseOptions(args, takeValues).Operands, func(task string) bool {
		return oneOf(task, "clean compile test") || strings.HasSuffix(task, "Test") || strings.HasSuffix(task, ":test")
	})
}

// hasPlainRakefile reports whether rake's task "test" is one TestTask, to which nothing is added.
func (c call) hasPlainRakefile() bool {
	source := c.source("Rakefile")
	addsMore := regexp.MustCompile(`(?m)task\W+test\b|\.enhance|^\s*(import|load|require_relative)\b|\.rake\b`)
	_, err := os.Stat(filepath.Join(c.dir, "rakelib"))
	return strings.Count(source, "TestTask.") == 1 && !addsMore.MatchString(source) && err != nil
}
