package runner

import (
	"context"
	"time"

	"flow/internal/config"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/tracker"
	"flow/ledger"
)

// Limits is how far a run may go.
type Limits struct {
	Concurrency int
	Time        time.Duration // for each task
	Cost        float64       // for each task, in US dollars; none if 0
}

// LimitsOf returns a config's limits.
func LimitsOf(settings *config.Config) Limits {
	return Limits{Concurrency: settings.Concurrency, Time: settings.Run.MaxTime, Cost: settings.Run.MaxCost}
}

// halt blocks a task that has reached a limit, with a report. It returns the error for the block.
func halt(ctx context.Context, t *task.Session, limit string) error {
	if !t.Record.Blocked {
		occasion := ledger.Entry{Summary: limit, Detail: ledger.Blocked{Reason: limit}}
		if err := t.Block(ctx, occasion, "reaching a limit"); err != nil {
			return err
		}
	}
	return task.ExplainBlock(t.Task())
}

// requireLabel keeps a run from a ticket that nobody has approved for it.
func requireLabel(settings *config.Config, owner *ledger.Task) error {
	wanted := settings.RequireLabel
	if wanted == "" || tracker.HasLabels(owner.Origin.Labels, wanted) {
		return nil
	}
	return problem.Refused.
		Errorf("%s: its ticket lacks the label %q, which require_label asks of all that flow run takes", owner.ID, wanted).
		WithHint("Add the label in the tracker and ingest the ticket again, or take the task's steps with flow advance.")
}
