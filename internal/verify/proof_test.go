package verify_test

import (
	"strings"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/verify"
	sm "flow/statemachine"
)

func TestRedFirst(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "").specify(done, done).advance(sm.Specified)
	// Only the last row freezes the contract.
	for _, test := range []struct {
		second string
		want   problem.Kind
		words  string
	}{
		{`"command": "test -d ."`, problem.Refused, "this passes already: R2"},
		{`"command": "no-such-program"`, problem.CannotRun, "R2 could not run on the base"},
		{`"command": "test -d .", "kind": "keep"`, "", ""},
	} {
		f.WriteContract(id, `{"id": "R1", "statement": "It works", `+done+`}`, `{"id": "R2", "statement": "It works", `+test.second+`}`)
		_, err := advance.Advance(t.Context(), f.Store(), id, "")
		f.wantKind(err, test.want)
		if err != nil && !strings.Contains(err.Error(), test.words) {
			t.Errorf("%s: the error is %q, want %q", test.second, err, test.words)
		}
		if frozen := f.Load(id).ContractSHA != ""; frozen != (test.want == "") {
			t.Errorf("%s: frozen is %v", test.second, frozen)
		}
	}
}

// Each finding fails the work until a person waives it, which takes no recorded run.
func TestFindingsBlockUntilWaived(t *testing.T) {
	t.Parallel()
	const settings = docsObligation + `
test_files: ["tests/**"]
gates: [{name: tests, role: tests, run: "sh tests/old.sh"}]`
	for _, test := range []struct {
		rule, requirement string
		files             map[string]string
	}{
		{"docs", done, map[string]string{"src/a.txt": "a\n"}},
		{"env-file", done, map[string]string{".env": "MODE=test\n"}},
		{"expectation-bent", done, map[string]string{"value.txt": "2\n", "tests/old.sh": "grep -q 2 value.txt\n"}},
		{"hollow-test", `"command": "test -f tests/new.sh && sh tests/new.sh"`, map[string]string{"tests/new.sh": "test -f value.txt\n"}},
	} {
		t.Run(test.rule, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, settings)
			f.Write("value.txt", "1\n")
			f.Write("tests/old.sh", "grep -q 1 value.txt\n")
			f.Commit(f.Dir, "Add a test")
			f.specify(test.requirement).advance(sm.Developing)
			f.edit(projecttest.DoneFile, "done\n")
			for name, content := range test.files {
				f.edit(name, content)
			}
			outcome, err := verify.Try(t.Context(), f.Store(), id)
			f.wantKind(err, problem.Failed)
			finding := findingOf(outcome.Checks, test.rule)
			if finding == nil {
				t.Fatalf("no such finding: %v", err)
			}

			waive := func(actor, fingerprint string, want problem.Kind) {
				t.Helper()
				_, err := verify.Waive(t.Context(), f.StoreAs(actor), id, []string{fingerprint}, "it is meant")
				f.wantKind(err, want)
			}
			waive("claude:dev", finding.Fingerprint, problem.Refused)
			waive(projecttest.Person, "000000000000", problem.BadInput)
			waive(projecttest.Person, "["+strings.ToUpper(finding.Fingerprint)+"]", "")
			if recorded := findingOf(f.verify("").Checks, test.rule); recorded == nil || !recorded.Waived {
				t.Errorf("the pass records the finding as %v", recorded)
			}
		})
	}
}
