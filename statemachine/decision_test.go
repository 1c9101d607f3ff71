package statemachine

import "testing"

func TestIsDecision(t *testing.T) {
	const owner, agent Actor = "human:owner", "claude:agent"
	for _, test := range []struct {
		move Move
		want bool
	}{
		{Move{Event: FindingWaived, Actor: owner}, true},
		{Move{Event: ReviewFailed, Actor: owner}, true},
		{Move{Event: ContractFrozen, Actor: owner}, true},
		{Move{Event: TaskClosed, Actor: owner, Unmerged: true}, true},
		{Move{Event: TaskClosed, Actor: owner}, false},
		{Move{Event: Noted, Actor: owner}, false},
		{Move{Event: ContractFrozen, Actor: agent}, false},
		{Move{Event: ReviewPassed, Actor: agent, By: owner}, false},
		{Move{Event: "unknown", Actor: owner}, false},
	} {
		if got := test.move.IsDecision(); got != test.want {
			t.Errorf("%+v: got %t", test.move, got)
		}
	}
}
