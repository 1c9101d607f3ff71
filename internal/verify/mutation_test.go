//go:build cgo

package verify_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

const (
	realFee   = "def fee(grams):\n    return grams * 3\n"
	weakTest  = "from fee import fee\nassert fee(70) is not None\n"
	exactTest = "from fee import fee\nassert fee(70) == 210\n"

	lintThenTests = `gates: [{name: tests, results: "*.xml", run: ". tests/gate.sh"}]`
	gateScript    = `[ -f fee.py ] && while read -r line; do case $line in *7919*) exit 1;; esac; done <fee.py
echo '<testsuite><testcase name="old"/></testsuite>' >results.xml`
)

// withFee returns a task that has written fee.py and its test, which its one check of this kind runs.
func withFee(t *testing.T, settings, kind, source, test string) *fixture {
	t.Helper()
	python, err := exec.CommandContext(t.Context(), "python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Skip(err)
	}
	command := "PYTHONPATH=. " + string(python) + " -BS tests/test_fee.py"
	if !strings.Contains(settings, "gates:") {
		settings += "\ngates: [{name: tests, run: 'test -d tests'}]"
	}
	f := newFixture(t, settings+"\nproof: off")
	f.Write("tests/test_fee.py", map[string]string{"new": "assert False\n", "keep": ""}[kind])
	f.Write("tests/gate.sh", gateScript)
	f.Write(".gitignore", "results.xml\n")
	f.Commit(f.Dir, "Add a test")
	f.specify(`"kind": "` + kind + `", "command": "` + command + `"`).advance(sm.Developing)
	f.edit("fee.py", source)
	f.edit("tests/test_fee.py", test)
	return f
}

func checkNamed(checks []ledger.Check, name string) ledger.Check {
	if at := slices.IndexFunc(checks, func(check ledger.Check) bool { return check.Name == name }); at >= 0 {
		return checks[at]
	}
	return ledger.Check{}
}

func TestMutation(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, settings, kind, source, test string
		want                               ledger.CheckStatus
		words                              string
	}{
		{"an exact test", "", "new", realFee, exactTest, ledger.Passed, "notice 1 of 1"},
		{"only a keep check", "", "keep", realFee, weakTest, ledger.NotShown, "notice 0 of 1"},
		{"only a warning", "mutation: warning", "new", realFee, weakTest, ledger.NotShown, "notice 0 of 1"},
		{"no function", "", "new", "FEE = 3\n", "import fee\n", ledger.NotShown, "no function has"},
		{"no tests", "gates: [{name: lint, run: 'true'}]", "new", realFee, weakTest, ledger.NotShown, "no gate runs tests"},
		{
			"a linter objects to the mutant", "mutation: warning\n" + lintThenTests, "new", realFee, weakTest,
			ledger.NotShown, "notice 0 of 1",
		},
		{"off", "mutation: off", "new", realFee, weakTest, "", ""},
		{
			"a hang", "check_timeout: 5s", "new", realFee,
			"import fee, time\nwhile fee.fee(70) != 210: time.sleep(1)\n", ledger.Passed, "notice 1 of 1",
		},
		{
			"a test that fails in the scratch checkout anyway", "", "new", realFee,
			"import os\nraise SystemExit('_scratch' in os.getcwd().split(os.sep))\n", ledger.NotShown, "no mutant of fee",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got := checkNamed(withFee(t, c.settings, c.kind, c.source, c.test).verify("").Checks, "mutation")
			if got.Status != c.want || !strings.Contains(got.Summary, c.words) {
				t.Errorf("it ended as %q: %s", got.Status, got.Summary)
			}
			fee := []ledger.Span{{Path: "fee.py", Function: "fee", First: 1, Last: 2}}
			if slices.Equal(got.Noticed, fee) != (c.want == ledger.Passed) {
				t.Errorf("the functions on record as noticed are %v", got.Noticed)
			}
		})
	}
}

// A waiver takes no recorded run, and holds for one version of the code.
func TestUntestedCodeAndSpecialCasesBlockUntilWaived(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		rule, source, test string
		want               problem.Kind
	}{
		{"untested-change", realFee, weakTest, problem.Failed},
		{"answers-test", "def fee(grams):\n    return 210 if grams == 70 else grams\n", exactTest, problem.Blocked},
	} {
		t.Run(c.rule, func(t *testing.T) {
			t.Parallel()
			f := withFee(t, "", "new", c.source, c.test)
			outcome, err := verify.Try(t.Context(), f.Store(), id)
			f.wantKind(err, c.want)
			finding := findingOf(outcome.Checks, c.rule)
			if finding == nil {
				t.Fatalf("no such finding: %v", err)
			}
			_, err = verify.Waive(t.Context(), f.StoreAs(projecttest.Person), id, []string{finding.Fingerprint}, "it is meant")
			f.Must(err)

			f.edit("fee.py", strings.ReplaceAll(c.source, "grams", "weight"))
			f.verify(c.want)
			f.edit("fee.py", c.source)
			if recorded := findingOf(f.verify("").Checks, c.rule); recorded == nil || !recorded.Waived {
				t.Errorf("the pass records the finding as %v", recorded)
			}
		})
	}
}
