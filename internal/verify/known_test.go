package verify_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/report"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// red returns a task whose work is done, in a project whose gate is the reporter and where test_refund fails.
func red(t *testing.T, gate string, requirements ...string) *fixture {
	t.Helper()
	f := reported(t, requirements...)
	f.Configure(`gates: [{name: tests, results: "out/*.xml", ` + gate + `}]`)
	f.Write("report.sh", reporter+"! grep -q failure out/report.xml\n")
	f.Write("fail", "test_refund\n")
	f.Commit(f.Dir, "Break a test")
	return f.work()
}

const plainGate = "run: sh report.sh"

func wantSummary(t *testing.T, check ledger.Check, words string) {
	t.Helper()
	if !strings.Contains(check.Summary, words) {
		t.Errorf("%s is %s: %q, want %q in that", check.Name, check.Status, check.Summary, words)
	}
}

func (f *fixture) again(commit string) ledger.Check {
	f.t.Helper()
	var checks []ledger.Check
	f.Must(f.inSession(func(t *task.Session) error {
		verified, err := verify.VerifiedWork(f.t.Context(), t)
		if err != nil {
			return err
		}
		tip, err := t.Project.Main.Resolve(f.t.Context(), git.Ref(commit))
		if err != nil {
			return err
		}
		ran, err := verify.Again(f.t.Context(), t, "land", verified, tip, nil)
		checks = ran.Checks
		return err
	}))
	if failed := ledger.Decisive(checks); failed != nil {
		return *failed
	}
	return checks[0]
}

func TestAKnownFailureExcusesOnlyItself(t *testing.T) {
	t.Parallel()
	f := red(t, plainGate, `"command": "sh report.sh", "kind": "keep"`)
	f.edit("fail", "test_total\n") // as many failures as before
	f.verify(problem.Failed)
	f.edit("fail", "test_refund\n")
	f.edit("leave", "test_total\n")
	wantSummary(t, checkNamed(f.verify(problem.Failed).Checks, "tests"), "test_total (not run)")
	f.remove("leave")

	checks := f.verify("").Checks
	for _, name := range []string{"tests", "R2"} {
		if got := checkNamed(checks, name).Known; !slices.Equal(got, []ledger.KnownFailure{{Test: "test_refund"}}) {
			t.Errorf("the known failures of %s are %v", name, got)
		}
	}
	if page := report.EvidenceOf(f.Load(id), report.Work{}).Markdown(); !strings.Contains(page, "| `tests` | `test_refund` | fails too |") {
		t.Errorf("the report is\n%s", page)
	}
}

func TestAKnownFailureHoldsInACleanCheckoutUntilTheBaseMendsIt(t *testing.T) {
	t.Parallel()
	f := red(t, plainGate)
	f.advance(sm.Committed)
	if got := f.again(f.Load(id).Commit); got.Status != ledger.Passed || len(got.Known) != 1 {
		t.Errorf("at the close, %s is %s: %s", got.Name, got.Status, got.Summary)
	}

	f.Write("fail", "")
	f.Commit(f.Dir, "Repair the test")
	outcome, err := verify.Afresh(t.Context(), f.Store(), id)
	f.Must(err)
	wantSummary(t, checkNamed(outcome.Checks, "tests"), "the task is behind main")

	f.Git(f.Dir, "checkout", "-q", "-b", "result")
	f.Write("fail", "test_refund\n")
	f.Commit(f.Dir, "Break it again")
	f.Git(f.Dir, "checkout", "-q", "main")
	if got := f.again("result"); got.Name != "tests" || got.Status != ledger.Failed {
		t.Errorf("on today's base, %s is %s: %s", got.Name, got.Status, got.Summary)
	}
}

func TestAKnownFailureNeverExcusesANewCheckOrALaterSeed(t *testing.T) {
	t.Parallel()
	f := red(t, plainGate, `"command": "sh report.sh"`)
	if failed := ledger.Decisive(f.verify(problem.Failed).Checks); failed.Name != "R2" {
		t.Errorf("%s failed", failed.Name)
	}

	f = red(t, plainGate+", seeds: 2")
	f.edit("report.sh", strings.Replace(reporter, "grep -qs $name fail", `{ test $FLOW_SEED = 2 || grep -qs $name fail; }`, 1))
	wantSummary(t, checkNamed(f.verify(problem.Failed).Checks, "tests"), "seed 2")
}

func TestARedBaseThatHidesSomethingCouldNotRun(t *testing.T) {
	t.Parallel()
	for gate, why := range map[string]string{
		`run: "sh report.sh && test -f lint"`: "`test -f lint` comes after the tests",
		`run: "false"`:                        "fails on the base too (main at ",
	} {
		f := red(t, gate)
		check := checkNamed(f.verify(problem.CannotRun).Checks, "tests")
		wantSummary(t, check, why)
		if attempts := f.Load(id).Attempts; len(attempts) > 0 {
			t.Errorf("the attempts are %v", attempts)
		}
	}
}

func TestAFlakeIsTheProjectsOnlyIfTheBaseHasIt(t *testing.T) {
	t.Parallel()
	flaky := strings.Replace(reporter, "grep -qs $name fail",
		`{ grep -qs $name fail || { grep -qs $name flaky && test $(($(grep -c '' $HOME/tests) % 2)) = 0; }; }`, 1)
	for name, test := range map[string]struct {
		onBase, file string
		want         problem.Kind
	}{
		"the project's":       {"test_total", "unread", ""},
		"the task's":          {"", "flaky", problem.Blocked},
		"broken for good too": {"test_total", "fail", problem.Failed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := reported(t)
			f.Write("report.sh", flaky)
			f.Write("flaky", test.onBase)
			f.Commit(f.Dir, "Fail now and then")
			f.work().edit(test.file, "test_total")
			check := checkNamed(f.verify(test.want).Checks, "tests")
			if test.want == "" && !slices.Equal(check.Known, []ledger.KnownFailure{{Test: "test_total", Flaky: true}}) {
				t.Errorf("the known failures are %v", check.Known)
			}
		})
	}
}

func TestAFailureIsNotKnownForLackOfAnEarlierGateOrBesideACrash(t *testing.T) {
	t.Parallel()
	f := reported(t)
	f.Configure(`gates: [{name: generate, run: sh generate.sh}, {name: tests, results: "out/*.xml", ` + plainGate + `}]`)
	f.Write("generate.sh", "mkdir -p out; touch out/made\n")
	f.Write("report.sh", strings.Replace(reporter, "grep -qs $name fail", "{ test $name = test_refund || test ! -e out/made; }", 1)+"exit 1\n")
	f.Commit(f.Dir, "Generate a file")
	f.work().edit("generate.sh", "true\n")
	wantSummary(t, checkNamed(f.verify(problem.Failed).Checks, "tests"), "test_total, beside 1 known failure")

	f.edit("generate.sh", "touch out/made\n")
	f.edit("report.sh", strings.Replace(reporter, "grep -qs $name fail", "test $name = test_refund", 1)+"exit 134\n")
	wantSummary(t, checkNamed(f.verify(problem.Failed).Checks, "tests"), "an error outside the tests, beside 1 known failure")
}

func TestAnOutageMakesNoFlakeOfATest(t *testing.T) {
	t.Parallel()
	f := reported(t)
	outage := filepath.Join(t.TempDir(), "outage")
	f.Must(os.WriteFile(outage, nil, 0o600))
	failedOnce := filepath.Join(t.TempDir(), "failed")
	fails := fmt.Sprintf(`test $name = test_total && { test -e %q || { test -e flaky && mkdir %q 2>/dev/null; }; }`, outage, failedOnce)
	f.Write("report.sh", strings.Replace(reporter, "grep -qs $name fail", fails, 1))
	f.Commit(f.Dir, "Need a service")
	f.work().verify("")

	f.Must(os.Remove(outage))
	f.edit("flaky", "test_total")
	f.verify(problem.Blocked)
}

func TestAFlakeThatNeverPassesOnTheBaseIsAKnownFailure(t *testing.T) {
	t.Parallel()
	f := reported(t)
	upOnce := `test $name = test_total && test $(grep -c '' $HOME/tests) != 4`
	f.Write("report.sh", strings.Replace(reporter, "grep -qs $name fail", upOnce, 1))
	f.Commit(f.Dir, "Need a service that is down")
	f.work()
	if got := checkNamed(f.verify("").Checks, "tests").Known; !slices.Equal(got, []ledger.KnownFailure{{Test: "test_total"}}) {
		t.Errorf("the known failures are %v", got)
	}
}

func TestAKnownFailureOfASubtestExcusesNoOther(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "mutation: off\ngates: [{name: tests, run: '"+python(t)+" -B -m unittest'}]")
	f.Write("test_shop.py", "import unittest\n\nclass Shop(unittest.TestCase):\n    def test_sizes(self):\n        for size in 'SML':\n"+
		"            with self.subTest(size=size):\n                self.assertIn(size, open('sizes').read())\n")
	f.Write("sizes", "SM")
	f.Commit(f.Dir, "Add the shop")
	f.specify(done).work()
	wantSummary(t, checkNamed(f.verify("").Checks, "tests"), "test_sizes > (size='L')")
	f.edit("sizes", "SL")
	f.verify(problem.Failed)
}

func TestARedTestOfANewCheckIsRepairedOrPutToAPerson(t *testing.T) {
	t.Parallel()
	gate := python(t) + " -B -m unittest"
	tests := func(price, tax string) string {
		return "import unittest\nimport shop\n\nclass Shop(unittest.TestCase):\n    def test_tax(self):\n" +
			"        price = " + price + "\n        self.assertEqual(shop.tax(price), " + tax + ")\n"
	}
	for name, test := range map[string]struct {
		oldPrice, excuse string
		work             files
		want             ledger.CheckStatus
	}{
		"a crash is mended":  {"int('x')", "", files{"test_shop.py": tests("50", "10")}, ledger.NotShown},
		"another input":      {"100", "", files{"test_shop.py": tests("50", "10")}, ledger.Waiting},
		"listed in the spec": {"100", "Shop.test_tax", files{"test_shop.py": tests("100", "20")}, ledger.NotShown},
		"fitted to new code": {"100", "", files{"test_shop.py": tests("100", "25"), "shop.py": "def tax(x): return x // 4\n"}, ledger.Waiting},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base := files{"test_shop.py": tests(test.oldPrice, "10"), "shop.py": "def tax(x): return x // 5\n"}
			words := map[ledger.CheckStatus]string{ledger.NotShown: "only repairs tests", ledger.Waiting: "red-test-rewritten"}
			wantProof(t, proofOfEdits(t, gate, `"command": "`+gate+`"`, test.excuse, base, test.work), test.want, words[test.want])
		})
	}
}

func TestARedGateWithoutTheRoleSaysHowToTellItsTestsApart(t *testing.T) {
	t.Parallel()
	f := newFixture(t, `gates: [{name: unit, run: "false && pytest"}]`).specify(done).work()
	wantSummary(t, checkNamed(f.verify(problem.CannotRun).Checks, "unit"), "`role: tests`")
}
