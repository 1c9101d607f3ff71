package advance_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

const (
	redCheck    = `"command": "test -f done.txt"`
	manualCheck = `"kind": "manual"`
	riskyCheck  = `"command": "touch published", "side_effects": true`
)

// specify makes a specified task with a requirement for each check, which is given as members of a JSON object.
func specify(r *projecttest.Repo, id ledger.TaskID, checks ...string) {
	record := r.Triaged(id)
	var spec strings.Builder
	var requirements []string
	for i, check := range checks {
		fmt.Fprintf(&spec, "### R%d: It works\n#### Scenario: always\nIt does.\n", i+1)
		requirements = append(requirements, fmt.Sprintf(`{"id": "R%d", "statement": "It works", %s}`, i+1, check))
	}
	r.Write(record.Path(ledger.SpecFile), spec.String())
	r.WriteContract(id, requirements...)
	r.Advance(id, sm.Specified)
}

func TestWhoMayFreezeWhat(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	for i, test := range []struct {
		name, actor string
		checks      []string
		approved    bool
		refusal     string
	}{
		{name: "a red check", actor: agent, checks: []string{redCheck}},
		{name: "a check that is green on the base", actor: projecttest.Person, checks: []string{`"command": "test -d .flow"`}, refusal: "R1"},
		{name: "a manual requirement", actor: agent, checks: []string{redCheck, manualCheck}, refusal: "is manual: R2"},
		{name: "the same, by a person", actor: projecttest.Person, checks: []string{redCheck, manualCheck}},
		{name: "the same, approved", actor: agent, checks: []string{redCheck, manualCheck}, approved: true},
		{name: "nothing that can be tried", actor: agent, checks: []string{riskyCheck}, refusal: "side effects"},
	} {
		id := ledger.TaskID(fmt.Sprint("T", i))
		specify(r, id, test.checks...)
		if test.approved {
			_, err := advance.Approve(t.Context(), r.Store(), id, nil)
			r.Must(err)
		}
		_, err := advance.Advance(t.Context(), r.StoreAs(test.actor), id, "")
		record := r.Load(id)
		if test.refusal == "" {
			if err != nil || record.State != sm.Contracted || record.Requirements[0].Red == "" {
				t.Errorf("%s: it is %s with %+v and the error %v, want it frozen red", test.name, record.State, record.Requirements, err)
			}
			continue
		}
		if projecttest.KindOf(err) != problem.Refused || !strings.Contains(err.Error(), test.refusal) || record.ContractSHA != "" {
			t.Errorf("%s: it is %s with the error %v, want a refusal with %q", test.name, record.State, err, test.refusal)
		}
	}
}

func TestTheFreezeKeepsAnEditMadeWhileItsChecksRan(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.TaskIn("A", sm.Specified)
	command := fmt.Sprintf("echo Edited. >>'%s'; false", record.Path(ledger.SpecFile))
	r.WriteContract("A", fmt.Sprintf(`{"id": "R1", "statement": "It works", "command": %q}`, command))
	before, err := os.ReadFile(record.Path(ledger.ContractFile))
	r.Must(err)

	_, err = advance.Advance(t.Context(), r.Store(), "A", "")
	if err == nil || !strings.Contains(err.Error(), "edited while its checks ran") {
		t.Errorf("the error is %v, want a refusal of the edit", err)
	}
	after, err := os.ReadFile(record.Path(ledger.ContractFile))
	r.Must(err)
	if string(after) != string(before) || r.Load("A").State != sm.Specified {
		t.Errorf("the task is %s with the contract %s, want both as they were", r.Load("A").State, after)
	}
}

func TestWhatAnApprovalCovers(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	specify(r, "DRAFT", redCheck, manualCheck, riskyCheck)
	specify(r, "FROZEN", redCheck, manualCheck, riskyCheck)
	r.Advance("FROZEN", sm.Contracted)
	r.TaskIn("PLAIN", sm.Contracted)
	for _, test := range []struct {
		id           ledger.TaskID
		actor, names string
		kind         problem.Kind
		covers       string // * stands for the spec and the contract
	}{
		{"DRAFT", projecttest.Person, "", "", "* R2 R3"},
		{"DRAFT", projecttest.Person, "r2", "", "R2"},
		{"DRAFT", projecttest.Person, "R3 R1", problem.Refused, ""},
		{"DRAFT", projecttest.Person, "R9", problem.BadInput, ""},
		{"DRAFT", agent, "", problem.Refused, ""},
		{"FROZEN", projecttest.Person, "", "", "R3"},
		{"PLAIN", projecttest.Person, "", problem.Refused, ""},
	} {
		outcome, err := advance.Approve(t.Context(), r.StoreAs(test.actor), test.id, strings.Fields(test.names))
		var covered []string
		for _, event := range outcome.Events {
			for _, approval := range ledger.As[ledger.Approved](&event).Detail.Approvals {
				covered = append(covered, cmp.Or(approval.Requirement, "*"))
			}
		}
		if got := strings.Join(covered, " "); got != test.covers || projecttest.KindOf(err) != test.kind {
			t.Errorf("%+v: it covers %q, with the error %v", test, got, err)
		}
		if shown := len(outcome.Remarks) > 0; shown != strings.Contains(test.covers, "R3") {
			t.Errorf("%+v: the remarks are %q, want one only for a command that may now run", test, outcome.Remarks)
		}
	}
}

func TestTheFreezeNamesATestChangeThatMatchesNothing(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Write("tests/test_shop.py", "def test_total():\n    assert total() == 1\n")
	r.Write("shop.test.js", "it('sets `fee`', () => {\n  expect(fee()).toBe(1);\n});\n")
	r.Commit(r.Dir, "Add tests")
	specify(r, "A", redCheck)
	r.Write(r.Load("A").Path(ledger.SpecFile), "### R1: It works\n#### Scenario: always\nIt does.\n\n## Test changes\n"+
		"- `test_total`, `tests/test_shop.py`, `` sets `fee` `` and `test_totals`: they change.\n")
	outcome, err := advance.Advance(t.Context(), r.Store(), "A", "")
	r.Must(err)
	if remarks := strings.Join(outcome.Remarks, "\n"); strings.Count(remarks, "matches no test") != 1 || !strings.Contains(remarks, "`test_totals`") {
		t.Errorf("the remarks are %q", remarks)
	}
}
