package runner_test

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestTheQueueTakesWhatBecomesReadyMeanwhile(t *testing.T) {
	t.Parallel()
	r := withDeveloper(t, "touch done.txt", "concurrency: 1")
	r.Triaged("PAUSES")
	r.WriteContract("PAUSES", `{"id": "R1", "command": "true", "kind": "keep"}`) // only a person may freeze that
	r.Triaged("FIRST")
	r.TaskIn("PARKED", sm.Developing) // in the only slot
	_, err := advance.Park(t.Context(), r.Store(), "PARKED", "")
	r.Must(err)
	r.Triaged("TAKEN")
	release, err := r.Store().Locks.TryAcquire(task.LockFor("run", "TAKEN"))
	r.Must(err)
	defer release()

	// While FIRST is at work, a person approves the task that has paused and adds another.
	run := newRunner(r)
	var once sync.Once
	run.Report = func(outcome task.Outcome) {
		if outcome.Task.ID != "FIRST" {
			return
		}
		once.Do(func() {
			if _, err := advance.Approve(t.Context(), r.Store(), "PAUSES", nil); err != nil {
				t.Error(err)
			}
			r.Triaged("ADDED")
		})
	}
	results, leftOut, err := run.RunQueue(t.Context())
	r.Must(err)
	var order []ledger.TaskID
	for _, result := range results {
		order = append(order, result.ID)
		if result.State != sm.Committed || result.Stopped != nil {
			t.Errorf("%s is %s, stopped by %v", result.ID, result.State, result.Stopped)
		}
	}
	if got, want := fmt.Sprint(order, leftOut), "[FIRST PAUSES ADDED] [{parked [PARKED]} {with another flow run [TAKEN]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheQueueLeavesWorkByHandAlone(t *testing.T) {
	t.Parallel()
	r := withDeveloper(t, "touch done.txt", "concurrency: 3")
	r.TaskIn("UNTOUCHED", sm.Developing)
	r.Write(filepath.Join(r.TaskIn("BEGUN", sm.Developing).Worktree, "draft.txt"), "half\n")
	r.Write(filepath.Join(r.TaskIn("EDITED", sm.Verifying).Worktree, "draft.txt"), "half\n")

	results, leftOut, err := newRunner(r).RunQueue(t.Context())
	r.Must(err)
	if len(results) != 1 || results[0].ID != "UNTOUCHED" || results[0].State != sm.Committed {
		t.Errorf("the run took %+v", results)
	}
	if got, want := fmt.Sprint(leftOut), "[{with work by hand, unless you name it [BEGUN EDITED]}]"; got != want {
		t.Errorf("left out: got %s, want %s", got, want)
	}
	if results, err = newRunner(r).Run(t.Context(), []ledger.TaskID{"BEGUN"}); err != nil || results[0].State != sm.Committed {
		t.Errorf("named: got %+v, %v", results, err)
	}
}
