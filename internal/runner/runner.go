// Package runner is `flow run`. It walks tasks along the fixed path, with a fresh
// agent for each step that writes, until each is committed or needs a person.
package runner

import (
	"context"
	"errors"
	"io"
	"slices"

	"flow/internal/handler/status"
	"flow/internal/lock"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/ledger"
)

// Runner is one `flow run`.
type Runner struct {
	Store  *task.Store
	Limits Limits
	Render status.Render
	Report func(task.Outcome) // told of each turn, from the task's own goroutine
	Output io.Writer          // of the notify command
}

// Result is where a task stopped.
type Result struct {
	*ledger.Task
	Stopped *problem.Error `json:"stopped,omitempty"` // nil if it got to committed, or was closed already
	Next    next.Step      `json:"-"`

	waitsForSlot bool
}

// Run takes the tasks in their order. It starts none unless it can claim them all.
func (r *Runner) Run(ctx context.Context, ids []ledger.TaskID) ([]Result, error) {
	results := make([]Result, len(ids))
	queue := make([]int, len(ids))
	for i, id := range ids {
		claimed, release, err := r.claim(ctx, id)
		if err != nil {
			return nil, err
		}
		defer release()
		results[i] = Result{Task: claimed.Task, Next: claimed.Next}
		queue[i] = i
	}

	var withoutSlot []int
	ended := make(chan int)
	running := 0
	for running > 0 || len(queue) > 0 {
		for len(queue) > 0 && running < r.Limits.Concurrency {
			i := queue[0]
			queue = queue[1:]
			running++
			go func() {
				r.walk(ctx, &results[i])
				ended <- i
			}()
		}
		i := <-ended
		running--
		if results[i].waitsForSlot {
			withoutSlot = append(withoutSlot, i)
			continue
		}
		// The slot of the task that ended may be free now.
		slices.Sort(withoutSlot)
		queue = append(withoutSlot, queue...)
		withoutSlot = nil
	}
	return results, nil
}

// claim reserves a task for this run.
func (r *Runner) claim(ctx context.Context, id ledger.TaskID) (_ task.Outcome, release func(), err error) {
	outcome, err := r.Store.WithoutLock(ctx, id, func(t *task.Session) (err error) {
		if err := t.MayMove(); err != nil {
			return err
		}
		if err := requireLabel(t.Project.Config, t.Task()); err != nil {
			return err
		}
		release, err = t.Locks.TryAcquire(task.LockFor("run", id))
		if errors.Is(err, lock.ErrBusy) {
			return problem.Refused.Errorf("another flow run is at work on %s", id).WithHint("Wait for it to end, or stop it.")
		}
		return err
	})
	return outcome, release, err
}

// Verdict returns the problem that stands for a whole run: the most pressing one, or nil.
func Verdict(results []Result) *problem.Error {
	stops := make([]*problem.Error, len(results))
	for i, result := range results {
		stops[i] = result.Stopped
	}
	return problem.MostPressing(stops)
}
