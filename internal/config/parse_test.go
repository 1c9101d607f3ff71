package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"flow/hygiene"
	"flow/schemas"
)

const header = "version: 1\n"

func mustParse(t testing.TB, source string) *Config {
	t.Helper()
	config, err := Parse([]byte(source))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, source)
	}
	return config
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func TestDefaults(t *testing.T) {
	want := Config{Version: 1, Concurrency: 2, MaxAttempts: 3, CheckTimeout: 30 * time.Minute, Proof: "error", Mutation: "error", StackTimeout: 30 * time.Minute, Land: Merge,
		Trackers: Trackers{GitHubURL: "https://api.github.com", Timeout: 30 * time.Second},
		Hooks:    Hooks{MaxBlocks: 3}, Review: Review{MaxBytes: 400_000}, Run: Run{Approval: true, MaxTime: 4 * time.Hour}, Worktrees: Worktrees{Dir: "../{repo}.flow"}}
	for _, source := range []string{
		header,
		"---\n" + header + "---\n",
		header + "gates:\nenv:\nhygiene:\n  rules:\nworktrees:\nstack:\nagents: {}\nactors: []\nbase:\n",
	} {
		expect(t, *mustParse(t, source), want)
	}
}

func TestEveryKey(t *testing.T) {
	config := mustParse(t, readFile(t, "testdata/full.yaml"))
	expect(t, config.Base, "main")
	expect(t, config.Gates, []Gate{
		{Name: "lint", Run: "go vet ./...", Timeout: 30 * time.Minute},
		{Name: "typecheck", Run: "go build ./...", Timeout: 30 * time.Minute},
		{Name: "tests", Run: "go test ./...", Role: RoleTests, Timeout: 10 * time.Minute},
		{Name: "web", Run: "npm test", Role: RoleTests, Dir: "web", Paths: []string{"web/**"}, Timeout: 30 * time.Minute},
	})
	expect(t, config.Env, map[string]string{"APP_URL": "http://127.0.0.1:${FLOW_PORT_WEB}"})
	expect(t, config.Worktrees, Worktrees{Dir: "../{repo}.flow", Setup: "go mod download", Ports: []string{"web"}})
}

func TestValuesAreReadAsWritten(t *testing.T) {
	config := mustParse(t, header+`
concurrency: 4
max_attempts: 1
check_timeout: 1h30m
actors: [codex, gpt-5]
gates:
  - &first {name: a, run: true, dir: ./web/, timeout: 1.5s}
  - {<<: *first, name: b, run: false, dir: .}
  - <<: [{run: "! grep x"}, *first]
    name: c
    paths: [./src/*.go, docs/]
env: {A: 1.10, B: true, C: 007, D: , E: 2024-01-02, F: !!str 5, G: hi!}
hygiene: {rules: {scope: off}}
`)
	const timeout = 1500 * time.Millisecond
	expect(t, config.Gates, []Gate{
		{Name: "a", Run: "true", Dir: "web", Timeout: timeout},
		{Name: "b", Run: "false", Timeout: timeout},
		{Name: "c", Run: "! grep x", Dir: "web", Paths: []string{"src/*.go", "docs/**"}, Timeout: timeout},
	})
	expect(t, config.Env, map[string]string{"A": "1.10", "B": "true", "C": "007", "D": "", "E": "2024-01-02", "F": "5", "G": "hi!"})
	expect(t, config.Hygiene.Rules["scope"], hygiene.Off)
	expect(t, []int{config.Concurrency, config.MaxAttempts}, []int{4, 1})
	expect(t, config.CheckTimeout, 90*time.Minute)
	expect(t, config.Actors, []string{"codex", "gpt-5"})
}

func TestEncodings(t *testing.T) {
	source := readFile(t, "testdata/full.yaml")
	crlf := strings.ReplaceAll(source, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for _, variant := range []string{"\uFEFF" + source, crlf, utf16} {
		expect(t, mustParse(t, variant), mustParse(t, source))
	}
}

func TestHygieneSettings(t *testing.T) {
	for _, rule := range hygiene.RuleNames() {
		config := mustParse(t, fmt.Sprintf("%shygiene: {rules: {%s: warning}}", header, rule))
		expect(t, config.Hygiene.Rules, map[hygiene.RuleName]hygiene.Severity{rule: hygiene.Warning})
	}
	config := mustParse(t, header+"hygiene: {coverage: {report: ./out/lcov.info, min: 80, min_changed: 92.5}}")
	expect(t, config.Hygiene.Coverage, &Coverage{Report: "out/lcov.info", Min: 80, MinChanged: 92.5})
	for _, coverage := range []string{"{min: 80}", "{report: ../cover.out}"} {
		if _, err := Parse([]byte(header + "hygiene: {coverage: " + coverage + "}")); err == nil || !strings.Contains(err.Error(), "report") {
			t.Errorf("%s: %v", coverage, err)
		}
	}
}

func aliasBomb() string {
	source := header + "a0: &a0 [x, x]\n"
	for i := range 40 {
		source += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	return source
}

func TestProblems(t *testing.T) {
	gate := func(setting string) string { return header + "gates:\n  - name: a\n    run: x\n    " + setting + "\n" }
	for _, test := range []struct {
		source string
		line   int
		want   string
	}{
		{"", 1, "version: 1"},
		{"# nothing\n", 1, "version: 1"},
		{"base: main\n", 1, "version is missing"},
		{"new_key: 1\nversion: 2\n", 2, "upgrade flow"},
		{"version: 0\n", 1, "at least 1"},
		{"version: '1'\n", 1, "without quotes"},
		{"- version\n", 1, "the file must be key: value pairs"},
		{header + strings.Repeat("#", maxFileSize), 1, "1 MiB"},
		{header + "base: caf\xe9\n", 2, "UTF-8"},
		{header + "base: a\x01\nenv:\n", 2, "not valid YAML"},
		{header + "gates:\n\t- name: a\n", 3, "tab"},
		{header + "env:\n  A: b\n\tC: d\n", 4, "tab"},
		{header + "env:\n  A: b\n  C: d\n E: f\nbase: x\n", 5, "not valid YAML"},
		{header + "base: 'main\nenv:\n", 2, "not valid YAML"},
		{gate("dir: a: b"), 5, "put quotes"},
		{gate("paths: [*web]"), 5, "unknown anchor"},
		{header + "---\nbase: main\n", 2, "second YAML document"},
		{header + "base: a\nbase: b\n", 3, "first set on line 2"},
		{gate("run: y"), 5, "duplicate key"},
		{header + "env: &e\n  <<: *e\n", 3, "its own anchor"},
		{header + "env:\n  <<: text\n", 3, "<< merges"},
		{aliasBomb(), 1, "aliases"},
		{header + "gates:\n  - name: a\n    run: ! grep x\n", 4, "in quotes"},
		{header + "gates:\n  - name: a\n    run: !grep x\n", 4, "in quotes"},
		{header + "worktrees:\n  dir: {repo}\n", 3, "in quotes"},
		{header + "env: {A: \"\\0\"}\n", 2, "NUL"},
		{header + "gate:\n", 2, `did you mean "gates"?`},
		{gate("timout: 1m"), 5, `did you mean "timeout"?`},
		{header + "agents:\n  local:\n    modl: x\n", 4, `agents.local; did you mean "model"?`},
		{header + "agents: {reviewer: {model: m}}\n", 2, "needs a preset or a command"},
		{header + "agents: {reviewer: {command: x, model: m}}\n", 2, "move model and args into it"},
		{header + "agents: {reviewer: {command: x, actor: 'human:me'}}\n", 2, "cannot act as"},
		{header + "obligations: [{name: a, after_edit: x}]\n", 2, "needs either after_command and steps"},
		{header + "hooks: {disable: [stp]}\n", 2, "cannot be \"stp\""},
		{header + "stack: {services: x}\n", 2, "out of enabled, files, prepare"},
		{header + "gates: {name: a}\n", 2, "must be a list"},
		{header + "gates: [make test]\n", 2, "give it name and run"},
		{header + "gates:\n  -\n", 3, "not nothing"},
		{header + "gates:\n  - name: a\n", 3, "run is missing"},
		{header + "gates:\n  - name: a\n    run: ' '\n", 4, "blank"},
		{header + "gates:\n  - {name: a, run: [go, test]}\n", 3, "must be text"},
		{header + "gates:\n  - {name: a, run: x}\n  - {name: A, run: x}\n", 4, "first used on line 3"},
		{header + "gates:\n  - {name: Proof, run: x}\n", 3, "reserved"},
		{header + "gates:\n  - {name: ../a, run: x}\n", 3, "one word"},
		{gate("role: test"), 5, "write tests"},
		{gate("timeout: 30"), 5, "with a unit"},
		{gate("timeout: -1m"), 5, "with a unit"},
		{gate("timeout: 0s"), 5, "out of range"},
		{header + "check_timeout: 9999999999h\n", 2, "out of range"},
		{gate("dir: /srv"), 5, "absolute"},
		{gate(`dir: C:\src`), 5, "absolute"},
		{gate(`dir: ..\src`), 5, "backslash"},
		{gate("dir: a/../.."), 5, "leaves the worktree"},
		{gate(`paths: ["a[b"]`), 5, "malformed"},
		{gate(`paths: [/web/**]`), 5, "outside the worktree"},
		{gate(`paths: ["!docs/**"]`), 5, "negated"},
		{gate(`paths: [""]`), 5, "blank"},
		{header + "concurrency: 0\n", 2, "at least 1"},
		{header + "concurrency: 1.5\n", 2, "whole number"},
		{header + "concurrency: 9223372036854775807\n", 2, "at most"},
		{header + "max_attempts: -1\n", 2, "at least 1"},
		{header + "actors: [Codex]\n", 2, "lower-case"},
		{header + "base: --all\n", 2, "option"},
		{header + "env:\n  1A: x\n", 3, "no digit first"},
		{header + "env:\n  FLOW_ACTOR: x\n", 3, "reserved"},
		{header + "env:\n  COMPOSE_PROJECT_NAME: x\n", 3, "reserved"},
		{header + "env:\n  A: [x]\n", 3, "must be text"},
		{header + "env:\n  A: x\n  B: ${A\n", 4, "malformed"},
		{header + "env:\n  A: $B\n  B: $A\n", 3, "A -> B -> A"},
		{header + "worktrees:\n  ports:\n    - my-db\n    - MY_DB\n", 5, "FLOW_PORT_MY_DB"},
		{header + "hygiene:\n  rules:\n    scpoe: off\n", 4, `did you mean "scope"?`},
		{header + "hygiene:\n  rules:\n    scope: false\n", 4, "error or warning or off"},
		{header + "hygiene:\n  coverage: {min: 101}\n", 3, "at most 100"},
		{header + "agents:\n  reviewer: {command: x, actor: mine}\n", 3, "prefix:name"},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := Parse([]byte(test.source))
			invalid, ok := errors.AsType[*Error](err)
			if !ok || len(invalid.Problems) != 1 || invalid.Problems[0].Line != test.line || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v\nwant only line %d: ...%s...", err, test.line, test.want)
			}
			t.Log(err)
		})
	}
}

func TestProblemsComeTogetherInOrder(t *testing.T) {
	_, err := Parse([]byte(header + "gates: [{name: setup, run: x}]\nconcurrency: 0\n"))
	expect(t, fmt.Sprint(err), `line 2: the gate name "setup" is reserved for a step of flow's own; choose another
line 3: concurrency must be at least 1, not 0`)
}

// Editors use a full validator, which must agree with Parse.
func TestSchemaInAFullValidator(t *testing.T) {
	for source, valid := range map[string]bool{
		readFile(t, "testdata/full.yaml"):                    true,
		string(Proposal{}.Render("main")):                    true,
		header + "gates: [{name: a, run: true}]":             true,
		header + "gates: [{name: a, run: x, timeout: '30'}]": false,
		header + "agents: {local: {modl: x}}":                false,
		header + "env: {1A: x}":                              false,
	} {
		var document map[string]any
		if err := yaml.Unmarshal([]byte(source), &document); err != nil {
			t.Fatal(err)
		}
		encoded, err := json.Marshal(document)
		if err != nil {
			t.Fatal(err)
		}
		if violations, err := schemas.Config.Validate(encoded); err != nil || (len(violations) == 0) != valid {
			t.Errorf("%s: %v, %v", source, violations, err)
		}
	}
}

func TestDocumentedExample(t *testing.T) {
	_, example, _ := strings.Cut(readFile(t, "../../docs/reference/config.md"), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	mustParse(t, example)
}

func FuzzParse(f *testing.F) {
	f.Add(readFile(f, "testdata/full.yaml"))
	f.Add(header + "env: &e {A: '${B:-$$}', <<: {B: c}}\n")
	f.Fuzz(func(t *testing.T, source string) {
		_, err := Parse([]byte(source))
		if invalid, ok := errors.AsType[*Error](err); err != nil && (!ok || invalid.Problems[0].Line < 1) {
			t.Errorf("no line in: %v", err)
		}
	})
}

// A command parses once, so it pays for loading the schema as well.
func BenchmarkFirstParse(b *testing.B) {
	source := readFile(b, "testdata/full.yaml")
	for b.Loop() {
		if _, err := loadSchema(); err != nil {
			b.Fatal(err)
		}
		mustParse(b, source)
	}
}
