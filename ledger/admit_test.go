package ledger

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/oklog/ulid/v2"

	sm "flow/statemachine"
)

func by(actor sm.Actor, detail Detail) Entry { return Entry{Actor: actor, Detail: detail} }

func blind(detail Detail) Entry {
	return Entry{Actor: "claude:reviewer", By: sm.Runner, Detail: detail}
}

// forge writes an event past the rules, as another clone with a changed flow could:
// it is chained, known to this clone and traced.
func (f *fixture) forge(forged Entry, state sm.State) {
	f.t.Helper()
	record := f.load()
	event := Event{
		Version: formatVersion, ID: ulid.Make().String(), Time: record.Updated, Task: task, Actor: forged.Actor, By: forged.By,
		State: state, Name: forged.Detail.Event(), Detail: forged.Detail, Prev: record.head,
	}
	line, err := event.line()
	f.must(err)
	f.write(eventsFile, f.read(eventsFile)+string(line))
	f.must(f.enrollLines(task, line))
	f.must(f.trace(f.t.Context(), record))
}

// syncedFrom returns a new clone that has synced with f, and what became of the task.
func syncedFrom(f *fixture) (*fixture, Synced) {
	f.t.Helper()
	other := setUpEmpty(f.t)
	results, err := other.Sync(f.t.Context(), SyncRequest{
		Remote:   f.root,
		Hold:     func(TaskID) (func(), error) { return func() {}, nil },
		Commands: func([]byte) Digest { return "" },
	})
	if err != nil || len(results) != 1 {
		f.t.Fatalf("sync: %v, %v", results, err)
	}
	return other, results[0]
}

func TestAppendAuditAndSyncHoldALogToTheSameRules(t *testing.T) {
	const (
		toSpecified  = "triaged specified "
		toRefreeze   = toDeveloping + "contract_changed "
		toCommitted  = toDeveloping + "verify_passed review_passed committed "
		toSecondLook = toDeveloping + "verify_passed review_failed verify_passed "
	)
	plain := freezeOf(Requirement{ID: "R1", Kind: "new"})
	manual := freezeOf(Requirement{ID: "R1", Kind: "new"}, Requirement{ID: "R2", Kind: "manual", Statement: "looks right"})
	approval := func(given Approval) []Entry { return []Entry{by(owner, Approved{Approvals: []Approval{given}})} }
	whole := approval(Approval{SHA256: contractSum})
	closing := func(resolution Resolution) Closed { return Closed{Binding: bound, Resolution: resolution} }
	pass := func(reason string) ReviewPassed { return ReviewPassed{ReviewVerdict{Binding: bound, Reason: reason}} }

	for name, test := range map[string]struct {
		past  string
		then  []Entry
		last  Entry
		state sm.State
		want  sm.Reason
	}{
		"an agent freezes":                        {toSpecified, nil, by(agent, plain), sm.Contracted, ""},
		"an agent freezes again":                  {toRefreeze, nil, by(agent, plain), sm.Contracted, sm.NeedsPerson},
		"a person freezes again":                  {toRefreeze, nil, by(owner, plain), sm.Contracted, ""},
		"an agent freezes again what is approved": {toRefreeze, whole, by(agent, plain), sm.Contracted, ""},
		"other terms were approved": {
			toRefreeze, approval(Approval{SHA256: DigestOf(nil)}), by(agent, plain), sm.Contracted, sm.NeedsPerson,
		},
		"the approval came before a reopening": {
			toRefreeze, slices.Concat(whole, entries("abandoned reopened")), by(agent, plain), sm.Contracted, sm.NeedsPerson,
		},
		"an agent freezes no new check": {
			toSpecified, nil, by(agent, freezeOf(Requirement{ID: "R1", Kind: "keep"})), sm.Contracted, sm.NeedsPerson,
		},
		"an agent freezes a manual requirement": {toSpecified, nil, by(agent, manual), sm.Contracted, sm.NeedsPerson},
		"the manual requirement is approved": {
			toSpecified, approval(ManualApproval("R2", "looks right")), by(agent, manual), sm.Contracted, "",
		},
		"another statement was approved": {
			toSpecified, approval(ManualApproval("R2", "is right")), by(agent, manual), sm.Contracted, sm.NeedsPerson,
		},
		"an agent closes merged":       {toCommitted, nil, by(agent, closing(Merged)), sm.Closed, ""},
		"an agent closes unmerged":     {toCommitted, nil, by(agent, closing(Unmerged)), sm.Closed, sm.NeedsPerson},
		"an agent closes as abandoned": {toCommitted, nil, by(agent, closing(Abandoned)), sm.Closed, sm.NeedsPerson},
		"a person closes unmerged":     {toCommitted, nil, by(owner, closing(Unmerged)), sm.Closed, ""},
		"a model reviews a tree again": {toSecondLook, nil, blind(pass("")), sm.Reviewed, sm.AlreadyReviewed},
		"a pass is kept":               {toCommitted + "land_failed verify_passed", nil, entry(sm.ReviewKept), sm.Reviewed, ""},
		"no review is kept":            {toDeveloping + "verify_passed", nil, entry(sm.ReviewKept), sm.Reviewed, sm.NotReviewed},
		"a failed review is kept":      {toSecondLook, nil, entry(sm.ReviewKept), sm.Reviewed, sm.NotReviewed},
		"a pass is kept past a reopening": {
			toCommitted + "abandoned reopened contract_frozen development_started verify_passed", nil, entry(sm.ReviewKept), sm.Reviewed, sm.NotReviewed,
		},
		"a person overrules in silence": {toSecondLook, nil, by("human:other", pass("")), sm.Reviewed, sm.NeedsReason},
		"a person overrules":            {toSecondLook, nil, by("human:other", pass("it is fine")), sm.Reviewed, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t)
			record := f.add(slices.Concat(entries(test.past), test.then)...)
			line := len(record.Events) + 1
			_, err := f.extend(record, []Entry{test.last})
			if refusal, refused := errors.AsType[*sm.Refusal](err); refused != (test.want != "") || refused && refusal.Reason != test.want {
				t.Errorf("an append gives %v, want %q", err, test.want)
			}

			f.forge(test.last, test.state)
			other, synced := syncedFrom(f)
			if test.want == "" {
				if damage := slices.Concat(f.audited().Damage, other.audited().Damage); len(damage) > 0 || synced.Change != Received {
					t.Errorf("a sound log: %v, %+v", damage, synced)
				}
				return
			}
			f.wantDamage(line, string(test.want))
			if _, err := os.Stat(other.path(task, "")); err == nil || !strings.Contains(synced.Trouble, string(test.want)) {
				t.Errorf("the sync took it in: %+v", synced)
			}
		})
	}
}

func TestAnotherClonesApprovalLetsNoAgentFreezeHere(t *testing.T) {
	f := setUp(t)
	whole := Approval{SHA256: contractSum}
	f.add(append(entries(toDeveloping+"contract_changed"), by(owner, Approved{Approvals: []Approval{whole}}))...)
	other, _ := syncedFrom(f)
	if !f.load().History.IsApproved(whole) || other.load().History.IsApproved(whole) {
		t.Error("the approval does not hold in its own clone alone")
	}
	_, err := other.Append(t.Context(), task, by(agent, freezeOf(Requirement{ID: "R1", Kind: "new"})))
	if refusal, ok := errors.AsType[*sm.Refusal](err); !ok || refusal.Ground != sm.AlreadyDeveloped {
		t.Errorf("got %v", err)
	}
	if history := other.load().History; !history.WasElsewhere || history.Assignments != 0 || history.LastWorkspace.Worktree != "" {
		t.Errorf("another clone's workspace counts here: %+v", history.LastWorkspace)
	}
}

func TestOnlyAPersonChoosesBetweenTwoLines(t *testing.T) {
	f := setUp(t)
	_, err := f.Sync(t.Context(), SyncRequest{Remote: f.root, Choice: Choice{Task: task, Keep: Ours, By: agent}})
	if refusal, ok := errors.AsType[*sm.Refusal](err); !ok || refusal.Reason != sm.NeedsPerson {
		t.Errorf("got %v", err)
	}
}
