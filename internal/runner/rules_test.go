package runner_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/projecttest"
	"flow/internal/runner"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestWhatARunAsksOfAnAgentNext(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	written := r.Triaged("WRITTEN").Dir
	p := r.Project()
	blank := t.TempDir()
	specOnly := t.TempDir()
	r.Write(filepath.Join(specOnly, ledger.SpecFile), projecttest.Spec)
	failed := &ledger.Setback{Event: sm.VerifyFailed, Check: &ledger.Check{Status: ledger.Failed}}

	for _, test := range []struct {
		name      string
		state     sm.State
		dir       string
		history   ledger.History
		setback   *ledger.Setback
		developed bool
		want      ledger.AgentStep
	}{
		{name: "no triage", state: sm.Ingested, dir: blank},
		{name: "no spec", state: sm.Triaged, dir: blank, want: ledger.WriteSpec},
		{name: "a spec", state: sm.Triaged, dir: written},
		{
			name: "a spec whose agent did not finish", state: sm.Triaged, dir: written,
			history: ledger.History{UnfinishedStep: ledger.WriteSpec}, want: ledger.WriteSpec,
		},
		{name: "no contract", state: sm.Specified, dir: specOnly, want: ledger.WriteContract},
		{name: "a contract", state: sm.Specified, dir: written},
		{
			name: "a rejected contract", state: sm.Specified, dir: written,
			history: ledger.History{ContractStandsRejected: true}, want: ledger.WriteContract,
		},
		{name: "no contract, once development has begun", state: sm.Specified, dir: specOnly, developed: true},
		{name: "an accepted spec that is gone", state: sm.Specified, dir: blank},
		{name: "frozen", state: sm.Contracted, dir: written},
		{name: "no work", state: sm.Developing, dir: written, want: ledger.Develop},
		{name: "unjudged work", state: sm.Developing, dir: written, history: ledger.History{AwaitsVerdict: true}},
		{name: "failed work", state: sm.Developing, dir: written, setback: failed, want: ledger.Repair},
		{name: "passed work", state: sm.Verifying, dir: written},
	} {
		record := &ledger.Record{History: test.history, Task: ledger.Task{
			ID: "WRITTEN", Status: sm.Status{State: test.state}, Dir: test.dir, Setback: test.setback, Developed: test.developed,
		}}
		if got := runner.StepForAgent(p, record); got != test.want {
			t.Errorf("%s: the step is %q, want %q", test.name, got, test.want)
		}
	}
}

func TestProgress(t *testing.T) {
	work := verify.Change{Landed: true}
	plan := func(done, total int) ledger.Checkpoints { return ledger.Checkpoints{Done: done, Total: total} }
	for _, test := range []struct {
		name           string
		change         verify.Change
		confirmed, now ledger.Checkpoints
		want           ledger.CheckStatus
	}{
		{"work without a plan", work, plan(0, 0), plan(0, 0), ledger.Passed},
		{"no work", verify.Change{}, plan(0, 0), plan(0, 0), ledger.Failed},
		{"a tick without work", verify.Change{}, plan(0, 2), plan(1, 2), ledger.Failed},
		{"work and a tick", work, plan(0, 2), plan(1, 2), ledger.Passed},
		{"work without a tick", work, plan(1, 2), plan(1, 2), ledger.Failed},
		{"a box removed", work, plan(1, 3), plan(1, 2), ledger.Failed},
		{"a ticked box added", work, plan(1, 2), plan(2, 3), ledger.Failed},
		{"a repair after the last tick", work, plan(2, 2), plan(2, 2), ledger.Passed},
	} {
		record := &ledger.Record{History: ledger.History{ConfirmedPlan: test.confirmed}}
		if got := runner.JudgeProgress(record, test.change, test.now); got.Status != test.want {
			t.Errorf("%s: %s (%s), want %s", test.name, got.Status, got.Summary, test.want)
		}
	}
}

func TestWhenARunGoesOnAfterAnError(t *testing.T) {
	for _, test := range []struct {
		name string
		now  sm.Status
		err  error
		want bool
	}{
		{"a failure", sm.Status{State: sm.Developing}, problem.Failed.Errorf("red"), true},
		{"the last failure", sm.Status{State: sm.Developing, Blocked: true}, problem.Failed.Errorf("red"), false},
		{"a refusal that sent it back", sm.Status{State: sm.Developing}, problem.Refused.Errorf("stale"), true},
		{"a refusal that left it", sm.Status{State: sm.Verifying}, problem.Refused.Errorf("no"), false},
		{"an accident", sm.Status{State: sm.Developing}, errors.New("disk full"), false},
	} {
		if got := runner.CanGoOn(&ledger.Task{Status: test.now}, sm.Verifying, test.err); got != test.want {
			t.Errorf("%s: going on is %v", test.name, got)
		}
	}
}

func TestImportingAnAgentsCopies(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.Triaged("A")
	own := record.Path(ledger.PlanFile)
	const (
		open    = "- [ ] one\n- [ ] two\n"
		ticked  = "- [x] one\n- [ ] two\n"
		shorter = "- [x] one\n"
		edited  = open + "A person's remark.\n"
	)
	for _, test := range []struct {
		name             string
		step             ledger.AgentStep
		agents, persons  string // what each leaves in the plan
		asLink, keptCopy bool
		want             string
	}{
		{name: "a tick", step: ledger.Develop, agents: ticked, persons: open, want: ticked},
		{name: "only a person's edit", step: ledger.Develop, agents: open, persons: edited, want: edited},
		{name: "both edit", step: ledger.Repair, agents: ticked, persons: edited, want: ticked, keptCopy: true},
		{name: "a lost checkpoint", step: ledger.Develop, agents: shorter, persons: open, want: open},
		{name: "a new plan with the spec", step: ledger.WriteSpec, agents: shorter, persons: open, want: shorter},
		{name: "a file of another step", step: ledger.WriteContract, agents: ticked, persons: open, want: open},
		{name: "a link", step: ledger.Develop, agents: ticked, asLink: true, persons: open, want: open},
	} {
		checkout := t.TempDir()
		r.Write(own, open)
		_, err := runner.MakeCopies(&record.Task, checkout, test.step)
		r.Must(err)
		copied := filepath.Join(checkout, project.CopiesFolder, filepath.Base(own))
		r.Write(copied, test.agents)
		r.Write(own, test.persons)
		if test.asLink {
			target := filepath.Join(checkout, "elsewhere")
			r.Must(os.Rename(copied, target))
			r.Must(os.Symlink(target, copied))
		}

		outcome, err := r.Store().WithLock(t.Context(), "A", func(s *task.Session) error {
			_, err := runner.ImportCopies(s, checkout, test.step)
			return err
		})
		r.Must(err)
		got, err := os.ReadFile(own)
		r.Must(err)
		keptCopy := strings.Contains(strings.Join(outcome.Remarks, "\n"), "is kept as")
		if string(got) != test.want || keptCopy != test.keptCopy {
			t.Errorf("%s: the plan is %q with the remarks %q, want %q", test.name, got, outcome.Remarks, test.want)
		}
		if _, err := os.Stat(filepath.Dir(copied)); err == nil {
			t.Errorf("%s: the copies are still in the checkout", test.name)
		}
	}
}
