package runner_test

import (
	"fmt"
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
