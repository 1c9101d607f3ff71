package ledger

import (
	"errors"
	"testing"

	sm "flow/statemachine"
)

// The rules are asked when a log is replayed too, so a pass that is written past flow cannot drop an objection.
func TestAModelsPassMustConfirmEachObjection(t *testing.T) {
	record := Record{Task: Task{Status: sm.Status{State: sm.Verifying}, Objections: []Objection{{ID: "O1"}, {ID: "O2"}}}}
	met := func(id string) Judgement { return Judgement{ID: id, Proved: true} }
	for name, test := range map[string]struct {
		actor   sm.Actor
		review  *Review
		allowed bool
	}{
		"a person":  {owner, nil, true},
		"no answer": {agent, nil, false},
		"one":       {agent, &Review{Objections: []Judgement{met("O1")}}, false},
		"one unmet": {agent, &Review{Objections: []Judgement{met("O1"), {ID: "O2"}}}, false},
		"both":      {agent, &Review{Objections: []Judgement{met("O2"), met("O1")}}, true},
	} {
		err := record.Allows(Entry{Actor: test.actor, By: owner, Detail: ReviewPassed{ReviewVerdict{Binding: bound, Review: test.review}}})
		refusal, refused := errors.AsType[*sm.Refusal](err)
		if refused == test.allowed || refused && refusal.Reason != sm.ObjectionOpen {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
