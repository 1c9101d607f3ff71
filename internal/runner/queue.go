package runner

import (
	"context"
	"errors"
	"slices"

	"flow/internal/handler/status"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// LeftOut is the open tasks that a run of the queue did not take, for one reason.
type LeftOut struct {
	Why   string          `json:"why"`
	Tasks []ledger.TaskID `json:"tasks"`
}

// queue is a project's open tasks, in the board's order: work under way first, and then by priority and age.
type queue struct {
	ready     []ledger.Task
	leftOut   []LeftOut
	heldSlots int // by the tasks that are left out
}

func queueOf(ctx context.Context, p *project.Project) (*queue, error) {
	board, err := status.BoardOf(ctx, p)
	if err != nil {
		return nil, err
	}
	q := &queue{}
	for _, open := range board.Tasks {
		if open.State == sm.Closed {
			continue
		}
		if why := whyNotReady(ctx, p, board, &open); why != "" {
			q.leaveOut(&open, why)
		} else {
			q.ready = append(q.ready, open)
		}
	}
	return q, nil
}

// whyNotReady says what keeps a run from taking a task unasked, or returns "".
func whyNotReady(ctx context.Context, p *project.Project, board *status.Board, open *ledger.Task) string {
	switch awaited := board.Awaited(open); {
	case open.Parked:
		return "parked"
	case board.LaneOf(open) == status.NeedsPerson:
		return "waiting for a person"
	case open.State == sm.Ingested:
		return "not yet triaged"
	case open.Elsewhere:
		return "under way in another clone"
	case requireLabel(p.Config, open) != nil:
		return "without the label " + p.Config.RequireLabel
	case len(awaited) > 0:
		return "waiting for " + text.List(awaited) + " to land"
	case isWorkedByHand(ctx, p, open):
		return "with work by hand, unless you name it"
	}
	return ""
}

func (q *queue) leaveOut(open *ledger.Task, why string) {
	if open.HoldsSlot() {
		q.heldSlots++
	}
	at := slices.IndexFunc(q.leftOut, func(group LeftOut) bool { return group.Why == why })
	if at < 0 {
		at = len(q.leftOut)
		q.leftOut = append(q.leftOut, LeftOut{Why: why})
	}
	q.leftOut[at].Tasks = append(q.leftOut[at].Tasks, open.ID)
}

// ReadyIn returns the tasks that RunQueue would begin with, in their order.
func ReadyIn(ctx context.Context, p *project.Project) ([]ledger.TaskID, error) {
	q, err := queueOf(ctx, p)
	if err != nil {
		return nil, err
	}
	ids := make([]ledger.TaskID, len(q.ready))
	for i, ready := range q.ready {
		ids[i] = ready.ID
	}
	return ids, nil
}

// RunQueue takes the tasks that are ready, and then those that have become so meanwhile, until there are none.
func (r *Runner) RunQueue(ctx context.Context) ([]Result, []LeftOut, error) {
	results := []Result{}
	for {
		q, err := queueOf(context.WithoutCancel(ctx), r.Store.Project)
		if err != nil {
			return nil, nil, err
		}
		var round []Result
		if ctx.Err() == nil {
			if round, err = r.runRound(ctx, q, results); err != nil {
				return nil, nil, err
			}
		}
		if len(round) == 0 {
			return results, q.leftOutBut(results), nil
		}
		results = slices.DeleteFunc(results, func(earlier Result) bool { return resultOf(round, earlier.ID) != nil })
		results = append(results, round...)
	}
}

// runRound walks those of the queue's ready tasks that are due, given the results so far.
func (r *Runner) runRound(ctx context.Context, q *queue, earlier []Result) ([]Result, error) {
	var round []Result
	hasNews := false
	for _, ready := range q.ready {
		last := resultOf(earlier, ready.ID)
		isNews := last == nil || wasAnswered(last, &ready)
		if !isNews && !last.waitsForSlot {
			continue
		}
		claimed, err := r.claim(ctx, ready.ID)
		if errors.Is(err, errClaimed) {
			q.leaveOut(&ready, "with another flow run")
			continue
		}
		if err != nil {
			return nil, err
		}
		defer claimed.release()
		round = append(round, claimed)
		hasNews = hasNews || isNews
	}
	if !hasNews {
		return nil, nil
	}
	// With more at once than there are free slots, a later task could win the slot of an earlier one.
	r.walkAll(ctx, round, max(1, r.Limits.Concurrency-q.heldSlots))
	return round, nil
}

// wasAnswered reports whether a person has acted on a task since it stopped for one.
func wasAnswered(last *Result, now *ledger.Task) bool {
	waited := last.Stopped != nil && last.Stopped.Kind == problem.Blocked
	return waited && now.LastEvent != last.LastEvent && now.LastActor.IsPerson()
}

// leftOutBut returns the tasks that were left out, less those that have a result from an earlier round.
func (q *queue) leftOutBut(results []Result) []LeftOut {
	var groups []LeftOut
	for _, group := range q.leftOut {
		group.Tasks = slices.DeleteFunc(group.Tasks, func(id ledger.TaskID) bool { return resultOf(results, id) != nil })
		if len(group.Tasks) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// resultOf returns nil for a task that has no result.
func resultOf(results []Result, id ledger.TaskID) *Result {
	if at := slices.IndexFunc(results, func(result Result) bool { return result.ID == id }); at >= 0 {
		return &results[at]
	}
	return nil
}
