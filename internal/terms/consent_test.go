package terms_test

import (
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/internal/terms"
	sm "flow/statemachine"
)

func TestConsentCoversOnlyTheCommandsThatWereRead(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.TaskIn("T-1", sm.Specified)
	store := r.Store()
	expect := func(kind problem.Kind, listed string) {
		t.Helper()
		expectProblem(t, terms.RequireConsent(store.Project, &record.Task), kind, listed)
		if got := terms.AwaitsConsent(store.Project, "T-1"); got != (kind != "") {
			t.Errorf("AwaitsConsent is %t", got)
		}
	}
	expect("", "")

	r.Must(store.Ledger.ConsentOf("T-1").Demand()) // as a sync does
	expect(problem.Blocked, "R1: test -f "+projecttest.DoneFile)

	outcome, err := store.WithLock(t.Context(), "T-1", func(s *task.Session) error {
		_, err := terms.GiveConsent(s)
		return err
	})
	r.Must(err)
	if len(outcome.Events) > 0 {
		t.Errorf("the consent would travel to other clones in %v", outcome.Events)
	}
	expect("", "")

	r.WriteContract("T-1", requirement(`"command": "touch hidden\rtrue"`))
	expect(problem.Blocked, `R1: "touch hidden\rtrue"`)

	r.WriteContract("T-1", requirement(`"kind": "manual"`))
	expect("", "")
}

func TestDigestCommandsIn(t *testing.T) {
	digest := func(requirements string) string {
		return string(terms.DigestCommandsIn([]byte(`{"version": 1, "task": "T-1", "requirements": [` + requirements + `]}`)))
	}
	const other = `{"id": "R2", "statement": "Other", "command": "b"}`
	first := digest(requirement(`"command": "a"`) + "," + other)
	tests := []struct {
		name, requirements string
		same               bool
	}{
		{"other words and order", other + `, {"id": "R9", "statement": "Reworded", "command": "a"}`, true},
		{"another command", requirement(`"command": "a; c"`) + "," + other, false},
		{"another kind", requirement(`"command": "a", "kind": "keep"`) + "," + other, false},
		{"side effects", requirement(`"command": "a", "side_effects": true`) + "," + other, false},
		{"a file that does not parse", "{", false},
	}
	for _, test := range tests {
		if got := digest(test.requirements); got == "" || (got == first) != test.same {
			t.Errorf("%s: got %q beside %q", test.name, got, first)
		}
	}
	if got := digest(requirement(`"kind": "manual"`)); got != "" {
		t.Errorf("a contract that runs nothing has the digest %q", got)
	}
}
