// Package runner is `flow run`. It walks tasks along the fixed path, with a fresh
// agent for each step that writes, until each is committed or needs a person.
package runner

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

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
	release      func() // of the run's claim on it; it may be called twice
}

// errClaimed is in the error for a task that another run has.
var errClaimed = errors.New("another flow run is at work")

// Run takes the tasks in their order. It starts none unless it can claim them all.
func (r *Runner) Run(ctx context.Context, ids []ledger.TaskID) ([]Result, error) {
	results := make([]Result, len(ids))
	for i, id := range ids {
		claimed, err := r.claim(ctx, id)
		if err != nil {
			return nil, err
		}
		defer claimed.release()
		results[i] = claimed
	}
	r.walkAll(ctx, results, r.Limits.Concurrency)
	return results, nil
}

// walkAll walks claimed tasks in their order, some at once. It lets go of each as it stops, for a person to take up.
func (r *Runner) walkAll(ctx context.Context, results []Result, atOnce int) {
	queue := make([]int, len(results))
	for i := range queue {
		queue[i] = i
	}
	var withoutSlot []int
	ended := make(chan int)
	running := 0
	for running > 0 || len(queue) > 0 {
		for len(queue) > 0 && running < atOnce {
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
		results[i].release()
		// The slot of the task that ended may be free now.
		slices.Sort(withoutSlot)
		queue = append(withoutSlot, queue...)
		withoutSlot = nil
	}
}

// claim reserves a task for this run.
func (r *Runner) claim(ctx context.Context, id ledger.TaskID) (Result, error) {
	var release func()
	outcome, err := r.Store.WithoutLock(ctx, id, func(t *task.Session) (err error) {
		if err := t.MayMove(); err != nil {
			return err
		}
		if err := requireLabel(t.Project.Config, t.Task()); err != nil {
			return err
		}
		release, err = t.Locks.TryAcquire(task.LockFor("run", id))
		if errors.Is(err, lock.ErrBusy) {
			return problem.Refused.Errorf("%w on %s", errClaimed, id).WithHint("Wait for it to end, or stop it.")
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}
	return Result{Task: outcome.Task, Next: outcome.Next, release: sync.OnceFunc(release)}, nil
}

// Verdict returns the problem that stands for a whole run: the most pressing one, or nil.
func Verdict(results []Result) *problem.Error {
	stops := make([]*problem.Error, len(results))
	for i, result := range results {
		stops[i] = result.Stopped
	}
	return problem.MostPressing(stops)
}
