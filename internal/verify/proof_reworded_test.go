package verify_test

import (
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/verify"
)

const rewordedTests = "def test_total():\n    assert total(1) == 1\n\n\n" +
	"@pytest.mark.skipif(not till.is_open, reason='closed')\ndef test_refund():\n    assert refund(1) == -1\n"

// reworded returns a task that puts the condition of test_refund's skip in other words.
func reworded(t *testing.T, moreSettings, skippedHere string) *fixture {
	t.Helper()
	f := newFixture(t, `gates: [{name: tests, run: sh report.sh, results: "out/*.xml"}]`+"\n"+moreSettings)
	f.Write("report.sh", reporter)
	f.Write(f.home("skip"), skippedHere)
	f.Write(".gitignore", "out\n")
	f.Write("tests/shop_test.py", strings.Replace(rewordedTests, "not till.is_open", "shop.is_shut", 1))
	f.Commit(f.Dir, "Add tests")
	f.specify(done).work().edit("tests/shop_test.py", rewordedTests)
	return f
}

func TestARewordedTestPassesOnlyIfItIsRun(t *testing.T) {
	t.Parallel()
	f := reworded(t, "", "")
	f.edit("skip", "test_refund")
	if findingOf(f.verify(problem.Failed).Checks, "test-stopped") == nil {
		t.Error("the new condition holds, and that is not reported")
	}
	f.remove("skip")
	if findingOf(f.verify("").Checks, "test-reworded") == nil {
		t.Error("the rewording is not reported")
	}
}

func TestARewordingThatNoRunSettlesNeedsAPerson(t *testing.T) {
	t.Parallel()
	for check, settings := range map[string]string{"proof": "", "hygiene": "proof: off"} {
		f := reworded(t, settings, "test_refund")
		_, err := verify.Verify(t.Context(), f.Store(), id)
		f.wantKind(err, problem.Failed)
		if !strings.Contains(err.Error(), check+" failed: test-reworded") {
			t.Errorf("got %v", err)
		}
		_, err = verify.WaiveAll(t.Context(), f.Store(), id, "it means the same")
		f.Must(err)
		f.verify("")
	}
}
