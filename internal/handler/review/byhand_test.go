package review_test

import (
	"testing"

	"flow/internal/problem"
	sm "flow/statemachine"
)

func TestWhoMayReviewByHand(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Verifying)
	// Each row goes on from the one before.
	for _, test := range []struct {
		actor  string
		pass   bool
		reason string
		kind   problem.Kind
		words  string
		state  sm.State
	}{
		{agent, true, "", problem.Refused, "only a person", sm.Verifying},
		{owner, false, "", problem.BadInput, "--reason", sm.Verifying},
		{owner, false, "it is wrong", problem.Failed, "it is wrong", sm.Developing},
		{agent, true, "it is right", problem.Refused, "", sm.Developing},
		{"human:other", true, "", problem.BadInput, "to overrule that takes a reason", sm.Developing},
		{owner, true, "", "", "", sm.Reviewed}, // one's own verdict takes none
		{"human:other", false, "still wrong", problem.Failed, "still wrong", sm.Developing},
		{owner, true, "it is right", "", "", sm.Reviewed},
	} {
		t.Logf("%+v", test)
		f.want(f.byHand(test.actor, test.pass, test.reason), test.kind, test.words, test.state)
	}
	const want = "overrules human:other: it is right"
	if got := f.Load(id).History.LastReviewPass.Summary; got != want {
		t.Errorf("the pass says %q, want %q", got, want)
	}
}

func TestAPersonPassesOnlyWhatTheGatesPassed(t *testing.T) {
	t.Parallel()
	editFile := func(f *fixture) { f.edit("new.txt", "new\n") }
	for _, test := range []struct {
		name        string
		failedFirst bool
		edit        func(*fixture)
	}{
		{"a file changed", false, editFile},
		{"a file changed after a failed review", true, editFile},
		{"the gates changed after a failed review", true, func(f *fixture) { f.Configure(`gates: [{name: lint, run: "false"}]`) }},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := taskIn(t, "", sm.Verifying)
			if test.failedFirst {
				f.want(f.byHand(owner, false, "it is wrong"), problem.Failed, "", sm.Developing)
			}
			test.edit(f)
			f.want(f.byHand(owner, true, "it is right"), problem.Refused, "", sm.Developing)
		})
	}
}
