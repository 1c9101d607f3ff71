package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
	"flow/internal/shell"
)

// tool is a program that checks something. Its flags are lists of words.
type tool struct {
	names string
	kind  kind
	// filters take a value and, like switches, make it check less. valued take a value and are harmless.
	filters, switches, valued string
	// guards make it check more, so they must stay.
	guards string
}

// task is the tool of a command that runs a named recipe, whose content is judged where it is written.
const task = "task"

const (
	floorFlags   = "--cov-fail-under --fail-under --fail-under-lines --lines --branches --functions --statements"
	ceilingFlags = "--max-warnings"
	jsFilters    = "-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --modulePathIgnorePatterns --testMatch --testRegex " +
		"-g --grep -f --fgrep --grep-invert --ignore --exclude --test-name-pattern --test-skip-pattern --findRelatedTests"
	jsSwitches = "--passWithNoTests --pass-with-no-tests --onlyChanged -o --changed --onlyFailures --last-failed --invert --dry-run --listTests --test-only " +
		"-u --updateSnapshot --update --update-snapshots --pass-on-failing-test-suite"
)

func tools() []tool {
	return []tool{
		{"go:test gotestsum richgo:test ginkgo", tests, "-run -skip -test.run -list --focus --skip", "-short -test.short -c -n -vet=off",
			"-timeout -count -tags -coverprofile -covermode -coverpkg -p -parallel -cpu -bench -fuzz -fuzztime -ldflags -o -shuffle --format --junitfile", "-race"},
		{"pytest py.test", tests, "-k -m --ignore --ignore-glob --deselect", "--co --collect-only --lf --last-failed --no-cov --setup-only --setup-plan --snapshot-update",
			"-n -p -c -o -W --tb --cov --cov-report --cov-config --junitxml --maxfail --durations --basetemp --timeout --dist --color", "--doctest-modules"},
		{"unittest nosetests nose2", tests, "-k -p --pattern", "", "-t", ""},
		{"jest vitest mocha _mocha ava tap jasmine karma playwright:test cypress:run node:--test bun:test deno:test react-scripts:test ng:test", tests, jsFilters, jsSwitches,
			"-c --config -r --require -R --reporter --reporters --timeout --maxWorkers -w --env --environment --import --loader --ui --shard --project --retries --testTimeout", "--recursive"},
		{"cargo:test cargo:nextest cross:test cargo:tarpaulin cargo:llvm-cov", tests, "--skip --exclude --test --bin -p --package -E", "--no-run --lib --bins --doc --ignored --list --exact",
			"--features -F --target --manifest-path --profile -j --test-threads --color --out --output-path", "--workspace --all-features --include-ignored"},
		{"mvn mvnw", tests, "-pl --projects -Dtest -Dit.test -Dgroups -DexcludedGroups -Dsurefire.excludes",
			"-DskipTests -DskipITs -Dmaven.test.skip -Dmaven.test.skip.exec -Dmaven.test.failure.ignore -DtestFailureIgnore -Djacoco.skip -Dcheckstyle.skip -fn --fail-never", "", ""},
		{"gradle gradlew", tests, "-x --exclude-task --tests", "--dry-run -m", "", ""},
		{"rspec", tests, "-t --tag -e --example -P --pattern --exclude-pattern --failure-exit-code", "--dry-run --only-failures", "-r --require -f --format -o --out --order -I --seed", ""},
		{"rails:test dotnet:test phpunit ctest swift:test mix:test bats", tests, "--filter -n --name --exclude -E -R", "", "-c --configuration", ""},
		{"go:vet", lint, "", "", "-tags", ""},
		{"golangci-lint:run golangci-lint-action", lint, "-D --disable --skip-dirs --skip-files --new-from-rev --enable-only", "--issues-exit-code=0 --tests=false --new --disable-all --no-config", "-c --config --timeout -E --enable", ""},
		{"cargo:clippy", lint, "-A --allow --cap-lints --exclude", "", "--features --target -W", "-D=warnings --all-targets --workspace"},
		{"eslint", lint, "--ignore-pattern --rule", "--no-eslintrc", "-c --config --ext -f --format --ignore-path", ""},
		{"ruff ruff-check flake8 pylint", lint, "--ignore --extend-ignore --exclude --extend-exclude --disable --per-file-ignores", "--exit-zero", "--config --select --output-format --max-line-length --rcfile", ""},
		{"rubocop standardrb", lint, "--except --only --fail-level", "", "-c --config -f --format", ""},
		{"staticcheck golint revive shellcheck stylelint standard xo oxlint biome bandit", lint, "--exclude", "", "", ""},
		{"mypy pyright basedpyright ty:check", types, "--exclude --disable-error-code", "--ignore-missing-imports --no-strict-optional", "--config-file --python-version --platform -p", "--strict"},
		{"tsc vue-tsc", types, "", "--noCheck", "-p --project --outDir", "--strict"},
		{"coverage:report nyc:check-coverage", coverage, "--omit", "", "", ""},
	}
}

// launchers take a tool or a module among their arguments, each in a way of its own.
const launchers = "dotenv nyc c8 istanbul python python3 py hatch pipx coverage yarn retry"

// mayStartTool reports whether the checking program may be a later word of a command that starts with this one.
func mayStartTool(program string) bool {
	return shell.StartsCommands(program) || strs.Listed(launchers, program)
}

// toolOf finds the checking program in a command, and the words that are its own.
func toolOf(words []string) (name string, t tool, args []string) {
	for i, word := range words {
		program := strings.TrimSuffix(path.Base(word), ".js")
		rest := words[i+1:]
		if len(rest) > 0 && strings.HasPrefix(rest[0], "+") {
			rest = rest[1:]
		}
		for _, t := range tools() {
			if len(rest) > 0 && strs.Listed(t.names, program+":"+rest[0]) {
				return program + " " + rest[0], t, rest[1:]
			}
			if strs.Listed(t.names, program) && !slices.ContainsFunc(rest, func(arg string) bool { return strs.Listed("--version --help --init", arg) }) {
				return program, t, rest
			}
		}
		if i == 0 && !mayStartTool(program) && !strings.HasPrefix(program, "python") && !strings.HasPrefix(word, "$") || strs.Listed("install add i ci pip sync remove update", word) {
			break
		}
	}
	return "", tool{}, nil
}

// tasksOf lists the recipes that a command asks a task runner for, and the arguments that it passes on.
func tasksOf(words []string) (names, args []string) {
	for i, word := range words {
		program := path.Base(word)
		switch {
		case strs.Listed("tox nox pre-commit", program) && !slices.Contains(words, "install"):
			return []string{"check " + program}, nil
		case strs.Listed("make $MAKE just task rake npm yarn pnpm bun turbo nx lerna run-s run-p npm-run-all composer poe", program):
			for j, arg := range words[i+1:] {
				if arg == "--" {
					return names, words[i+j+2:]
				}
				if strs.Listed("install add i", arg) || arg == "ci" && program == "npm" {
					return nil, nil
				}
				if strings.HasPrefix(arg, "-") {
					args = append(args, arg)
				} else if kindOfName(arg) != "" && !strings.ContainsAny(arg, "=/") {
					names = append(names, arg)
				}
			}
			return names, args
		case (strings.Contains(word, "/") || path.Ext(word) == ".sh") && strs.Listed(".sh .py .js .mjs", cmp.Or(path.Ext(word), ".sh")) && kindOfName(program) != "":
			return []string{program}, nil
		case i == 0 && !mayStartTool(program) && program != "node", strs.Listed("pip install", word):
			return nil, nil
		}
	}
	return nil, nil
}

// kindOfName guesses what a recipe checks from its name.
func kindOfName(name string) kind {
	switch {
	case mentions(name, "fix watch debug install clean update build setup deps"):
		return ""
	case mentions(name, "test tests spec e2e unittest runtests pytest phpunit cover coverage cov"):
		return tests
	case mentions(name, "lint vet clippy eslint rubocop"):
		return lint
	case mentions(name, "typecheck types typing mypy tsc"):
		return types
	case mentions(name, "check checks ci verify validate"):
		return anything
	}
	return ""
}
