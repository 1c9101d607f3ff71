package land_test

import (
	"slices"
	"strings"
	"testing"

	"flow/internal/handler/intake"
	"flow/internal/handler/land"
	"flow/internal/handler/review"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

func (f *fixture) finish(actor string, given land.Review) error {
	_, err := land.Finish(f.t.Context(), f.StoreAs(actor), id, given)
	return err
}

func TestFinishTakesTheStepsLeft(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Contracted)
	pass := land.Review{Pass: true}
	f.want(f.finish(projecttest.Person, pass), problem.Refused, "no work to land", sm.Contracted)

	f.Workspace = f.Advance(id, sm.Developing).Workspace
	f.edit("other.txt", "other\n")
	f.want(f.finish(agent, pass), problem.Refused, "only a person", sm.Developing)
	release, err := f.Store().Locks.TryAcquire(task.LockFor("run", id))
	f.Must(err)
	f.want(f.finish(projecttest.Person, pass), problem.Refused, "still at work", sm.Developing)
	release()
	f.want(f.finish(projecttest.Person, pass), problem.Failed, "R1", sm.Developing)

	f.edit(projecttest.DoneFile, "done\n")
	f.want(f.finish(projecttest.Person, land.Review{}), problem.Blocked, "waits for a person's review", sm.Verifying)
	no := land.Review{Ask: func(ledger.TaskID) (bool, error) { return false, nil }}
	f.want(f.finish(projecttest.Person, no), problem.Blocked, "waits for a person's review", sm.Verifying)

	// A yes is for the files that were shown.
	editedMeanwhile := land.Review{Ask: func(ledger.TaskID) (bool, error) {
		f.edit("other.txt", "unseen\n")
		return true, nil
	}}
	f.want(f.finish(projecttest.Person, editedMeanwhile), problem.Refused, "stale", sm.Developing)
	yes := land.Review{Ask: func(ledger.TaskID) (bool, error) { return true, nil }}
	f.want(f.finish(projecttest.Person, yes), "", "", sm.Closed)
	if got := f.Git(f.Dir, "show", "main:"+projecttest.DoneFile); got != "done" {
		t.Errorf("main has %q", got)
	}
}

func TestFinishOverrulesAFailedReviewOnlyWithAReason(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Verifying)
	_, err := review.ByHand(t.Context(), f.StoreAs("human:other"), id, false, "Too slow")
	f.want(err, problem.Failed, "Too slow", sm.Developing)
	f.want(f.finish(projecttest.Person, land.Review{}), problem.Blocked, "Too slow", sm.Verifying)
	f.want(f.finish(projecttest.Person, land.Review{Pass: true}), problem.BadInput, "takes a reason", sm.Verifying)
	f.want(f.finish(projecttest.Person, land.Review{Pass: true, Reason: "It is fast enough"}), "", "", sm.Closed)
}

func TestReadyListsWhatHasPassedInOrder(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "concurrency: 5", sm.Verifying)
	f.edit("more.txt", "half done\n")
	f.TaskIn("WORKING", sm.Developing)
	for _, other := range []ledger.TaskID{"OLD", "URGENT", "HIGH"} {
		f.TaskIn(other, sm.Verifying)
	}
	for other, order := range map[ledger.TaskID]intake.OrderChange{
		"URGENT": {Priority: "urgent", After: []string{"OLD"}}, "HIGH": {Priority: "high"},
	} {
		_, err := intake.Triage(t.Context(), f.Store(), other, "", "", order)
		f.Must(err)
	}
	got, err := land.Ready(t.Context(), f.Project())
	f.Must(err)
	if want := []ledger.TaskID{"HIGH", "OLD", "URGENT"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !strings.Contains(f.Warnings(), "T-1 is left out: the verdict is stale") {
		t.Errorf("the warnings are %q", f.Warnings())
	}
}
