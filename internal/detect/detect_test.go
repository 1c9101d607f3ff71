package detect

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"flow/internal/config"
)

type files map[string]string

// detect marks the files that start with #! as executable. It fails unless the findings make a valid config, and are
// the same for the files as Windows saves them.
func (f files) detect(t *testing.T) Findings {
	t.Helper()
	in := func(save func(string) string) Findings {
		content := fstest.MapFS{}
		for name, source := range f {
			content[name] = &fstest.MapFile{Data: []byte(save(source)), Mode: 0o644}
			if strings.HasPrefix(source, "#!") {
				content[name].Mode = 0o755
			}
		}
		return In(content, slices.Collect(maps.Keys(f)))
	}
	found := in(func(source string) string { return source })
	expect(t, in(func(source string) string { return "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n") }), found)
	parsed, err := config.Parse(found.Render("main"))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, describe(parsed.Gates), describe(found.Gates))
	expect(t, parsed.Worktrees.Setup, found.Setup)
	for _, gate := range parsed.Gates {
		expect(t, gate.Role == config.RoleTests, strings.HasPrefix(gate.Name, "tests"))
	}
	return found
}

func describe(gates []config.Gate) string {
	var lines []string
	for _, gate := range gates {
		lines = append(lines, strings.TrimSuffix(gate.Name+": "+gate.Run+" in "+gate.Dir, " in "))
	}
	return strings.Join(lines, "; ")
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestEachKindOfProject(t *testing.T) {
	const (
		node     = `{"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}`
		testCase = "class T(unittest.TestCase): pass"
		pytest   = " -m pytest -p no:cacheprovider"
		goGates  = "lint: go vet ./...; typecheck: go build -o /dev/null ./...; tests: go test ./..."
	)
	for name, test := range map[string]struct {
		files               files
		kinds, gates, setup string
	}{
		"nothing": {files{"README.md": "", "docs/package.json": node, "vendor/lib/go.mod": "", "vendor/lib/a.go": ""}, "", "", ""},
		"go":      {files{"go.mod": "", "tools/go.mod": "", "Makefile": "test:\nlint:\n"}, "Go", goGates, ""},
		"go workspace": {files{"go.work": ""}, "Go",
			strings.ReplaceAll(goGates, "./...", "$(go list -m -f '{{.Path}}/...')"), ""},
		"npm": {files{"package-lock.json": "", "tsconfig.json": "", "package.json": `{"scripts": {"lint": "eslint .", "test": "jest"}, "devDependencies": {"typescript": "5"}}`},
			"Node", "lint: npm run lint; typecheck: npx --no-install tsc --noEmit; tests: npm run test", "npm ci"},
		"inherited compiler options": {files{
			"package.json": `{"devDependencies": {"typescript": "5"}}`, "tsconfig.json": `{"extends": "./config/base", "compilerOptions": {"composite": false}}`,
			"config/base.json": `{"extends": ["@tsconfig/node20", "./base.json"], "compilerOptions": {"emitDeclarationOnly": true, "composite": true}}`,
		}, "Node", "typecheck: npx --no-install tsc --noEmit --emitDeclarationOnly false", "npm install --no-package-lock"},
		"folders of settings": {files{
			"pyproject.toml": "", "tests/test_a.py": "def test_a(): pass", "config/ruff.toml": "", "config/pytest.ini": "[pytest]\ntestpaths = tests",
			"site/settings.py": "", "site/pytest.ini": "[pytest]\ntestpaths = tests",
		}, "Python", "tests: " + noBytecode + "python3" + pytest, ""},
		"npm placeholder":  {files{"tsconfig.json": "", "package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, "Node", "", ""},
		"broken manifest":  {files{"package.json": "{"}, "Node", "", ""},
		"no dependencies":  {files{"package.json": `{"scripts": {"test": "node --test"}}`}, "Node", "tests: npm run test", ""},
		"create-react-app": {files{"package.json": `{"scripts": {"test": "react-scripts test"}}`}, "Node", "tests: CI=true npm run test", ""},
		"no lockfile":      {files{"package.json": node}, "Node", "tests: npm run test", "npm install --no-package-lock"},
		"pnpm":             {files{"package.json": node, "pnpm-lock.yaml": ""}, "Node", "tests: pnpm run test", "pnpm install --frozen-lockfile"},
		"yarn":             {files{"package.json": node, "yarn.lock": ""}, "Node", "tests: yarn run test", "yarn install --frozen-lockfile"},
		"yarn berry":       {files{"package.json": node, "yarn.lock": "", ".yarnrc.yml": ""}, "Node", "tests: yarn run test", "yarn install --immutable"},
		"bun":              {files{"package.json": node, "bun.lock": ""}, "Node", "tests: bun run test", "bun install --frozen-lockfile"},
		"uv": {files{"uv.lock": "", "pyproject.toml": "[tool.ruff]\n[tool.mypy]\n[tool.pytest.ini_options]"}, "Python",
			"lint: uv run --frozen ruff check --no-cache --no-fix .; typecheck: " + noBytecode + "uv run --frozen mypy --cache-dir=/dev/null .; tests: " +
				noBytecode + "uv run --frozen python" + pytest, "uv sync --frozen"},
		"poetry": {files{"poetry.lock": "", "pyproject.toml": "", "tests/test_a.py": "def test_a(): pass"}, "Python",
			"tests: " + noBytecode + "poetry run python" + pytest, "poetry install --no-interaction"},
		"unittest":         {files{"tests/test_a.py": testCase}, "Python", "tests: " + noBytecode + "python3 -m unittest discover -s tests", ""},
		"unittest package": {files{"tests/test_a.py": testCase, "tests/__init__.py": ""}, "Python", "tests: " + noBytecode + "python3 -m unittest discover", ""},
		"no python tests":  {files{"setup.cfg": "[flake8]"}, "Python", "lint: flake8", ""},
		"rust": {files{"Cargo.toml": "[lints.clippy]", "Cargo.lock": ""}, "Rust",
			"lint: cargo clippy --all-targets --locked; typecheck: cargo check --all-targets --locked; tests: cargo test --locked", ""},
		"rust workspace": {files{"Cargo.toml": "[workspace]"}, "Rust", "typecheck: cargo check --all-targets --workspace; tests: cargo test --workspace", "cargo fetch"},
		"maven":          {files{"pom.xml": ""}, "Maven", "typecheck: mvn -B test-compile; tests: mvn -B test", ""},
		"maven wrapper":  {files{"pom.xml": "", "mvnw": "#!"}, "Maven", "typecheck: ./mvnw -B test-compile; tests: ./mvnw -B test", ""},
		"gradle":         {files{"build.gradle.kts": "", "gradlew": ""}, "Gradle", "typecheck: sh ./gradlew testClasses; tests: sh ./gradlew test", ""},
		"make":           {files{"Makefile": ".PHONY: test\ntest := 1\n# test: no\nfmt lint: deps\n\techo test: x\ncheck::\n"}, "Make", "lint: make lint; tests: make check", ""},
		"make fills a gap": {files{"package.json": `{"scripts": {"test": "x"}}`, "Makefile": "lint:\ntest:\n"}, "Node Make",
			"lint: make lint; tests: npm run test", ""},
		"two kinds": {files{"go.mod": "", "package.json": node, "bun.lock": ""}, "Go Node", goGates + "; tests-node: bun run test", "bun install --frozen-lockfile"},
		"subfolder": {files{"go.mod": "", "web/package.json": node, "web/package-lock.json": ""}, "Go Node", goGates + "; tests-web: npm run test in web", "(cd web && npm ci)"},
		"declared manager": {files{"package.json": `{"packageManager": "pnpm@9.1.0", /* why */ "scripts": {"test": "jest // x",}, "dependencies": {"a": "1"}}`, "package-lock.json": ""},
			"Node", "tests: pnpm run test", "pnpm install --no-lockfile"},
		"mypy files":            {files{"pyproject.toml": "[tool.mypy]\nfiles = ['src']"}, "Python", "typecheck: " + noBytecode + "mypy --cache-dir=/dev/null", ""},
		"mypy packages":         {files{"setup.cfg": "[mypy]\npackages =\n  shop\n"}, "Python", "typecheck: " + noBytecode + "mypy --cache-dir=/dev/null", ""},
		"files of another tool": {files{"setup.cfg": "[mypy]\n# files = a\n[other]\nfiles = a\n"}, "Python", "typecheck: " + noBytecode + "mypy --cache-dir=/dev/null .", ""},
		"rspec": {files{"Gemfile": "gem 'rubocop'", "Gemfile.lock": "", ".rubocop.yml": "", "spec/a_spec.rb": ""}, "Ruby",
			"lint: bundle exec rubocop; tests: bundle exec rspec", "BUNDLE_FROZEN=true bundle install"},
		"rake": {files{"Gemfile": "", "Rakefile": "Rake::TestTask.new do |t|", "test/a_test.rb": "", ".rubocop.yml": "", ".rubocop": "-a\n"}, "Ruby",
			"tests: bundle exec rake test", "bundle install"},
		"minitest": {files{"test/test_a.rb": ""}, "Ruby",
			`tests: ruby -Ilib -Itest -e 'Dir.glob("test/**/{test_*,*_test,*_spec}.rb").sort.each { |file| require "./#{file}" }'`, ""},
		"solution": {files{"My Shop.sln": `"src\A\A.csproj", "tests\B\B.csproj"`, "src/A/A.csproj": "", "tests/B/B.csproj": "xunit"}, ".NET",
			"typecheck: dotnet build 'My Shop.sln'; tests: dotnet test 'My Shop.sln'", "dotnet restore 'My Shop.sln'"},
		"phpunit": {files{"composer.json": `{"scripts": {"lint": "@fix", "fix": ["php-cs-fixer fix"]}}`, "phpunit.xml.dist": "", "phpstan.neon": ""}, "PHP",
			"typecheck: vendor/bin/phpstan analyse --no-progress; tests: vendor/bin/phpunit --do-not-cache-result", "composer install --no-interaction"},
		"pest": {files{"composer.json": `{"require-dev": {"pestphp/pest": "3"}, "config": {"bin-dir": "bin"}}`}, "PHP", "tests: bin/pest", "composer install --no-interaction"},
	} {
		t.Run(name, func(t *testing.T) {
			found := test.files.detect(t)
			expect(t, strings.Join(found.Kinds, " "), test.kinds)
			expect(t, describe(found.Gates), test.gates)
			expect(t, found.Setup, test.setup)
			expect(t, found.Uncovered, nil)
		})
	}
}

func TestEveryTestOfAMonorepoRunsOnceOrIsNamed(t *testing.T) {
	const (
		member = `{"scripts": {"test": "node --test"}}`
		pytest = "python -m pytest -p no:cacheprovider"
		uv     = noBytecode + "uv run --frozen " + pytest
	)
	workspace := func(test string, more files) files {
		all := files{
			"package.json": `{"workspaces": ["packages/*"], "scripts": {"test": "` + test + `"}}`, "package-lock.json": "",
			"packages/a/package.json": member, "packages/a/a.test.js": "", "packages/template/package.json": member, "packages/template/test/b.js": "",
		}
		maps.Copy(all, more)
		return all
	}
	const eachMember = "tests-a: npm run test in packages/a; tests-template: npm run test in packages/template"
	for name, test := range map[string]struct {
		files                   files
		tests, setup, uncovered string
	}{
		"the root has no script":      {workspace("", nil), "tests: npm run --workspaces --if-present test", "npm ci", ""},
		"the root runs all":           {workspace("npm test --workspaces", nil), "tests: npm run test", "npm ci", ""},
		"a task runner runs all":      {workspace("turbo run test", nil), "tests: npm run test", "npm ci", ""},
		"the root's runner finds all": {workspace("node --test", nil), "tests: npm run test", "npm ci", ""},
		"the root runs one":           {workspace("npm test -w packages/a", nil), "tests: npm run test; tests-template: npm run test in packages/template", "npm ci", ""},
		"the root runs its own": {workspace("node --test test/", files{"test/a.test.js": ""}),
			"tests: npm run test; tests-node: npm run --workspaces --if-present test", "npm ci", ""},
		"a member rewrites": {workspace("npm test --workspaces", files{"packages/c/package.json": `{"scripts": {"test": "jest -u"}}`, "packages/c/test/c.js": ""}),
			eachMember, "npm ci", "packages/c/test"},
		"a member has no script": {workspace("npm test -ws --if-present", files{"packages/c/package.json": "{}", "packages/c/src/c.test.ts": ""}),
			"tests: npm run test", "npm ci", "packages/c/src"},
		"pnpm, and a package outside": {files{
			"pnpm-workspace.yaml": "packages:\n  - 'apps/**'\n  - '!apps/old'\n", "pnpm-lock.yaml": "", "apps/x/web/package.json": member, "apps/old/package.json": member,
		}, "tests: pnpm -r run test; tests-old: npm run test in apps/old", "pnpm install --frozen-lockfile", ""},
		"the runner's settings": {files{
			"package.json": `{"scripts": {"test": "vitest run"}}`, "vitest.config.ts": "test: {coverage: {include: ['e2e']}, include: ['src/**/*.test.ts']}",
			"src/a.test.ts": "", "e2e/b.test.ts": "",
		}, "tests: npm run test", "", "e2e"},
		"uv": {files{
			"pyproject.toml": "[tool.uv.workspace]\nmembers = ['libs/*']", "uv.lock": "", "tests/test_top.py": "def test_a(): pass",
			"libs/a/pyproject.toml": "[project.optional-dependencies]\ntest = ['pytest>=8']", "libs/a/tests/test_a.py": "", "libs/b/pyproject.toml": "",
		}, "tests: " + uv + " --ignore=libs/a; tests-a: " + uv + " in libs/a", "uv sync --frozen --all-packages --extra test", ""},
		"testpaths": {files{
			"pyproject.toml": "[tool.uv.workspace]\nmembers = ['libs/*']\n[tool.pytest.ini_options]\ntestpaths = ['libs/*/tests']", "uv.lock": "",
			"libs/a/pyproject.toml": "", "libs/a/tests/test_a.py": "", "integration/test_b.py": "",
		}, "tests: " + uv, "uv sync --frozen --all-packages", "integration"},
		"cargo": {files{
			"Cargo.toml": "[workspace]\nmembers = ['crates/*']\nexclude = ['tool']", "Cargo.lock": "", "crates/a/Cargo.toml": "", "crates/a/tests/it.rs": "", "tool/Cargo.toml": "",
		}, "tests: cargo test --workspace --locked; tests-tool: cargo test in tool", "(cd tool && cargo fetch)", ""},
		"go.work": {files{
			"go.work": "use (\n\t.\n\t./a\n\t// ./b\n)\n", "go.mod": "", "a/go.mod": "", "a/a_test.go": "", "b/go.mod": "", "b/b_test.go": "",
		}, "tests: go test $(go list -m -f '{{.Path}}/...'); tests-b: GOWORK=off go test ./... in b", "", ""},
		"maven": {files{
			"pom.xml": "<module>a</module><!-- <module>b</module> -->", "a/pom.xml": "", "a/src/test/java/com/example/ATest.java": "",
			"b/pom.xml": "", "b/src/test/java/com/example/BTest.java": "",
		}, "tests: mvn -B test; tests-b: mvn -B test in b", "", ""},
		"make runs what no language does": {files{"Makefile": "test:\n\t./run", "tests/a_test.c": "", "web/package.json": member},
			"tests-web: npm run test in web; tests: make test", "", ""},
		"make only repeats": {files{"Makefile": "test:\n\tcd a && go test ./...", "a/go.mod": "", "a/a_test.go": "", "a/e2e/b.bats": ""},
			"tests: go test ./... in a", "", "a/e2e"},
		"services far down": {files{
			"src/x/My API/go.mod": "", "src/x/My API/a_test.go": "", "src/y/my.api/package.json": member, "src/z/test/a_test.exs": "", "src/z/test/deep/b_test.exs": "",
			"examples/a/package.json": member, "third_party/b/package.json": member, "third_party/b/b.test.js": "", "tests/fixtures/c/package.json": member,
			"libs/cli/js-examples/package.json": member, "packages/templates/react/package.json": member, "docs/test_site.py": "",
			"{{name}}/package.json": member, ".github/actions/d/package.json": member, "line\nbreak/package.json": member,
		}, "tests-my-api: go test ./... in src/x/My API; tests-src-y-my-api: npm run test in src/y/my.api", "", "docs src/z/test"},
	} {
		t.Run(name, func(t *testing.T) {
			found := test.files.detect(t)
			expect(t, describe(filter(found.Gates, func(gate config.Gate) bool { return gate.Role == config.RoleTests })), test.tests)
			expect(t, found.Setup, test.setup)
			expect(t, strings.Join(found.Uncovered, " "), test.uncovered)
		})
	}
}

func TestNoGateRewritesFilesOrWatches(t *testing.T) {
	around := files{
		"Makefile": "FMT := gofmt\nFLAGS = -l \\\n  -w\nall: fmt\nfmt:\n\t@$(FMT) $(FLAGS) .\nouter:\n\t$(MAKE) all\nloop: loop\n\t-make loop\n",
		"more.mk":  "tidy:\n\tgo mod tidy\n", "fix.sh": "#!/bin/sh\nruff format .\n", "ruff.toml": "fix = true\n", "sub/package.json": `{"scripts": {"x": "eslint --fix"}}`,
	}
	const others = `"fix": "prettier -w .", "base": "eslint .", "lint:js": "npm run fix", "hooked": "eslint .", "prehooked": "black ."`
	for isGate, scripts := range map[bool][]string{
		false: {
			"eslint --fix .", "biome check --write", "jest -u", "cargo fmt", "python -m black .", "find . | xargs --null gofmt -w", "make -f more.mk tidy", "rubocop -A", "ruff check .",
			"tsc && npm run fix", "yarn fix", "npm run base -- --fix", "pnpm base --fix", "npm run hooked", "run-s lint:*", "concurrently npm:fix",
			"make outer", "make", "sh fix.sh", "./fix.sh", "cd sub && npm run x", "npm --prefix sub run x", "cross-env A=1 jest --updateSnapshot",
			"jest --watch", "tsc -w", "vitest watch", "nodemon a.js", "ng test", "echo nothing yet", "vue-cli-service lint",
		},
		true: {
			"eslint --fix-dry-run .", "cargo fmt --check", "black --check .", "python -u check.py", "mocha -u tdd", "ruff check --no-fix .", "npm run base",
			"isort --profile black --check .", "jest --watchAll=false", "make loop", "eslint . && npm run lint", "echo try --fix; eslint .", "(cd sub) && npm run x",
		},
	} {
		for _, script := range scripts {
			around["package.json"] = `{"scripts": {"lint": "` + script + `", ` + others + `}}`
			found := around.detect(t)
			if strings.Contains(describe(found.Gates), "npm run lint") != isGate {
				t.Errorf("%s: gates %q, remarks %q", script, describe(found.Gates), found.Remarks)
			}
		}
	}
	found := files{"Makefile": "lint: fmt\n\tvet\nfmt:\n\tgo fmt ./...\n"}.detect(t)
	expect(t, found.Remarks, []string{"`make lint` is no gate, because `go fmt ./...` rewrites files."})
}

func TestASourceFolderThatNothingInstallsIsPutOnThePath(t *testing.T) {
	project := files{"pytest.ini": "", "src/shop/__init__.py": ""}
	expect(t, project.detect(t).Env, map[string]string{"PYTHONPATH": "src"})
	project["uv.lock"] = ""
	expect(t, len(project.detect(t).Env), 0)
}

func TestAProjectFileThatDoesNotParseIsNamed(t *testing.T) {
	found := files{"web/package.json": `{"scripts": {`, "api/pyproject.toml": "[project", "api/tests/test_a.py": "", "ok/package.json": `{"scripts": 1}`}.detect(t)
	remarks := strings.Join(found.Remarks, "\n")
	if len(found.Remarks) != 2 || !strings.Contains(remarks, "web/package.json does not parse") || !strings.Contains(remarks, "api/pyproject.toml does not parse") {
		t.Errorf("got %q", found.Remarks)
	}
}
