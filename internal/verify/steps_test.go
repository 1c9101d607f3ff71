package verify_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/handler/advance"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

const (
	docsObligation = `obligations: [{name: docs, after_edit: "src/**", change: "doc/**"}]`
	everyStep      = docsObligation + "\nstack: {prepare: \"true\"}\n"

	publish = `"command": "echo >>$HOME/published", "side_effects": true`
)

func TestOrderOfSteps(t *testing.T) {
	t.Parallel()
	gates := `gates: [{name: lint, run: "true"}, {name: web, run: "false", paths: ["web/**"]}]`
	f := newFixture(t, everyStep+gates).specify(publish, done).advance(sm.Developing)
	_, err := advance.Approve(t.Context(), f.Store(), id, nil)
	f.Must(err)
	wantChecks(t, f.verify(problem.Failed).Checks,
		"progress:failed prepare:not_run lint:not_run web:skipped R2:not_run hygiene:not_run obligations:not_run proof:not_run R1:not_run")

	f.edit(projecttest.DoneFile, "done\n")
	callers := gate.Step{Name: "mine", Kind: ledger.PreparationCheck, Judge: func(context.Context, io.Writer) (gate.Result, error) {
		return gate.Result{Status: ledger.Passed}, nil
	}}
	f.Must(f.inSession(func(session *task.Session) error {
		change, err := verify.Begin(t.Context(), session)
		f.Must(err)
		run, err := verify.AtCheckpoint(t.Context(), session, change, callers)
		f.Must(err)
		wantChecks(t, run.Checks, "prepare:passed lint:passed web:skipped mine:passed")
		if session.HasAppended() {
			t.Error("a checkpoint gave a verdict")
		}
		return verify.InFull(t.Context(), session, change, callers)
	}))
	wantChecks(t, f.Load(id).History.LastPass.Detail.Checks,
		"prepare:passed lint:passed web:skipped mine:passed R2:passed hygiene:passed obligations:passed proof:passed R1:passed")
}

func TestNoStepSharesItsNameWithAGate(t *testing.T) {
	t.Parallel()
	var allowed, gates []string
	for _, name := range verify.StepNames(ledger.PreparationCheck, ledger.BuiltInCheck) {
		configured := fmt.Sprintf(`{name: %s, run: "true"}`, strings.ToUpper(name))
		if _, err := config.Parse([]byte("version: 1\ngates: [" + configured + "]")); err == nil { // or else it is reserved
			allowed = append(allowed, name)
			gates = append(gates, configured)
		}
	}
	f := developed(t, everyStep+"gates: ["+strings.Join(gates, ", ")+"]")
	outcome := f.verify("")
	var names []string
	for _, check := range outcome.Checks {
		if slices.Contains(names, strings.ToLower(check.Name)) {
			t.Errorf("two checks are named %s", check.Name)
		}
		names = append(names, strings.ToLower(check.Name))
	}
	for _, name := range allowed {
		if name != "stack" && name != "services" && !slices.Contains(names, "flow:"+name) { // the task has no stack
			t.Errorf("flow:%s is not among %v", name, names)
		}
	}
	if !slices.Contains(outcome.Task.Gates, ledger.Gate{Name: "flow:obligations", Passes: true}) {
		t.Errorf("the task's gates are %v", outcome.Task.Gates)
	}
}

func TestGateNames(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		lint:           "lint hygiene proof",
		"proof: off":   "hygiene",
		docsObligation: "hygiene obligations proof",
		docsObligation + "\n" + `gates: [{name: obligations, run: "true"}]`: "obligations hygiene flow:obligations proof",
	} {
		parsed, err := config.Parse([]byte("version: 1\n" + settings))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(verify.GateNames(parsed), " "); got != want {
			t.Errorf("the gates of %q are %q, want %q", settings, got, want)
		}
	}
}

func TestEveryBuiltInGateIsListedFromTheFreeze(t *testing.T) {
	t.Parallel()
	record := projecttest.New(t, everyStep).TaskIn(id, sm.Developing)
	for _, name := range verify.StepNames(ledger.BuiltInCheck) {
		if !slices.Contains(record.Gates, ledger.Gate{Name: name}) {
			t.Errorf("%s is not among %v", name, record.Gates)
		}
	}
}

func TestSideEffectsRunOnceOnApprovedWorkThatPassed(t *testing.T) {
	t.Parallel()
	f := developed(t, lint, publish, `"command": "true", "side_effects": true`)
	approve := func(requirement string) {
		_, err := advance.Approve(t.Context(), f.Store(), id, []string{requirement})
		f.Must(err)
	}
	// Each row goes on from the one before.
	for _, test := range []struct {
		name      string
		prepare   func()
		command   func(context.Context, *task.Store, ledger.TaskID) (task.Outcome, error)
		want      problem.Kind
		published int
	}{
		{"not approved", func() {}, verify.Verify, problem.Blocked, 0},
		{"another waits for approval", func() { approve("R2") }, verify.Verify, problem.Blocked, 0},
		{"off the record", func() { approve("R3") }, verify.Try, "", 0},
		{"a gate fails", func() { f.Write(f.home("down"), "") }, verify.Verify, problem.Failed, 0},
		{"all else passes", func() { f.Must(os.Remove(f.home("down"))) }, verify.Verify, "", 1},
		{"the same tree under other gates", func() { f.Configure("") }, verify.Verify, "", 1},
		{"afresh", func() {}, verify.Afresh, "", 1},
		{"afresh, approved again", func() { approve("R2") }, verify.Afresh, "", 2},
		{"afresh once more", func() {}, verify.Afresh, "", 2},
		{"another tree", func() { f.edit("new.txt", "new\n") }, verify.Verify, "", 3},
	} {
		test.prepare()
		_, err := test.command(t.Context(), f.Store(), id)
		if projecttest.KindOf(err) != test.want || f.runs("published") != test.published {
			t.Fatalf("%s: the error is %v after %d runs, want %q after %d", test.name, err, f.runs("published"), test.want, test.published)
		}
	}
}

func TestASideEffectThatDidNotPassWaitsForAPerson(t *testing.T) {
	t.Parallel()
	// The command counts the starts that are on record as it runs, which is what a kill would leave.
	f := developed(t, "", `"side_effects": true, "command": `+
		`"grep 'side_effect_starte[d]' $HOME/repo/.flow/tasks/T-1/events.jsonl >$HOME/starts; test ! -f $HOME/down"`)
	approve := func() {
		_, err := advance.Approve(t.Context(), f.Store(), id, []string{"R2"})
		f.Must(err)
	}
	expect := func(kind problem.Kind, starts int) {
		t.Helper()
		_, err := verify.Afresh(t.Context(), f.Store(), id)
		f.wantKind(err, kind)
		if f.runs("starts") != starts {
			t.Fatalf("the command saw %d starts, want %d", f.runs("starts"), starts)
		}
	}
	approve()
	expect("", 1)
	f.Write(f.home("down"), "")
	approve()
	expect(problem.Failed, 2)
	f.Must(os.Remove(f.home("down")))
	expect(problem.Blocked, 2) // the first pass no longer answers for it
	approve()
	expect("", 3)
}

func TestAnAttestationHoldsForOneTree(t *testing.T) {
	t.Parallel()
	f := developed(t, "", `"kind": "manual"`)
	attest := func(actor, requirement string, want problem.Kind) {
		t.Helper()
		_, err := verify.Attest(t.Context(), f.StoreAs(actor), id, requirement, "I looked")
		f.wantKind(err, want)
	}
	attest("claude:dev", "R2", problem.Refused)
	attest(projecttest.Person, "R1", problem.Refused) // it has a command
	f.verify(problem.Blocked)
	attest(projecttest.Person, "R2", "")
	f.verify("")
	f.edit("new.txt", "new\n")
	f.verify(problem.Blocked)
}

func TestAPassAfterAFailureOnTheSameTree(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name     string
		retries  int
		repaired bool
		want     problem.Kind
		status   ledger.CheckStatus
		warned   bool
	}{
		{name: "is flaky for a gate with retries", retries: 1, want: problem.Blocked, status: ledger.Flaky},
		{name: "is a warning for any other", status: ledger.Passed, warned: true},
		{name: "is not one if the tree has changed", retries: 1, repaired: true, status: ledger.Passed},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := developed(t, fmt.Sprintf(`gates: [{name: lint, run: "test -f $HOME/up || test ! -f done.txt", retries: %d}]`, test.retries))
			f.verify(problem.Failed)
			f.Write(f.home("up"), "")
			if test.repaired {
				f.edit("repair.txt", "repair\n")
			}
			checks := f.verify(test.want).Checks
			if warned := findingOf(checks, "flaky") != nil; checks[0].Status != test.status || warned != test.warned {
				t.Errorf("the gate is %s, and warned is %v", checks[0].Status, warned)
			}
		})
	}
}

func TestAGateThatChangesFilesVoidsTheRun(t *testing.T) {
	t.Parallel()
	f := developed(t, `gates: [{name: format, run: "echo tidy >done.txt"}]`)
	outcome := f.verify(problem.CannotRun)
	wantChecks(t, outcome.Checks, "format:voided R1:not_run hygiene:not_run proof:not_run")
	if outcome.Task.Verdict != nil {
		t.Error("the task has a verdict")
	}
}

func TestTrySaysWhetherItRecordedAnything(t *testing.T) {
	t.Parallel()
	f := developed(t, lint)
	for _, test := range []struct {
		settings, remark string
		appends          bool
	}{
		{lint, "Nothing was recorded.", false},
		{lint + "\nworktrees: {ports: [web]}", "No verdict was recorded.", true},
	} {
		f.Configure(test.settings)
		before := f.Load(id).LastEvent
		outcome, err := verify.Try(t.Context(), f.Store(), id)
		f.Must(err)
		after := f.Load(id)
		if appended := after.LastEvent != before; appended != test.appends || after.Verdict != nil {
			t.Errorf("appended is %v, and the verdict is %v", appended, after.Verdict)
		}
		if remarks := strings.Join(outcome.Remarks, "\n"); !strings.HasSuffix(remarks, test.remark) {
			t.Errorf("it says %q, want %q", remarks, test.remark)
		}
	}
}
