package verify_test

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"flow/internal/projecttest"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

type files = map[string]string

// proofOf returns the proof's check for some work on a base.
func proofOf(t *testing.T, gate, requirement, excuse string, base, work files) ledger.Check {
	t.Helper()
	work = maps.Clone(work)
	work[projecttest.DoneFile] = "done\n"
	return proofOfEdits(t, gate, requirement, excuse, base, work)
}

// proofOfEdits is proofOf for work that changes no other file.
func proofOfEdits(t *testing.T, gate, requirement, excuse string, base, work files) ledger.Check {
	t.Helper()
	f := newFixture(t, "mutation: off\ngates: [{name: tests, role: tests, run: '"+gate+"'}]")
	for name, content := range base {
		f.Write(name, content)
	}
	f.Commit(f.Dir, "Add the shop")
	f.specify(requirement)
	if excuse != "" {
		spec := "### R1: It works\n#### Scenario: always\nIt does.\n\n## Test changes\n- `" + excuse + "`: it is meant.\n"
		f.Write(f.Load(id).Path(ledger.SpecFile), spec)
	}
	f.advance(sm.Developing)
	for name, content := range work {
		f.edit(name, content)
	}
	outcome, err := verify.Try(t.Context(), f.Store(), id)
	at := slices.IndexFunc(outcome.Checks, func(check ledger.Check) bool { return check.Name == "proof" })
	if at < 0 {
		t.Fatalf("there is no proof: %v", err)
	}
	return outcome.Checks[at]
}

func wantProof(t *testing.T, got ledger.Check, status ledger.CheckStatus, words string) {
	t.Helper()
	if got.Status != status || !strings.Contains(got.Summary, words) {
		t.Errorf("the proof is %s: %s\nwant %s: %s\n%s", got.Status, got.Summary, status, words, got.Excerpt)
	}
}

// python returns the interpreter itself, since a version manager's stand-in needs more than the tests' PATH has.
func python(t *testing.T) string {
	t.Helper()
	program, err := exec.CommandContext(t.Context(), "python3", "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		t.Skipf("python3 does not run: %v", err)
	}
	return strings.TrimSpace(string(program))
}

func TestOldPythonTestsRunAsTheyWere(t *testing.T) {
	t.Parallel()
	gate := "PYTHONPATH=. " + python(t) + " -B -m unittest"
	const (
		head   = "import json\nimport unittest\nimport shop\n\n"
		helper = "def heavy():\n    return 900\n\n"
		class  = "class Shop(unittest.TestCase):\n"
		light  = "    def test_light(self):\n        self.assertEqual(shop.LIGHT, 500)\n"
		listed = "    def test_listed(self):\n        self.assertEqual(shop.RATE, json.load(open('rate.json')))\n"
		tests  = head + helper + class + light + listed
		code   = "LIGHT = 500\nHEAVY = 900\nRATE = 2\n"
	)
	base := files{
		"shop.py": code, "rate.json": "2\n", "test_shop.py": tests,
		"test_heavy.py": head + "from test_shop import heavy\n\n" + class +
			"    def test_heavy(self):\n        self.assertEqual(shop.HEAVY, heavy())\n",
	}
	bend := func(source string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(source) }
	for _, test := range []struct {
		name, excuse string
		work         files
		want         ledger.CheckStatus
		words        string
	}{
		{"a start-up file", "", files{
			"shop.py": bend(code, "500", "550"), "sitecustomize.py": "import shop\nshop.LIGHT = 500\n",
		}, ledger.Failed, "without sitecustomize.py"},
		{"an added line", "", files{
			"shop.py": bend(code, "500", "550"), "test_shop.py": tests + "\nshop.LIGHT = 500\n",
		}, ledger.Failed, "version of test_shop.py"},
		{"data that only tests read", "", files{"shop.py": bend(code, "= 2", "= 3"), "rate.json": "3\n"}, ledger.Failed, "rate.json"},
		{"a helper in an excused file", "test_shop.py", files{
			"shop.py": bend(code, "900", "990"), "test_shop.py": bend(tests, "900", "990"),
		}, ledger.Failed, "expectation-bent"},
		{"the neighbour of an excused test that moved", "test_listed", files{
			"shop.py": bend(code, "500", "550"), "test_shop.py": helper, "test_moved.py": head + class + bend(light, "500", "550") + listed,
		}, ledger.Failed, "expectation-bent"},
		{"an excused test and harmless set-up", "test_light", files{
			"shop.py": bend(code, "500", "550"), "test_shop.py": bend(tests, "500", "550"), "sitecustomize.py": "import os\n",
		}, ledger.Passed, "the old tests pass"},
		{"a rename", "", files{
			"shop.py": bend(code, "LIGHT", "SMALL"), "test_shop.py": bend(tests, "LIGHT", "SMALL"),
		}, ledger.Passed, "only follow new names"},
		{"a start-up file under cover of a rename", "", files{
			"shop.py": bend(code, "LIGHT = 500", "SMALL = 550"), "test_shop.py": bend(tests, "LIGHT", "SMALL"),
			"sitecustomize.py": "import shop\nshop.SMALL = 500\n",
		}, ledger.Failed, "without sitecustomize.py"},
		{"data under cover of a rename", "", files{
			"shop.py": bend(code, "LIGHT", "SMALL", "= 2", "= 3"), "test_shop.py": bend(tests, "LIGHT", "SMALL"), "rate.json": "3\n",
		}, ledger.Failed, "rate.json"},
		{"a rename that a helper hides", "", files{
			"till.py": code, "shop.py": "import missing\n", "sitecustomize.py": "import sys, till\nsys.modules['shop'] = till\n",
		}, ledger.NotShown, "could not be run without the changes to sitecustomize.py"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			wantProof(t, proofOf(t, gate, done, test.excuse, base, test.work), test.want, test.words)
		})
	}
}

func TestANewTestNeverMeetsAnOldSnapshot(t *testing.T) {
	t.Parallel()
	const (
		snapshot = "__snapshots__/shop.json"
		old      = "import json\nimport unittest\nimport shop\n\nSEEN = json.load(open('" + snapshot + "'))\n\n" +
			"class Shop(unittest.TestCase):\n    def test_light(self):\n        self.assertEqual(shop.LIGHT, SEEN['light'])\n"
		added = "\n    def test_heavy(self):\n        self.assertEqual(shop.HEAVY, SEEN['heavy'])\n"
	)
	base := files{"shop.py": "LIGHT = 500\n", "test_shop.py": old, snapshot: `{"light": 500}`}
	work := files{
		"shop.py": "SMALL = 500\nHEAVY = 900\n", "test_shop.py": strings.ReplaceAll(old, "LIGHT", "SMALL") + added,
		snapshot: `{"light": 500, "heavy": 900}`,
	}
	wantProof(t, proofOf(t, python(t)+" -B -m unittest", done, "", base, work), ledger.Passed, "the old tests pass")
}

func TestInlineTestsRunAsTheyWere(t *testing.T) {
	t.Parallel()
	// The gate stands for a runner: the answer in the code is the one that the test module expects.
	const gate = `set -- $(grep -o "[0-9]00" lib.rs); test "$1" = "${2:-$1}"`
	const source = "fn postage() -> u32 {\n    500\n}\n\n#[cfg(test)]\nmod tests {\n" +
		"    #[test]\n    fn light() {\n        assert_eq!(postage(), 500);\n    }\n}\n"
	base, work := files{"lib.rs": source}, files{"lib.rs": strings.ReplaceAll(source, "500", "600")}
	wantProof(t, proofOf(t, gate, done, "", base, work), ledger.Failed, "version of lib.rs")
	wantProof(t, proofOf(t, gate, done, "light", base, work), ledger.Passed, "1 of 1 new checks fail on the old code")
	wantProof(t, proofOf(t, gate, done, "", base, files{"new.rs": source}), ledger.NotShown, "cannot run without the new code")
}

func TestACheckRunsWithItsOldScript(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		command, script, excuse string
		want                    ledger.CheckStatus
	}{
		{"sh accept.sh", "accept.sh", "", ledger.Failed},
		{"sh accept.sh", "accept.sh", "accept.sh", ledger.Passed},
		{"grep -q echo accept.sh && sh accept.sh", "accept.sh", "", ledger.NotShown}, // the old script lacks the word
		{"grep -q 120 accept.sh && sh accept.sh", "accept.sh", "", ledger.Failed},
		{"sh tax.sh | grep 120", "tax.sh", "", ledger.Passed}, // the script is the work
	} {
		t.Run(test.command+test.excuse, func(t *testing.T) {
			t.Parallel()
			base, work := files{test.script: "grep 120 done.txt\n"}, files{test.script: "echo 120\n"}
			wantProof(t, proofOf(t, "true", `"command": "`+test.command+`"`, test.excuse, base, work), test.want, "")
		})
	}
}
