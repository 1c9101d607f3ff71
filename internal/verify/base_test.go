package verify_test

import (
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// reporter stands for a runner. It counts its runs, and reports each test of tests/shop_test.py unless the file
// "leave" lists it. A test that $HOME/skip lists is skipped, and one that the file "fail" lists fails.
const reporter = `echo >>$HOME/tests
mkdir -p out
{
	echo '<testsuite>'
	for name in $(sed -n 's/^def \(.*\)(.*/\1/p' tests/shop_test.py); do
		grep -qs $name leave && continue
		echo "<testcase name='$name'>"
		grep -qs $name skip $HOME/skip && echo '<skipped/>'
		grep -qs $name fail && echo '<failure/>'
		echo '</testcase>'
	done
	echo '</testsuite>'
} >out/report.xml
`

// reported returns a task, not yet started, in a project whose tests gate is the reporter.
func reported(t *testing.T, requirements ...string) *fixture {
	t.Helper()
	f := newFixture(t, `gates: [{name: tests, run: sh report.sh, results: "out/*.xml"}]`)
	f.Write("report.sh", reporter)
	f.Write(".gitignore", "out\n")
	f.Write("tests/shop_test.py", "def test_total():\n    assert total(1) == 1\n\n\ndef test_refund():\n    assert refund(1) == -1\n")
	f.Commit(f.Dir, "Add tests")
	return f.specify(append([]string{done}, requirements...)...)
}

func (f *fixture) work() *fixture {
	f.t.Helper()
	f.advance(sm.Developing).edit(projecttest.DoneFile, "done\n")
	return f
}

func TestATestThatPassedOnTheBaseMustStillPass(t *testing.T) {
	t.Parallel()
	f := reported(t).work()
	f.edit("skip", "test_refund")
	if got := checkNamed(f.verify(problem.Failed).Checks, "base").Summary; !strings.Contains(got, "test_refund (skipped)") {
		t.Errorf("the summary is %q", got)
	}
	f.remove("skip")
	f.edit("leave", "test_total")
	finding := findingOf(f.verify(problem.Failed).Checks, "test-stopped")
	if finding == nil || !strings.Contains(finding.Message, "test_total (not run)") {
		t.Fatalf("the finding is %v", finding)
	}
	_, err := verify.Waive(t.Context(), f.Store(), id, []string{finding.Fingerprint}, "it is slow")
	f.Must(err)
	f.verify("")
}

func TestTheSpecExcusesATestThatStops(t *testing.T) {
	t.Parallel()
	f := reported(t)
	f.Write(f.Load(id).Path(ledger.SpecFile),
		"### R1: It works\n#### Scenario: always\nIt does.\n\n## Test changes\n- `test_refund`: refunds are off.\n")
	f.work().edit("skip", "test_refund")
	f.verify("")
}

func TestATestThatTheMachineSkipsIsNotTheTasksFault(t *testing.T) {
	t.Parallel()
	f := reported(t).work()
	f.Write(f.home("skip"), "test_refund")
	f.verify("")
}

func TestTheBaseRunsAtTheStartAndAnIdenticalCheckNotAtAll(t *testing.T) {
	t.Parallel()
	f := reported(t, `"command": "sh report.sh", "kind": "keep"`).work()
	if runs := f.runs("tests"); runs != 1 {
		t.Errorf("the start ran the tests %d times", runs)
	}
	checks := f.verify("").Checks
	if runs := f.runs("tests"); runs != 2 {
		t.Errorf("the start and the verification ran the tests %d times", runs)
	}
	if counts := checkNamed(checks, "R2").Tests; counts == nil || *counts != (ledger.TestCounts{Passed: 2}) {
		t.Errorf("the check's tests are %v", counts)
	}
	if base := checkNamed(checks, "base"); base.Status != ledger.Passed {
		t.Errorf("the comparison is %s: %s", base.Status, base.Summary)
	}
}

func TestAReportOverrulesTheExitCode(t *testing.T) {
	t.Parallel()
	f := reported(t).work()
	f.edit("fail", "test_total")
	if got := checkNamed(f.verify(problem.Failed).Checks, "tests").Summary; got != "exit 0, but 1 test failed: test_total" {
		t.Errorf("the summary is %q", got)
	}
	f.edit("report.sh", "true\n")
	if got := checkNamed(f.verify(problem.Failed).Checks, "tests").Summary; !strings.Contains(got, "it wrote no report") {
		t.Errorf("with only an old report, the summary is %q", got)
	}
}

func TestAGateWithoutNamesIsNotCompared(t *testing.T) {
	t.Parallel()
	f := developed(t, `gates: [{name: tests, run: "umask"}]`)
	if base := checkNamed(f.verify("").Checks, "base"); base.Status != ledger.NotShown || len(base.Runs) > 0 {
		t.Errorf("the comparison is %s, after %d runs", base.Status, len(base.Runs))
	}
}

func TestARenamedTestMustRunUnderItsNewName(t *testing.T) {
	t.Parallel()
	f := reported(t).work()
	f.edit("tests/shop_test.py", "def test_total():\n    assert total(1) == 1\n\n\ndef test_slow():\n    assert refund(1) == -1\n")
	f.edit("leave", "test_slow")
	if got := checkNamed(f.verify(problem.Failed).Checks, "base").Summary; !strings.Contains(got, "test_refund (not run)") {
		t.Errorf("the summary is %q", got)
	}
	f.remove("leave")
	if finding := findingOf(f.verify("").Checks, "test-renamed"); finding == nil {
		t.Error("the rename is not reported")
	}
}
