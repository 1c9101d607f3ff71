package task_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// recordRun records a run of T-1's gates that its one check did not pass.
func recordRun(t *testing.T, store *task.Store, status ledger.CheckStatus, summary string) (task.Outcome, *problem.Error) {
	t.Helper()
	outcome, err := store.WithLock(t.Context(), "T-1", func(s *task.Session) error {
		return s.RecordUnpassed(t.Context(), ledger.VerifyFailed{GateRun: ledger.GateRun{
			Binding: ledger.Binding{Tree: strings.Repeat("1", 40), Contract: s.Record.ContractSHA, Config: ledger.DigestOf(nil)},
			Checks: []ledger.Check{{
				Name: "unit", Kind: ledger.GateCheck, Command: "make test", Status: status, Summary: summary,
				Excerpt: "want 2, got 3", NextAction: "Fix it.", Environment: &ledger.Environment{},
			}},
		}})
	})
	if len(outcome.Events) == 0 || err == nil {
		t.Fatalf("recorded %d events, and returned %v", len(outcome.Events), err)
	}
	return outcome, problem.Explain(err)
}

func TestWhatEachWayOfNotPassingRecords(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.TaskIn("T-1", sm.Developing)
	tests := []struct { // in this order on one task, so the failure's attempt stays and the block comes last
		status        ledger.CheckStatus
		events        []sm.Event
		kind          problem.Kind
		attempts      int
		message, hint string
	}{
		{ledger.Errored, []sm.Event{sm.VerifyErrored}, problem.CannotRun, 0, "could not run: why", "No attempt was spent."},
		{ledger.Voided, []sm.Event{sm.VerifyVoided}, problem.CannotRun, 0, "voided the verdict: why", "No attempt was spent."},
		{ledger.Waiting, []sm.Event{sm.VerifyWaiting}, problem.Blocked, 0, "waits for a person: why", "No attempt was spent."},
		{ledger.Failed, []sm.Event{sm.VerifyFailed}, problem.Failed, 1, "failed: why (attempt 1 of 3)", "--no-record"},
		{ledger.Flaky, []sm.Event{sm.VerifyFlaky, sm.TaskBlocked}, problem.Blocked, 1, "is flaky: why", "now blocked"},
	}
	for _, test := range tests {
		outcome, got := recordRun(t, r.Store(), test.status, "why")
		var events []sm.Event
		for _, event := range outcome.Events {
			events = append(events, event.Name)
		}
		if !slices.Equal(events, test.events) || outcome.Task.Attempts[sm.Verifying] != test.attempts {
			t.Errorf("%s: recorded %v, with the attempts %v", test.status, events, outcome.Task.Attempts)
		}
		if first := outcome.Events[0]; first.Actor != sm.Verifier || first.By != projecttest.Person {
			t.Errorf("%s: decided by %s for %s", test.status, first.Actor, first.By)
		}
		if got.Kind != test.kind || got.Message != "T-1: unit "+test.message || !strings.Contains(got.Hint, test.hint) {
			t.Errorf("%s: got %#v", test.status, got)
		}
	}
}

func TestWhichRunBlocks(t *testing.T) {
	t.Parallel()
	type run struct {
		status  ledger.CheckStatus
		summary string
	}
	failed, errored, voided := run{ledger.Failed, "exit 1"}, run{ledger.Errored, "timed out"}, run{ledger.Voided, "edited"}
	interrupted := run{ledger.Errored, ledger.Interrupted}
	const streak = "4 runs in a row without a verdict"
	tests := []struct {
		name  string
		runs  []run // the last one blocks, and no other
		cause string
	}{
		{"the last attempt", []run{failed, errored, failed}, "2 failed attempts"},
		{"two more fruitless runs than attempts", []run{errored, voided, errored, voided}, streak},
		{"an interrupt does not count", []run{errored, errored, errored, interrupted, errored}, streak},
		{"a verdict ends the streak", []run{errored, errored, failed, errored, errored, errored, errored}, streak},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			r := projecttest.New(t, "max_attempts: 2")
			r.TaskIn("T-1", sm.Developing)
			store := r.Store()
			for i, one := range test.runs {
				outcome, _ := recordRun(t, store, one.status, one.summary)
				if outcome.Task.Blocked != (i == len(test.runs)-1) {
					t.Fatalf("after run %d, blocked is %t", i+1, outcome.Task.Blocked)
				}
			}
			record := r.Load("T-1")
			report, err := os.ReadFile(record.Path(record.Setback.Report))
			r.Must(err)
			for _, want := range []string{"# T-1 is blocked after " + test.cause + "\n", "want 2, got 3", "make test", "Fix it."} {
				if !strings.Contains(string(report), want) {
					t.Errorf("the report lacks %q:\n%s", want, report)
				}
			}
			_, err = store.WithLock(t.Context(), "T-1", func(s *task.Session) error { return s.May(sm.TaskTriaged) })
			if projecttest.KindOf(err) != problem.Blocked {
				t.Errorf("a step on the blocked task got %v", err)
			}
		})
	}
}

func TestABlockWithoutASetbackKeepsItsReason(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Triaged("T-1")
	outcome, err := r.Store().WithLock(t.Context(), "T-1", func(s *task.Session) error {
		return s.Block(t.Context(), ledger.Entry{Summary: "an hour", Detail: ledger.Blocked{Reason: "too long"}}, "a limit")
	})
	r.Must(err)
	if got := outcome.Task; !got.Blocked || got.Setback.Reason != "too long" || got.Setback.Summary != "a limit; an hour" {
		t.Errorf("blocked is %t, with %+v", got.Blocked, got.Setback)
	}
}
