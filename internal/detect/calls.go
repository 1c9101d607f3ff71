package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"flow/internal/shell"
	"flow/internal/text"
)

// habit is something that a tool does which no gate may.
type habit struct {
	programs string // empty for any
	with     string // it takes one of these arguments; empty if it takes none
	unless   string // any of these prevents it
}

const checkFlags = "--check --check-only --diff -diff -check --dry-run --test --verify-no-changes --check-formatted --version"

func rewritingHabits() []habit {
	return []habit{
		{with: "--fix --fix-only --write --apply --apply-unsafe --in-place --autofix --autocorrect --autocorrect-all --auto-correct " +
			"--auto-correct-all --updateSnapshot --update-snapshot --update-snapshots --test-update-snapshots --snapshot-update --bless"},
		{programs: "jest vitest ava playwright react-scripts bun", with: "-u --update"},
		{programs: "gofmt goimports gofumpt golines shfmt prettier buf misspell codespell typos", with: "-w --write-changes"},
		{programs: "rubocop", with: "-a -A -x --fix-layout"},
		{programs: "sed perl clang-format autopep8 yapf autoflake", with: "-i -pi -i.bak"},
		{programs: "black isort", unless: checkFlags + " -c"},
		{programs: "rustfmt pint rector phpcbf pyupgrade oxfmt sort-package-json lint-staged", unless: checkFlags},
		{programs: "cargo go ruff dotnet deno dprint terraform golangci-lint mix php-cs-fixer gts", with: "fmt format fix", unless: checkFlags},
		{programs: "go", with: "generate tidy -update", unless: checkFlags},
		{programs: "pre-commit prek", with: "run"}, // most of its hooks fix what they find
		{programs: "vue-cli-service", with: "lint", unless: "--no-fix"},
		{programs: "mvn mvnw gradle gradlew", with: "spotless:apply spotlessApply ktlintFormat"},
		{programs: "rake", with: "rubocop:autocorrect rubocop:auto_correct rubocop:autocorrect_all standard:fix"},
	}
}

func watchingHabits() []habit {
	return []habit{
		{with: "--watch --watchAll --watch-all --looponfail", unless: "--watch=false --watchAll=false --no-watch --run"},
		{programs: "tsc vue-tsc mocha ava vitest", with: "-w"},
		{programs: "vitest cargo turbo dotnet tsx", with: "watch"},
		{programs: "vitest", with: "dev --ui", unless: "run --run"},
		{programs: "playwright cypress", with: "--ui open"},
		{programs: "nodemon ptw pytest-watch watchexec entr chokidar onchange guard"},
		{programs: "ng", with: "test", unless: "--watch=false --no-watch"},
		{programs: "karma", with: "start", unless: "--single-run --singleRun"},
	}
}

// objectionTo says why some calls cannot be a gate, or returns "".
func objectionTo(calls []call) string {
	for _, c := range calls {
		shown := "`" + text.Shorten(strings.ReplaceAll(strings.Join(c.words, " "), shell.Unknown, "…"), 60) + "`"
		switch {
		case c.isInert():
		case slices.ContainsFunc(rewritingHabits(), c.shows), c.fixesBySettings():
			return shown + " rewrites files"
		case slices.ContainsFunc(watchingHabits(), c.shows):
			return shown + " does not end by itself"
		}
	}
	return ""
}

// isInert reports whether a call starts none of the tools that it names.
func (c call) isInert() bool {
	return oneOf(c.words[0], "echo printf exit true false : which") || anyOf(c.words[:min(len(c.words), 4)], "install")
}

// argsOf returns what follows one of some programs in a call. That may be started by another, as in python -m black.
func (c call) argsOf(programs string) (args []string, found bool) {
	for i, word := range c.words {
		name, _, _ := strings.Cut(path.Base(word), "@")
		isValue := i > 0 && oneOf(c.words[i-1], "--profile --with --cov --extra --group")
		if !isValue && oneOf(strings.TrimSuffix(name, ".js"), programs) {
			return c.words[i+1:], true
		}
	}
	return nil, false
}

func (c call) starts(programs string) bool {
	_, found := c.argsOf(programs)
	return found
}

func (c call) shows(h habit) bool {
	args, found := c.words, true
	if h.programs != "" {
		args, found = c.argsOf(h.programs)
	}
	var given []string
	for i, arg := range args {
		if i+1 < len(args) && args[i+1] == "false" {
			arg += "=false"
		}
		given = append(given, strings.TrimSuffix(arg, "=true"))
	}
	return found && (h.with == "" || anyOf(given, h.with)) && !anyOf(given, h.unless)
}

// fixesBySettings reports whether a call is of a linter that the project has told to fix what it finds.
func (c call) fixesBySettings() bool {
	isTold := func(pattern, files string) bool { return len(captures(pattern, c.read(files))) > 0 }
	return c.shows(habit{programs: "ruff", unless: "--no-fix format --diff"}) && isTold(`(?m)^\s*(fix)\s*=\s*true`, "pyproject.toml ruff.toml .ruff.toml") ||
		c.shows(habit{programs: "golangci-lint", with: "run", unless: "--fix=false"}) && isTold(`(?m)^\s*(fix):\s*true`, ".golangci.y*ml")
}

// testRunners are those whose arguments say which tests they run.
const testRunners = "jest vitest mocha ava tap tape jasmine uvu playwright cypress react-scripts pytest bats rspec"

// language returns the extensions of the tests that a call can run, if it is of a tool for another language than JavaScript.
func (c call) language() string {
	for _, tool := range [][2]string{
		{"go gotestsum", ".go"}, {"cargo", ".rs"}, {"pytest unittest tox", ".py"}, {"rspec rake", ".rb"}, {"phpunit pest", ".php"},
		{"mvn mvnw gradle gradlew", jvmExtensions}, {"dotnet", dotnetExtensions}, {"bats", ".bats"},
	} {
		if c.starts(tool[0]) {
			return tool[1]
		}
	}
	return ""
}

// testsRunBy returns the tests that some calls run. In a folder where none is of a known runner, that is taken to be all its own.
func (p *project) testsRunBy(calls []call) scope {
	var scopes []scope
	var known, unknown []string
	for _, c := range calls {
		args, isRunner := c.argsOf(testRunners)
		if builtIn := (habit{programs: "node tsx bun", with: "--test test"}); !isRunner && c.shows(builtIn) {
			args, isRunner = filter(c.words[1:], func(word string) bool { return word != "test" || c.words[0] != "bun" }), true
		}
		switch language := c.language(); {
		case isRunner || language != "":
			run := scope(c.holds)
			if isRunner {
				run = p.testsOfRunner(c, args)
			}
			known = append(known, c.dir)
			scopes = append(scopes, func(file string) bool {
				return run(file) && (oneOf(path.Ext(file), cmp.Or(language, scriptExtensions)) || !p.isTest(file))
			})
		case !c.isInert() && !oneOf(c.words[0], "npm pnpm yarn") && c.words[0] != taskRunnerCall && !c.starts("tsc vue-tsc eslint prettier tsup tsdown vite rollup"):
			unknown = append(unknown, c.dir)
		}
	}
	for _, dir := range unknown {
		if !slices.Contains(known, dir) {
			scopes = append(scopes, p.ownedIn(folder{p.tree, dir}))
		}
	}
	return func(file string) bool { return slices.ContainsFunc(scopes, func(s scope) bool { return s(file) }) }
}

// ownedIn returns the scope of a folder, less the projects inside it.
func (p *project) ownedIn(f folder) scope {
	owner := p.ownerOf(path.Join(f.dir, "any"))
	return func(file string) bool { return f.holds(file) && p.ownerOf(file) == owner }
}

// testsOfRunner returns the tests that a runner's arguments name, or else its settings, or else that it finds by itself.
func (p *project) testsOfRunner(c call, args []string) scope {
	var named []string
	for i, arg := range args {
		isValue := i > 0 && oneOf(args[i-1], "-c --config -r --require --import --loader --cov --exclude --ignore")
		if !isValue && !strings.HasPrefix(arg, "-") && slices.ContainsFunc(filter(c.files(), c.within(arg)), c.isTest) {
			named = append(named, arg)
		}
	}
	if len(named) > 0 && !c.starts("playwright") {
		return c.within(named...)
	}
	if c.starts("mocha") && !c.has(".mocharc.*") {
		if slices.Contains(args, "--recursive") {
			return c.within("test")
		}
		return c.within("test/*.*")
	}
	runner := "none"
	for name := range strings.FieldsSeq("jest vitest playwright") {
		if c.starts(name) {
			runner = name
		}
	}
	settings := without(`(?m)^\s*//.*|(?s:\b(coverage|optimizeDeps|typecheck)\s*:\s*\{.*?\})`, c.read(runner+".config.* "+runner+".workspace.*"))
	if runner == "jest" {
		settings += c.read("package.json")
	}
	for _, list := range captures(`\b(?:include|roots|testMatch|projects|testDir|defineWorkspace)["']?\s*[:(]\s*(\[\s*["'][^\n]*\]|\[\s*["'][^\]]*\]|["'].*?["'])`, settings) {
		for _, glob := range captures(`["']([^"']+)["']`, list) {
			glob = strings.Replace(glob, "<rootDir>", top, 1)
			named = append(named, without(`[^/]*[(\[].*|/[^/]*config[^/]*$`, glob)) // its folder, where the rest is no plain glob
		}
	}
	if len(named) > 0 {
		return c.within(named...)
	}
	own, browser := p.ownedIn(c.folder), c.within("**/e2e", "cypress")
	hasBrowserTests := c.has("playwright.config.* cypress.config.*") && !c.starts("playwright cypress")
	return func(file string) bool {
		if !c.holds(file) || hasBrowserTests && browser(file) {
			return false
		}
		// A search goes into other packages too, but the tests of one that has its own runner or settings need those.
		inner := folder{p.tree, p.ownerOf(file)}
		script := inner.nodePackage().Scripts["test"]
		isAlike := script == "" || strings.Contains(script, path.Base(c.words[0])) && !inner.has("*.config.*")
		return own(file) || isAlike && slices.Contains(c.nodePackage().members, inner.dir)
	}
}
