package testrun

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestWhatALineMayHaveLeftOut(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"package.json": `{"scripts": {"test": "node --test", "all": "jest", "postall": "eslint .", "build": "tsc"}}`,
		"Makefile": "GO ?= go\nvet:\n\t$(GO) vet ./...\ntest: vet ## tests\n\t@$(GO) test ./...\n" +
			"lint:\n\tstaticcheck\ncheck: test lint\n",
		"last.sh":       "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\nruff check .\npytest \"$@\"\necho done\n",
		"Rakefile":      "Rake::TestTask.new(:test)\ntask default: %i[test rubocop]\n",
		"more/Rakefile": "Rake::TestTask.new(:unit)\ntask test: %i[unit rubocop]\n",
		"first.sh":      "set -e\npytest\nmypy .\n",
		"report.sh":     "echo '<testsuite/>' >out.xml; exit 1\n",
		"test_a.py":     "import unittest\nunittest.main()\n",
		"run_test.py":   "import subprocess\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	const reported = "reported: "
	for line, want := range map[string]string{
		"python3 -B -m pytest -q":                     "",
		"uv run pytest 2>&1 | tee log":                "",
		"go vet ./... && go test $(go list ./...)":    "",
		"npm run build && npm test":                   "",
		"make test":                                   "",
		"./last.sh":                                   "",
		"python3 test_a.py":                           "",
		"cargo test --no-fail-fast":                   "",
		reported + "mkdir -p out && phpunit":          "",
		reported + "sh report.sh":                     "",
		"./gradlew cleanTest test --continue -x lint": "",
		"mvn -q -pl shop clean test":                  "",
		"./gradlew check --continue":                  "`check` does more",
		"mvn test checkstyle:check":                   "`checkstyle:check` does more",
		"bundle exec rake test":                       "",
		"rake":                                        "cannot see what",
		"rake test rubocop":                           "`rubocop` does more",
		"cd more && rake test":                        "cannot see what",
		"make -k vet test":                            "cannot see what",
		"pytest && mypy .":                            "`mypy .` comes after",
		"pytest a && pytest b":                        "`pytest b` comes after",
		"pytest && git diff --exit-code":              "comes after",
		"mypy || rc=1; pytest || rc=1; exit $rc":      "comes after",
		"sh -c 'go test ./... && go vet ./...'":       "comes after",
		"sh first.sh":                                 "`mypy .` comes after",
		"npm run all":                                 "`eslint .` comes after",
		"make check":                                  "`staticcheck` comes after",
		"tox && pytest":                               "comes after",
		reported + "sh report.sh && test -f x":        "comes after",
		"pytest -x":                                   "by -x",
		"npm test -- --bail":                          "by --bail",
		"go test -failfast ./...":                     "by -failfast",
		reported + "phpunit --stop-on-failure":        "by --stop-on-failure",
		"cargo test":                                  "without --no-fail-fast",
		"for d in a b; do pytest $d || exit 1; done":  "cannot see what",
		"python3 run_test.py":                         "cannot see what",
		"make absent":                                 "cannot see what",
		"sh absent.sh":                                "cannot see what",
		"npm test --workspaces":                       "cannot see what",
		"tox":                                         "cannot see what",
		"checkall":                                    "cannot see which",
		reported + "phpunit && phpstan":               "cannot see which",
	} {
		command := Command{Line: line, Dir: dir}
		if rest, found := strings.CutPrefix(line, reported); found {
			command.Line, command.Reports = rest, "*.xml"
		}
		if got := doubtOf(command); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: the doubt is %q, want %q", line, got, want)
		}
	}
}

func TestOnlyCrashed(t *testing.T) {
	for output, want := range map[string]bool{
		"    self.assertEqual(tax(env['P']), 1)\nKeyError: 'P'\n":        true,
		"TypeError: till.totl is not a function\n":                       true,
		"panic: open old.json: no such file\n":                           true,
		"KeyError: 'P'\nAssertionError: 20 != 10\n":                      false,
		"with raises(ValueError):\nE  Failed: DID NOT RAISE\n":           false,
		"  1) Failure:\nArgumentError expected but nothing was raised\n": false,
		"    shop_test.go:9: got 20, want 10\n":                          false,
	} {
		if got := OnlyCrashed([]byte(output)); got != want {
			t.Errorf("%q: got %v", output, got)
		}
	}
}

func TestALateErrorShowsBesideAFailedNodeTest(t *testing.T) {
	const output = "not ok 1 - tax\n# Error: A resource generated asynchronous activity after the test ended.\n# tests 1\n# suites 0\n# fail 1\n"
	said, err := readOutput(strings.NewReader(output), []runner{nodeTest()}, true)
	if err != nil || !said[0].LoadError {
		t.Errorf("the results are %+v, %v", said, err)
	}
}

func TestWhatARunnerSaysThatItLeftOut(t *testing.T) {
	const failedInGo = "=== RUN   TestA\n--- FAIL: TestA (0.00s)\n"
	for output, doubtful := range map[string]bool{
		failedInGo + "FAIL\nFAIL\tshop\t0.1s\n":                            false,
		failedInGo + "panic: nil map [recovered]\nFAIL\tshop\t0.1s\n":      true,
		failedInGo + "=== RUN   TestB\nFAIL\tshop\t0.1s\n":                 true,
		"1 failed in 0.01s\n":                                              false,
		"!!!!!! stopping after 1 failures !!!!!!\n1 failed in 0.01s\n":     true,
		"FAIL Required test coverage of 90% not reached\n1 failed in 0.1s": true,
	} {
		said, err := readOutput(strings.NewReader(output), runners(), true)
		if err != nil {
			t.Fatal(err)
		}
		var all Results
		for _, results := range said {
			all.add(results)
		}
		if got := all.Doubt != ""; got != doubtful {
			t.Errorf("the doubt is %q for\n%s", all.Doubt, output)
		}
	}
}
