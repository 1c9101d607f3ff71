package statemachine_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	sm "flow/statemachine"
)

const (
	owner sm.Actor = "human:owner"
	agent sm.Actor = "claude:dev"
	local sm.Actor = "ollama:qwen3:8b"
)

var (
	everyone   = []sm.Actor{owner, agent, "cursor:dev", "script:ci", "codex:dev", local, sm.Verifier, sm.Bookkeeper}
	callers    = everyone[:5]
	withLocal  = everyone[:6]
	people     = []sm.Actor{owner}
	verifier   = []sm.Actor{sm.Verifier}
	bookkeeper = []sm.Actor{sm.Bookkeeper}
)

// expected restates the rules without the package's table. A row has a column
// for a task yet to be ingested and one for each state, 1 to 9. A digit is the
// state that the event leads to, and a dot is a refusal.
var expected = map[sm.Event]struct {
	row string
	who []sm.Actor
}{
	//                       -123456789
	"ingested":             {"1.........", callers},
	"triaged":              {".22345678.", callers},
	"specified":            {"..3.......", callers},
	"contract_frozen":      {"...4......", callers},
	"development_started":  {"....5.....", callers},
	"verify_passed":        {".....6678.", verifier},
	"review_passed":        {"......7...", people},
	"review_deferred":      {"......6...", people},
	"review_kept":          {"......7...", bookkeeper},
	"committed":            {".......8..", callers},
	"closed":               {"........9.", callers},
	"verify_failed":        {".....5555.", verifier},
	"verify_flaky":         {".....5555.", verifier},
	"approved":             {".12345678.", people},
	"spec_imported":        {".123......", callers},
	"spec_rejected":        {"..2.......", verifier},
	"contract_rejected":    {"...3......", verifier},
	"review_missed":        {"...3456789", callers},
	"agent_started":        {".12345678.", bookkeeper},
	"agent_finished":       {".123456789", callers},
	"agent_errored":        {".123456789", bookkeeper},
	"checkpoint_confirmed": {".....5678.", verifier},
	"denied":               {".123456789", bookkeeper},
	"side_effect_started":  {".....5678.", verifier},
	"stop_refused":         {".....5678.", bookkeeper},
	"obligation_opened":    {".123456789", bookkeeper},
	"obligation_met":       {".123456789", verifier},
	"obligation_unmet":     {".123456789", verifier},
	"ticket_changed":       {".123456789", callers},
	"ordered":              {".12345678.", callers},
	"triage_suggested":     {".12345678.", withLocal},
	"summarized":           {".123456789", withLocal},
	"comment_sending":      {".123456789", people},
	"pull_request_opened":  {"........8.", people},
	"comment_sent":         {".123456789", people},
	"advised":              {".12345678.", withLocal},
	"review_failed":        {"......555.", people},
	"close_failed":         {"........5.", verifier},
	"land_failed":          {"........5.", verifier},
	"land_verified":        {"........8.", verifier},
	"landed":               {"........8.", people},
	"verdict_stale":        {"......555.", bookkeeper},
	"spec_changed":         {"....33333.", bookkeeper},
	"contract_changed":     {"....33333.", bookkeeper},
	"resumed":              {".12345678.", people},
	"parked":               {".....5678.", people},
	"unparked":             {".....5678.", people},
	"updated":              {".....5678.", bookkeeper},
	"update_conflicted":    {".....5555.", bookkeeper},
	"abandoned":            {".99999999.", people},
	"reopened":             {".........3", people},
	"waived":               {".....5678.", people},
	"attested":             {".....5678.", people},
	"asked":                {".12345678.", callers},
	"answered":             {".12345678.", people},
	"vouched":              {".123456789", people},
	"spec_returned":        {"...2......", people},
	"note":                 {".123456789", withLocal},
	"contract_drafted":     {".123......", callers},
	"workspace_assigned":   {"...345678.", bookkeeper},
	"verify_errored":       {".....5678.", verifier},
	"verify_voided":        {".....5678.", verifier},
	"verify_waiting":       {".....5678.", verifier},
	"close_verified":       {"........8.", verifier},
	"blocked":              {".12345678.", bookkeeper},
}

var columns = []sm.State{"", "ingested", "triaged", "specified", "contracted", "developing", "verifying", "reviewed", "committed", "closed"}

func needsBlock(event sm.Event) bool { return event == sm.TaskResumed }

// move is the event by someone who may cause it.
func move(event sm.Event, limit int) sm.Move {
	return sm.Move{Event: event, Actor: expected[event].who[0], MaxAttempts: limit}
}

// ready returns a status in which the event can happen.
func ready(event sm.Event) sm.Status {
	return sm.Status{State: columns[strings.IndexAny(expected[event].row, "123456789")], Blocked: needsBlock(event), Parked: event == sm.TaskUnparked}
}

func reason(err error) sm.Reason {
	if refusal, ok := errors.AsType[*sm.Refusal](err); ok {
		return refusal.Reason
	}
	return ""
}

func TestEveryEventInEveryState(t *testing.T) {
	if !slices.Equal(sm.States(), columns[1:]) {
		t.Fatalf("the path is %v", sm.States())
	}
	if got, want := slices.Sorted(slices.Values(sm.Events())), slices.Sorted(maps.Keys(expected)); !slices.Equal(got, want) {
		t.Fatalf("the events are %v, want %v", got, want)
	}
	for event, rule := range expected {
		for i, from := range columns {
			want, refusal := from, sm.WrongState
			if cell := rule.row[i]; cell != '.' {
				want, refusal = columns[cell-'0'], ""
			}
			got, err := sm.Status{State: from, Blocked: needsBlock(event), Parked: event == sm.TaskUnparked}.Apply(move(event, 3))
			if got.State != want || reason(err) != refusal {
				t.Errorf("%s in %q: got %q, %v; want %q, %q", event, from, got.State, err, want, refusal)
			}
		}
	}
}

func TestWhoMayDecideAndWhoMayAsk(t *testing.T) {
	for event, rule := range expected {
		for _, actor := range everyone {
			_, err := ready(event).Apply(sm.Move{Event: event, Actor: actor, MaxAttempts: 3})
			if want := slices.Contains(rule.who, actor); (err == nil) != want {
				t.Errorf("%s decided by %s: allowed should be %t, got %v", event, actor, want, err)
			}
			asked := move(event, 3)
			asked.By = actor
			_, err = ready(event).Apply(asked)
			if want := slices.Contains(callers, actor); (err == nil) != want {
				t.Errorf("%s asked for by %s: allowed should be %t, got %v", event, actor, want, err)
			}
		}
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	for want, move := range map[sm.Reason]sm.Move{
		sm.UnknownEvent: {Event: "shipped", Actor: owner},
		sm.NeedsPerson:  {Event: sm.ReviewPassed, Actor: agent},
		sm.WrongActor:   {Event: sm.VerifyPassed, Actor: owner},
		sm.NotBlocked:   {Event: sm.TaskResumed, Actor: owner},
	} {
		if _, err := (sm.Status{State: sm.Verifying}).Apply(move); reason(err) != want {
			t.Errorf("%+v: got %v, want %q", move, err, want)
		}
	}
}

func TestABlockStopsTheWork(t *testing.T) {
	allowed := []sm.Event{"resumed", "abandoned", "parked", "unparked", "updated", "attested", "waived", "approved", "review_missed", "agent_finished", "agent_errored", "advised",
		"ticket_changed", "ordered", "triage_suggested", "summarized", "comment_sending", "comment_sent",
		"denied", "obligation_opened", "obligation_met", "obligation_unmet", "note", "asked", "answered", "vouched", "workspace_assigned", "blocked"}
	for event := range expected {
		status := ready(event)
		status.Blocked = true
		next, err := status.Apply(move(event, 3))
		if stopped := reason(err) == sm.IsBlocked; stopped == slices.Contains(allowed, event) {
			t.Errorf("%s on a blocked task: %v", event, err)
		}
		if lifts := event == sm.TaskResumed || event == sm.TaskAbandoned; next.Blocked == lifts {
			t.Errorf("after %s, blocked is %t", event, next.Blocked)
		}
	}
}

func TestParkingStopsWhatABlockStopsAndKeepsTheAttempts(t *testing.T) {
	for event := range expected {
		blocked, parked := ready(event), ready(event)
		blocked.Blocked, parked.Parked = true, true
		next, err := parked.Apply(move(event, 3))
		want := reason(blocked.May(move(event, 3))) == sm.IsBlocked || event == sm.TaskParked
		if stopped := reason(err) == sm.IsParked; stopped != want {
			t.Errorf("%s on a parked task: %v", event, err)
		}
		if lifts := event == sm.TaskUnparked || event == sm.TaskAbandoned; next.Parked == lifts {
			t.Errorf("after %s, parked is %t", event, next.Parked)
		}
	}
	spent := sm.Status{State: sm.Developing, Parked: true, Attempts: map[sm.State]int{sm.Verifying: 2}}
	if back, _ := spent.Apply(move(sm.TaskUnparked, 3)); spent.HoldsSlot() || !back.HoldsSlot() || back.Attempts[sm.Verifying] != 2 {
		t.Errorf("%+v came back as %+v", spent, back)
	}
}

func TestAttempts(t *testing.T) {
	type counts = map[sm.State]int
	const toCommitted = "verify_passed review_passed committed "
	for _, test := range []struct {
		name, events string
		want         counts
		blocked      bool
	}{
		{"one short of the limit", "verify_failed", counts{sm.Verifying: 1}, false},
		{"the last one blocks", "verify_failed verify_failed", counts{sm.Verifying: 2}, true},
		{"a pass clears its step", "verify_failed verify_passed", nil, false},
		{"and no other", "verify_passed review_failed verify_passed review_failed", counts{sm.Reviewed: 2}, true},
		{"steps count apart", "verify_passed review_failed verify_failed", counts{sm.Reviewed: 1, sm.Verifying: 1}, false},
		{"a failed close outlasts the way back", toCommitted + "close_failed " + toCommitted, counts{sm.Closed: 1}, false},
		{"a failed landing counts with it", toCommitted + "close_failed " + toCommitted + "land_failed", counts{sm.Closed: 2}, true},
		{"until the close passes", toCommitted + "close_failed " + toCommitted + "close_verified", nil, false},
		{"no verdict costs nothing", "verify_errored verify_voided verify_waiting verify_passed verdict_stale", nil, false},
		{"a new spec buys nothing", "verify_failed spec_changed contract_frozen development_started verify_failed", counts{sm.Verifying: 2}, true},
		{"a person starts afresh", "verify_passed review_failed verify_failed verify_failed resumed", nil, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			status := sm.Status{State: sm.Developing}
			for event := range strings.FieldsSeq(test.events) {
				var err error
				if status, err = status.Apply(move(sm.Event(event), 2)); err != nil {
					t.Fatal(err)
				}
			}
			if !maps.Equal(status.Attempts, test.want) || status.Blocked != test.blocked {
				t.Errorf("got %+v, want %v and blocked %t", status, test.want, test.blocked)
			}
		})
	}
}

func TestRandomWalks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(1, 4).Draw(t, "limit")
		var status sm.Status
		var verified, reviewed, halted bool
		for range 150 {
			// Half of the steps press on, or few walks would see the late states.
			next := onward(status, limit)
			if rapid.Bool().Draw(t, "stray") {
				next = move(rapid.SampledFrom(sm.Events()).Draw(t, "event"), limit)
				next.Actor = rapid.SampledFrom(append([]sm.Actor{next.Actor}, everyone...)).Draw(t, "actor")
			}
			before, attempts := status, maps.Clone(status.Attempts)
			var refusal error
			if status, refusal = status.Apply(next); refusal == nil {
				halted = next.Event == sm.VerifyFlaky || next.Event == sm.TaskBlocked || halted && next.Event != sm.TaskResumed && next.Event != sm.TaskAbandoned
			}
			if !maps.Equal(before.Attempts, attempts) {
				t.Fatalf("%s changed the status that it was applied to", next.Event)
			}

			switch moved := status.State != before.State; {
			case status.State.Before(sm.Verifying):
				verified, reviewed = false, false
			case moved && next.Event == sm.VerifyPassed:
				verified = next.Actor == sm.Verifier
			case moved && next.Event == sm.ReviewPassed:
				reviewed = verified && next.Actor.IsPerson()
			case moved && next.Event == sm.ReviewKept:
				reviewed = verified && next.Actor == sm.Bookkeeper
			}
			if status.State == sm.Committed && !reviewed {
				t.Fatal("committed without a pass and a review since the last return")
			}
			spent := false
			for step, count := range status.Attempts {
				if count > limit {
					t.Fatalf("%d attempts at %s, and the limit is %d", count, step, limit)
				}
				spent = spent || count == limit
			}
			if status.Blocked != (spent || halted) {
				t.Fatalf("the block disagrees with the attempts: %+v", status)
			}
			// No dead end: the ordinary steps always lead on, without abandoning.
			if _, err := status.Apply(onward(status, limit)); err != nil {
				t.Fatalf("%+v is a dead end: %v", status, err)
			}
		}
	})
}

func onward(status sm.Status, limit int) sm.Move {
	if status.Parked {
		return move(sm.TaskUnparked, limit)
	}
	if status.Blocked {
		return move(sm.TaskResumed, limit)
	}
	steps := []sm.Event{
		"ingested", "triaged", "specified", "contract_frozen", "development_started",
		"verify_passed", "review_passed", "committed", "closed", "reopened",
	}
	return move(steps[slices.Index(columns, status.State)], limit)
}

func TestWhichStatesHoldASlot(t *testing.T) {
	active := slices.DeleteFunc(sm.States(), func(s sm.State) bool { return !s.Active() })
	if want := []sm.State{sm.Developing, sm.Verifying, sm.Reviewed}; !slices.Equal(active, want) {
		t.Errorf("got %v, want %v", active, want)
	}
}

func TestAnAgentReviewsOnlyAtACallersRequest(t *testing.T) {
	verified := sm.Status{State: sm.Verifying}
	for actor, want := range map[sm.Actor]sm.Reason{agent: "", local: sm.WrongActor, sm.Verifier: sm.WrongActor} {
		if _, err := verified.Apply(sm.Move{Event: sm.ReviewPassed, Actor: actor, By: "script:run"}); reason(err) != want {
			t.Errorf("%s: %v", actor, err)
		}
	}
}
