package kickoff

import (
	"context"
	"errors"

	"flow/internal/handler/advance"
	"flow/internal/handler/land"
	"flow/internal/problem"
	"flow/internal/terms"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// withAgents goes on as `flow run`. It puts the approval of drafted terms to the person, and lands the task if it was asked to.
func (k *kickoff) withAgents(ctx context.Context) error {
	err := k.run(ctx)
	if k.waitsAt(sm.Specified, err) && k.isApproved(ctx) {
		if err := k.step(advance.Approve(ctx, k.store, k.id(), nil)); err != nil {
			return err
		}
		err = k.run(ctx)
	}
	if k.request.Land && (err == nil || k.waitsAt(sm.Verifying, err)) {
		return k.step(land.Finish(ctx, k.store, k.id(), k.person.Review))
	}
	return err
}

// run returns why the task stopped short of committed, if it did.
// On a terminal it waits for a slot.
func (k *kickoff) run(ctx context.Context) error {
	err := k.runOnce(ctx)
	if errors.Is(err, workspace.ErrNoSlot) && k.person.Waits {
		k.store.Project.Warnf("%v; waiting for one, and Ctrl-C leaves the task in the queue", err)
	}
	for errors.Is(err, workspace.ErrNoSlot) {
		if !k.person.Waits || !workspace.AwaitSlot(ctx) {
			trouble := problem.Explain(err)
			return trouble.WithHint("%s\n%s is kept, with its checks frozen. Start it with: flow run %[2]s", trouble.Hint, k.id())
		}
		err = k.runOnce(ctx)
	}
	return err
}

func (k *kickoff) runOnce(ctx context.Context) error {
	results, err := k.runner.Run(ctx, []ledger.TaskID{k.id()})
	if err != nil {
		return err
	}
	if stopped := results[0].Stopped; stopped != nil {
		return stopped
	}
	return nil
}

// waitsAt reports whether a run has stopped for the decision that leads on from a state, and for no block or question.
func (k *kickoff) waitsAt(state sm.State, stopped error) bool {
	now := k.total.Task
	return stopped != nil && problem.Explain(stopped).Kind == problem.Blocked && now.State == state && !now.Blocked && !now.IsAsking()
}

// isApproved shows the drafted terms to the person, and reports whether they approve them as they still are.
func (k *kickoff) isApproved(ctx context.Context) bool {
	p := k.store.Project
	if k.person.Approves == nil || !terms.IsPersonAsking(ctx, p) {
		return false
	}
	shown, err := terms.ReadProposed(p, k.total.Task, terms.Quiet)
	if err != nil || len(shown.Spec.Unsettled) > 0 || !k.person.Approves(k.id(), shown) {
		return false
	}
	source, err := shown.FrozenSource()
	if err != nil || !terms.WouldFreezeAs(p, k.total.Task, source) {
		p.Warnf("the spec or the contract of %s was edited after it was shown, so nothing was approved", k.id())
		return false
	}
	return true
}
