package verify_test

import (
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/verify"
)

func TestInspectTrustsNoConfigFromTheCommitsThatItJudges(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	wantPassed := func(when, head string, want bool) {
		t.Helper()
		report, err := verify.Inspect(t.Context(), f.World(projecttest.Person), "main", head)
		f.Must(err)
		if report.Passed() != want {
			t.Errorf("%s: passed is %v, with the findings %v", when, report.Passed(), report.Findings)
		}
	}
	f.Git(f.Dir, "switch", "--quiet", "--create", "work")
	f.Write(".env", "MODE=test\n")
	wantPassed("the commit lacks the file", "HEAD", true)
	wantPassed("the working tree has it", "", false)
	f.Commit(f.Dir, "Add it")
	f.Configure("hygiene: {rules: {env-file: off}}")
	wantPassed("the checkout's config turns the rule off", "HEAD", true)
	f.Commit(f.Dir, "Turn the rule off")
	wantPassed("a commit turns the rule off", "HEAD", false)

	_, err := verify.Inspect(t.Context(), f.World(projecttest.Person), "nowhere", "")
	f.wantKind(err, problem.BadInput)
}
