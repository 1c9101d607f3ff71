package runner_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"flow/internal/handler/land"
	"flow/internal/handler/status"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/runner"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

const passingReviewer = `echo '{"requirements":[{"id":"R1","proved":true,"evidence":"the check"}],"bugs":[]}'`

// withDeveloper makes a repository whose developer is a shell command, and whose reviewer passes everything.
func withDeveloper(t *testing.T, command, settings string) *projecttest.Repo {
	t.Helper()
	return projecttest.New(t, fmt.Sprintf("agents:\n  developer: {command: %q}\n  reviewer: {command: %q}\n  adviser: {command: echo Split.}\n%s",
		command, passingReviewer, settings))
}

func newRunner(r *projecttest.Repo) *runner.Runner {
	s := r.Store()
	return &runner.Runner{
		Store: s, Limits: runner.LimitsOf(s.Project.Config), Output: io.Discard,
		Render: func(brief *status.Brief) string { return brief.Title },
		Report: func(task.Outcome) {},
	}
}

func TestSeveralTasksAtOnce(t *testing.T) {
	t.Parallel()
	// No developer ends until two have started, so the run can only succeed if they overlap.
	meeting := t.TempDir()
	developer := fmt.Sprintf(`touch '%[1]s'/$FLOW_TASK
until set -- '%[1]s'/*; test $# -ge 2; do sleep 0.05; done
echo $FLOW_TASK >done.txt`, meeting)
	r := withDeveloper(t, developer, "concurrency: 2\nrun: {max_time: 3m}")
	ids := []ledger.TaskID{"A", "B", "C"}
	for _, id := range ids {
		r.Triaged(id)
	}
	run := newRunner(r)
	run.Limits.Concurrency = len(ids) // more than there are slots, so that one task must wait for a slot
	var reported atomic.Int64
	run.Report = func(outcome task.Outcome) { reported.Add(int64(len(outcome.Events))) }

	results, err := run.Run(t.Context(), ids)
	r.Must(err)
	added := 0
	for i, result := range results {
		if result.ID != ids[i] || result.State != sm.Committed || result.Stopped != nil {
			t.Fatalf("result %d is %s, %s, stopped by %v", i, result.ID, result.State, result.Stopped)
		}
		if work := r.Git(r.Dir, "show", result.Commit+":done.txt"); work != string(result.ID) {
			t.Errorf("the commit of %s holds the work of %s", result.ID, work)
		}
		const ingestedAndTriaged = 2
		added += len(r.Load(result.ID).Events) - ingestedAndTriaged
	}
	if reported.Load() != int64(added) {
		t.Errorf("%d events were reported, and %d were added", reported.Load(), added)
	}
	audit, err := status.Audit(t.Context(), r.World(projecttest.Person), "")
	r.Must(err)
	r.Must(audit.Verdict())
}

func TestAnAgentThatRepeatsItselfIsBlocked(t *testing.T) {
	t.Parallel()
	notified := filepath.Join(t.TempDir(), "notified")
	notify := fmt.Sprintf("echo $FLOW_TASK $FLOW_OUTCOME >>'%s'", notified)
	r := withDeveloper(t, "echo same >wrong.txt", fmt.Sprintf("max_attempts: 2\nnotify: %q", notify))
	r.TaskIn("A", sm.Developing)

	for range 2 { // the second run finds it blocked, and tells nobody again
		results, err := newRunner(r).Run(t.Context(), []ledger.TaskID{"A"})
		r.Must(err)
		if verdict := runner.Verdict(results); verdict == nil || verdict.Kind != problem.Blocked {
			t.Fatalf("the verdict is %v, want a block", verdict)
		}
	}
	record := r.Load("A")
	failures := ledger.All[ledger.VerifyFailed](record)
	if len(failures) != 2 || !ledger.Decisive(failures[1].Detail.Checks).IsNoProgress() {
		t.Errorf("there are %d failures ending in %q, want a red check and then no progress", len(failures), record.Setback.Summary)
	}
	if advice := ledger.All[ledger.Advised](record); len(advice) != 1 || advice[0].Detail.Action != "split" {
		t.Errorf("the advice is %+v, want split, once", advice)
	}
	told, err := os.ReadFile(notified)
	r.Must(err)
	if string(told) != "A blocked\n" {
		t.Errorf("the notify command was told %q", told)
	}
}

func TestARunPausesAtTermsThatAnAgentWrote(t *testing.T) {
	t.Parallel()
	r := withDeveloper(t, fmt.Sprintf(`printf '%s' >"$FLOW_SPEC"`, projecttest.Spec), "")
	r.Must(os.Remove(r.Triaged("A").Path(ledger.SpecFile)))
	run := newRunner(r)

	preview, err := runner.PreviewOf(t.Context(), run.Store.Project, "A", run.Render)
	r.Must(err)
	if preview.Step != ledger.WriteSpec || preview.Brief != "Work on A" {
		t.Errorf("the preview is %+v, want the agent for the spec", preview)
	}
	results, err := run.Run(t.Context(), []ledger.TaskID{"A"})
	r.Must(err)
	if got := results[0]; got.State != sm.Specified || got.Stopped == nil || !strings.Contains(got.Stopped.Message, "needs approval") {
		t.Errorf("it is %s and stopped by %v, want it to wait for approval, even though a person started the run", got.State, got.Stopped)
	}
}

func TestARunStartsNoTaskUnlessItCanClaimAll(t *testing.T) {
	t.Parallel()
	r := withDeveloper(t, "touch done.txt", "")
	r.Triaged("A")
	r.Triaged("B")
	release, err := r.Store().Locks.TryAcquire(task.LockFor("run", "B"))
	r.Must(err)
	defer release()
	_, err = newRunner(r).Run(t.Context(), []ledger.TaskID{"A", "B"})
	if projecttest.KindOf(err) != problem.Refused || r.Load("A").State != sm.Triaged {
		t.Errorf("with B in another run, the error is %v and A is %s", err, r.Load("A").State)
	}

	r.Configure("require_label: ready")
	if _, err := newRunner(r).Run(t.Context(), []ledger.TaskID{"A"}); err == nil || !strings.Contains(err.Error(), "lacks the label") {
		t.Errorf("without the label the error is %v", err)
	}
}

func TestAbandoningATaskEndsItsAgentFirst(t *testing.T) {
	t.Parallel()
	r := withDeveloper(t, "trap 'echo last words >late.txt; exit' TERM; touch started; sleep 600 & wait", "")
	worktree := r.TaskIn("A", sm.Developing).Worktree
	run := newRunner(r)
	ended := make(chan []runner.Result, 1)
	go func() {
		results, _ := run.Run(t.Context(), []ledger.TaskID{"A"})
		ended <- results
	}()
	for len(ended) == 0 {
		if _, err := os.Stat(filepath.Join(worktree, "started")); err == nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}

	outcome, err := land.Abandon(t.Context(), r.Store(), "A", "the wrong way")
	r.Must(err)
	if saved := r.Git(r.Dir, "show", outcome.Task.SavedRef+":late.txt"); saved != "last words" {
		t.Errorf("what the agent wrote as it ended was saved as %q", saved)
	}
	if verdict := runner.Verdict(<-ended); verdict == nil || !strings.Contains(verdict.Message, "closed as abandoned") {
		t.Errorf("the run ended with %v", verdict)
	}
	if step := r.Load("A").History.RunningStep; step != "" {
		t.Errorf("the end of %s is not on record", step)
	}
}
