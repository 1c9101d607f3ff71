package inbox

import (
	"context"
	"io"

	"flow/internal/handler/advance"
	"flow/internal/handler/land"
	"flow/internal/runner"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// goOn takes a task as far as it goes without a person: as flow run does or, with no developer agent, up to the next writing.
func (d *Desk) goOn(ctx context.Context, store *task.Store, id ledger.TaskID) (task.Outcome, error) {
	settings := store.Project.Config
	if settings.Agents.Developer == nil {
		return store.WithLock(ctx, id, func(t *task.Session) error { return stepUntilWriting(ctx, t) })
	}
	run := runner.Runner{
		Store: store, Limits: runner.LimitsOf(settings), Render: d.Render, Report: func(task.Outcome) {}, Output: io.Discard,
	}
	results, err := run.Run(ctx, []ledger.TaskID{id})
	if err != nil {
		return task.Outcome{}, err
	}
	outcome := task.Outcome{Task: results[0].Task, Next: results[0].Next}
	if results[0].Stopped != nil {
		return outcome, results[0].Stopped
	}
	return outcome, nil
}

// stepUntilWriting takes the steps that need neither a person nor an author.
func stepUntilWriting(ctx context.Context, t *task.Session) error {
	person := t.Caller
	for isFlowsTurn(t) {
		if t.Record.State == sm.Specified {
			t.Caller = sm.Runner // who can freeze only what a person has approved, or what takes no approval
		}
		err := advance.Step(ctx, t)
		t.Caller = person
		if err != nil {
			return err
		}
	}
	return nil
}

func isFlowsTurn(t *task.Session) bool {
	switch state := t.Record.State; {
	case state.Before(sm.Specified), !state.Before(sm.Committed), t.Record.Blocked, t.Record.IsAsking():
		return false
	case state == sm.Specified:
		return true
	case state == sm.Developing:
		return t.Record.History.AwaitsVerdict
	}
	return !t.Next().Person
}

// verifyOnly runs the gates and starts no agent, so that work which has failed its review comes before the person.
func (*Desk) verifyOnly(ctx context.Context, store *task.Store, page *Page) (task.Outcome, error) {
	return store.WithLock(ctx, page.Task, func(t *task.Session) error { return verify.UnlessPassed(ctx, t) })
}

// landAsShown lands the work that a page showed, and no other. If it does not fit today's base, it goes back to its author.
func (d *Desk) landAsShown(ctx context.Context, store *task.Store, page *Page) (task.Outcome, error) {
	outcome, err := store.WithLock(ctx, page.Task, func(t *task.Session) error {
		if t.Record.State != sm.Reviewed {
			return nil
		}
		return land.Commit(ctx, t)
	})
	if err != nil {
		return outcome, err
	}
	outcome, err = land.Finish(ctx, store.Provided(committedAs(page.subject.verdict)), page.Task, land.Review{})
	hasAgent := store.Project.Config.Agents.Developer != nil
	if err != nil && hasAgent && outcome.Task != nil && outcome.Task.State == sm.Developing && !outcome.Task.Blocked {
		d.Tell(newsOf(ctx, store.Project, page.Task, outcome, err))
		return d.goOn(ctx, store, page.Task)
	}
	return outcome, err
}

// closeIfMerged closes a task in flow's own name, which unlike a person cannot close work that is not merged.
func (*Desk) closeIfMerged(ctx context.Context, store *task.Store, page *Page) (task.Outcome, error) {
	return store.Provided(committedAs(page.subject.verdict)).WithLock(ctx, page.Task, func(t *task.Session) error {
		t.Caller = sm.Runner
		return land.Close(ctx, t)
	})
}

// finishMerged takes the steps that are left of a task whose work is in the base already, with the person's review.
func (*Desk) finishMerged(ctx context.Context, store *task.Store, page *Page) (task.Outcome, error) {
	return land.Finish(ctx, store.Provided(asShown{page}), page.Task, land.Review{Pass: true})
}
