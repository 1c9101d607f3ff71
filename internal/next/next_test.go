package next_test

import (
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/handler/review"
	"flow/internal/next"
	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

func expectStep(t *testing.T, got next.Step, person bool, commands string) {
	t.Helper()
	if got.Person != person || strings.Join(got.Commands, "; ") != commands || got.Commands == nil {
		t.Errorf("got %#v; want person %t and %q", got, person, commands)
	}
}

func TestFor(t *testing.T) {
	const advance, verify = "flow advance T-1", "flow verify T-1"
	waiting := func(check ledger.Check) *ledger.Setback {
		check.Status = ledger.Waiting
		return &ledger.Setback{Event: sm.VerifyWaiting, Check: &check}
	}
	tests := []struct {
		name     string
		state    sm.State
		task     ledger.Task
		person   bool
		action   string
		commands string
	}{
		{
			name: "ingested", state: sm.Ingested, action: "Triage",
			commands: "flow triage T-1 --type feature|bug|chore --complexity small|medium|large",
		},
		{name: "triaged", state: sm.Triaged, action: filepath.FromSlash(ledger.SpecFile), commands: advance},
		{name: "specified", state: sm.Specified, action: "Draft", commands: "flow contract draft T-1; " + advance},
		{
			name: "specified again", state: sm.Specified, task: ledger.Task{Developed: true},
			person: true, action: "freezes them again", commands: "flow revise T-1",
		},
		{name: "contracted", state: sm.Contracted, action: "Start", commands: advance},
		{name: "developing", state: sm.Developing, action: "checks pass", commands: verify},
		{
			name: "elsewhere", state: sm.Developing, task: ledger.Task{Elsewhere: true, Setback: waiting(ledger.Check{})},
			action: "elsewhere", commands: "flow exec T-1 -- git status; " + verify,
		},
		{
			name: "waiting for an approval", state: sm.Developing,
			task:   ledger.Task{Setback: waiting(ledger.Check{Name: "R1", Command: "deploy"})},
			person: true, action: "approves", commands: "flow approve T-1 R1; " + verify,
		},
		{
			name: "waiting for an attestation", state: sm.Developing,
			task:   ledger.Task{Setback: waiting(ledger.Check{Name: "It works"})},
			person: true, action: "manual", commands: "flow attest T-1 'It works' --evidence TEXT; " + verify,
		},
		{
			name: "waiting for a waiver", state: sm.Developing,
			task: ledger.Task{Setback: waiting(ledger.Check{Name: "special-case", Kind: ledger.BuiltInCheck, Findings: []ledger.Finding{
				{Fingerprint: "aa", Severity: "error", Waived: true},
				{Fingerprint: "bb", Severity: "warning"},
				{Fingerprint: "cc", Severity: "error"},
			}})},
			person: true, action: "waives", commands: "flow waive T-1 cc --reason REASON; flow answer T-1 TEXT; " + verify,
		},
		{
			name: "answered", state: sm.Developing,
			task:   ledger.Task{Setback: &ledger.Setback{Event: sm.VerifyWaiting, Answered: true}},
			action: "again", commands: verify,
		},
		{
			name: "a failed landing", state: sm.Developing, task: ledger.Task{Setback: &ledger.Setback{Event: sm.LandFailed}},
			action: "Bring the base", commands: "flow update T-1; " + verify,
		},
		{name: "reviewed", state: sm.Reviewed, action: "Commit", commands: advance},
		{name: "committed", state: sm.Committed, person: true, action: "lands", commands: "flow land T-1; flow land T-1 --pr"},
		{
			name: "a pull request", state: sm.Committed, task: ledger.Task{PullRequest: "https://example.com/7"},
			person: true, action: "merges https://example.com/7", commands: advance,
		},
		{name: "closed", state: sm.Closed, action: "Nothing"},
		{
			name: "blocked", state: sm.Verifying, task: ledger.Task{Status: sm.Status{Blocked: true}}, person: true,
			action: "blocked report", commands: "flow resume T-1 --reason REASON; flow abandon T-1 --reason REASON",
		},
	}
	p := projecttest.New(t, "").Project()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.task.ID = "T-1"
			test.task.State = test.state
			got := next.For(p, &test.task)
			expectStep(t, got, test.person, test.commands)
			if !strings.Contains(got.Action, test.action) {
				t.Errorf("%q lacks %q", got.Action, test.action)
			}
		})
	}
}

func TestTheReviewerGetsOnlyFilesThatHadNoReview(t *testing.T) {
	const byHand = "flow review T-1 --pass; flow review T-1 --fail --reason REASON"
	r := projecttest.New(t, "")
	record := r.TaskIn("T-1", sm.Verifying)
	expectStep(t, next.For(r.Project(), &record.Task), true, byHand)

	r.Configure("agents: {reviewer: {command: cat}}")
	expectStep(t, next.For(r.Project(), &record.Task), false, "flow review T-1")

	_, _ = review.ByHand(t.Context(), r.Store(), "T-1", false, "too slow") // its error is the failing verdict
	record = r.Advance("T-1", sm.Verifying)
	got := next.For(r.Project(), &record.Task)
	expectStep(t, got, true, byHand)
	if !strings.Contains(got.Action, "too slow") {
		t.Errorf("%q does not tell of the failed review", got.Action)
	}
}

func TestAfterReturnLeavesTheTaskAsItIs(t *testing.T) {
	task := &ledger.Task{ID: "T-1", Status: sm.Status{State: sm.Committed}}
	expectStep(t, next.AfterReturn(nil, task, sm.Developing), false, "flow verify T-1")
	if task.State != sm.Committed {
		t.Errorf("the task is %s", task.State)
	}
}

func TestForAuthor(t *testing.T) {
	ended := func(status ledger.CheckStatus) *ledger.Setback {
		return &ledger.Setback{Check: &ledger.Check{Status: status}}
	}
	tests := []struct {
		state   sm.State
		setback *ledger.Setback
		want    ledger.AgentStep
	}{
		{sm.Triaged, nil, ledger.WriteSpec},
		{sm.Specified, nil, ledger.WriteContract},
		{sm.Contracted, nil, ""},
		{sm.Developing, nil, ledger.Develop},
		{sm.Developing, &ledger.Setback{Event: sm.VerdictStale}, ledger.Develop},
		{sm.Developing, ended(ledger.Errored), ledger.Develop},
		{sm.Developing, ended(ledger.Failed), ledger.Repair},
		{sm.Developing, &ledger.Setback{Event: sm.ReviewFailed}, ledger.Repair},
		{sm.Verifying, nil, ""},
	}
	for _, test := range tests {
		task := &ledger.Task{Status: sm.Status{State: test.state}, Setback: test.setback}
		if got := next.ForAuthor(task); got != test.want {
			t.Errorf("%s after %+v: got %q, want %q", test.state, test.setback, got, test.want)
		}
	}
}

func TestCommandsCanBePasted(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{next.ReviewCommand("miss", ""), "flow review -- miss"},
		{next.ReviewCommand("replay", "--pass"), "flow review --pass -- replay"},
		{next.ChooseLine("T-1", "my remote").Commands[1], "flow sync 'my remote' --task T-1 --keep theirs"},
		{next.Step{Action: "Do it", Commands: []string{"a", "b"}}.String(), "Do it:\n  a\n  b"},
		{next.Step{Action: "Rest"}.String(), "Rest."},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
