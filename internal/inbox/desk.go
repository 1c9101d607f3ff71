package inbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync"

	"flow/internal/handler/status"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// Desk is one sitting at the inbox. The tasks that are decided at it go on in the background.
type Desk struct {
	Project *project.Project
	Render  status.Render // for the briefs of agents
	Tell    func(News)    // from any goroutine

	mutex       sync.Mutex
	goingOn     map[ledger.TaskID]bool
	withoutSlot []ledger.TaskID // they start when another task has stopped
	background  sync.WaitGroup
}

// Items returns what waits, less the tasks that are going on from a decision.
func (d *Desk) Items(ctx context.Context) (*status.Inbox, error) {
	busy := d.GoingOn() // before and after, since one that ends meanwhile may be read halfway
	p, err := d.Project.WithFreshConfig()
	if err != nil {
		return nil, err
	}
	waiting, err := status.InboxOf(ctx, p)
	if err != nil {
		return nil, err
	}
	busy = append(busy, d.GoingOn()...)
	waiting.Items = slices.DeleteFunc(waiting.Items, func(item status.Item) bool { return slices.Contains(busy, item.Task) })
	return waiting, nil
}

// Page returns the page of a task's item, or nil if it has none. Only a person gets one.
func (d *Desk) Page(ctx context.Context, id ledger.TaskID) (*Page, error) {
	p, err := d.Project.WithFreshConfig()
	if err != nil {
		return nil, err
	}
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	return readPage(ctx, p, record)
}

// Decide records a choice for exactly what a page shows, or returns ErrChanged. The task then goes on until ctx ends.
func (d *Desk) Decide(ctx context.Context, page *Page, choice Choice, words string) error {
	p, err := d.Project.WithFreshConfig()
	if err != nil {
		return err
	}
	store := task.NewStore(p)
	var outcome task.Outcome
	if guarded := store.Provided(asShown{page}); choice.record != nil {
		outcome, err = choice.record(ctx, guarded, page, words)
	} else {
		outcome, err = guarded.WithLock(ctx, page.Task, func(*task.Session) error { return nil })
	}
	if err != nil && !slices.ContainsFunc(outcome.Events, isIntendedSetback) {
		return err
	}
	// To go on with a task that another clone has would be to take it over, which nobody has asked for.
	if outcome.Task.State == sm.Closed || outcome.Task.Elsewhere && choice.then == nil {
		d.Tell(newsOf(ctx, p, page.Task, outcome, nil))
		d.startThoseWithoutSlot(ctx, store)
		return nil
	}
	d.start(ctx, store, page.Task, func() (task.Outcome, error) {
		if choice.then != nil {
			return choice.then(d, ctx, store, page)
		}
		return d.goOn(ctx, store, page.Task)
	})
	return nil
}

// isIntendedSetback reports whether an event is what a person chose, although the command that records it ends in an error.
func isIntendedSetback(event ledger.Event) bool {
	return event.Name == sm.ReviewFailed || event.Name == sm.UpdateConflicted
}

// start moves a task in the background, and tells where it stops.
func (d *Desk) start(ctx context.Context, store *task.Store, id ledger.TaskID, move func() (task.Outcome, error)) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.goingOn == nil {
		d.goingOn = map[ledger.TaskID]bool{}
	}
	d.goingOn[id] = true
	d.background.Go(func() {
		outcome, err := withoutPanic(move)
		d.Tell(newsOf(ctx, store.Project, id, outcome, err))
		d.stopped(id, errors.Is(err, workspace.ErrNoSlot))
		if outcome.Task != nil && outcome.Task.State == sm.Closed {
			d.startThoseWithoutSlot(ctx, store)
		}
	})
}

// withoutPanic turns a panic into an error. In the background it would end the other tasks, and leave the terminal unusable.
func withoutPanic(move func() (task.Outcome, error)) (_ task.Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return move()
}

func (d *Desk) stopped(id ledger.TaskID, lacksSlot bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	delete(d.goingOn, id)
	if lacksSlot {
		d.withoutSlot = append(d.withoutSlot, id)
	}
}

func (d *Desk) startThoseWithoutSlot(ctx context.Context, store *task.Store) {
	d.mutex.Lock()
	waiting := d.withoutSlot
	d.withoutSlot = nil
	d.mutex.Unlock()
	for _, id := range waiting {
		d.start(ctx, store, id, func() (task.Outcome, error) { return d.goOn(ctx, store, id) })
	}
}

// GoingOn returns the tasks that are moving in the background.
func (d *Desk) GoingOn() []ledger.TaskID {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Sorted(maps.Keys(d.goingOn))
}

// Wait returns once no task is moving.
func (d *Desk) Wait() { d.background.Wait() }
