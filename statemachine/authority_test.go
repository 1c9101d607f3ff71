package statemachine_test

import (
	"errors"
	"testing"

	sm "flow/statemachine"
)

func TestWhoMayFreeze(t *testing.T) {
	everything := sm.Terms{
		Developed: true, WrittenByAgent: true, ExcusesTests: true,
		UnapprovedManual: []string{"R1"}, NoNewCheck: true, NoProvableCheck: true,
	}
	approved := everything
	approved.Approved = true
	for name, test := range map[string]struct {
		terms sm.Terms
		want  sm.Ground
	}{
		"plain terms":               {sm.Terms{}, ""},
		"a second freeze":           {sm.Terms{Developed: true}, sm.AlreadyDeveloped},
		"an agent's own terms":      {sm.Terms{WrittenByAgent: true}, sm.AgentWroteTerms},
		"excused tests":             {sm.Terms{ExcusesTests: true}, sm.TestsExcused},
		"a manual requirement":      {sm.Terms{UnapprovedManual: []string{"R1"}}, sm.ManualRequirement},
		"no new check":              {sm.Terms{NoNewCheck: true, NoProvableCheck: true}, sm.NothingNew},
		"only side effects":         {sm.Terms{NoProvableCheck: true}, sm.NothingProvable},
		"the weightiest is named":   {everything, sm.AlreadyDeveloped},
		"an approval covers it all": {approved, ""},
	} {
		for _, actor := range callers {
			_, err := ready(sm.ContractFrozen).Apply(sm.Move{Event: sm.ContractFrozen, Actor: actor, Terms: test.terms})
			refusal, refused := errors.AsType[*sm.Refusal](err)
			if refused != (test.want != "" && actor != owner) {
				t.Errorf("%s, by %s: %v", name, actor, err)
			} else if refused && (refusal.Reason != sm.NeedsPerson || refusal.Ground != test.want) {
				t.Errorf("%s, by %s: %v, want %q", name, actor, err, test.want)
			}
		}
	}
}

func TestWhoMayCloseAndWhoMayReviewAgain(t *testing.T) {
	const colleague sm.Actor = "human:colleague"
	closing := func(actor sm.Actor, unmerged bool) sm.Move {
		return sm.Move{Event: sm.TaskClosed, Actor: actor, Unmerged: unmerged}
	}
	passing := func(actor sm.Actor, review sm.Review) sm.Move {
		return sm.Move{Event: sm.ReviewPassed, Actor: actor, By: sm.Runner, Review: review}
	}
	failedBy := func(actor sm.Actor, hasReason bool) sm.Review {
		return sm.Review{Earlier: sm.ReviewFailed, EarlierBy: actor, HasReason: hasReason}
	}
	passed := sm.Review{Earlier: sm.ReviewPassed, EarlierBy: colleague}
	for name, test := range map[string]struct {
		move sm.Move
		want sm.Reason
	}{
		"an agent closes merged work":   {closing(agent, false), ""},
		"an agent closes unmerged work": {closing(agent, true), sm.NeedsPerson},
		"flow run closes unmerged work": {closing(sm.Runner, true), sm.NeedsPerson},
		"a person closes unmerged work": {closing(owner, true), ""},
		"a model's first review":        {passing(agent, sm.Review{}), ""},
		"a model asked again":           {passing(agent, failedBy(agent, true)), sm.AlreadyReviewed},
		"a model after a person":        {passing(agent, passed), sm.AlreadyReviewed},
		"a model that an agent starts":  {passing(agent, sm.Review{FromInside: true}), sm.InsideFlow},
		"overruling without a reason":   {passing(owner, failedBy(colleague, false)), sm.NeedsReason},
		"overruling with a reason":      {passing(owner, failedBy(colleague, true)), ""},
		"a person changes their mind":   {passing(owner, failedBy(owner, false)), ""},
		"a person agrees with another":  {passing(owner, passed), ""},
		"a model fails what was passed": {
			sm.Move{Event: sm.ReviewFailed, Actor: agent, By: owner, Review: passed}, sm.AlreadyReviewed,
		},
	} {
		status := ready(test.move.Event)
		_, applied := status.Apply(test.move)
		if asked := status.May(test.move); reason(asked) != test.want || reason(applied) != test.want {
			t.Errorf("%s: May gives %v and Apply %v, want %q", name, asked, applied, test.want)
		}
	}
}

func TestWhatTakesNoEvent(t *testing.T) {
	for _, actor := range withLocal {
		if got := reason(sm.MayMove(actor)); (got == sm.WrongActor) != (actor == local) {
			t.Errorf("%s moves a task: %q", actor, got)
		}
		if got := reason(sm.MayChooseLine(actor)); (got == sm.NeedsPerson) == (actor == owner) {
			t.Errorf("%s chooses a line: %q", actor, got)
		}
		if got := (sm.Status{State: sm.Developing}).MayReinstatePass(actor); got != (actor == owner) {
			t.Errorf("%s reinstates a pass: %t", actor, got)
		}
		if got := sm.MayVerifyAgentsWork(actor); got != (actor == owner) {
			t.Errorf("%s verifies an agent's work: %t", actor, got)
		}
	}
	if !sm.MayVerifyAgentsWork(sm.Runner) {
		t.Error("flow run may not verify its agent's work")
	}
	for _, status := range []sm.Status{{State: sm.Developing, Blocked: true}, {State: sm.Contracted}} {
		if status.MayReinstatePass(owner) {
			t.Errorf("a pass is reinstated in %+v", status)
		}
	}
}

func TestWhoMayClaimAName(t *testing.T) {
	claude, codex := []sm.Prefix{sm.Claude}, []sm.Prefix{"codex"}
	for _, test := range []struct {
		shell sm.Shell
		actor sm.Actor
		want  sm.Reason
	}{
		{sm.Shell{}, owner, ""},
		{sm.Shell{}, "script:Verify", sm.ReservedName},
		{sm.Shell{Agents: claude}, agent, ""},
		{sm.Shell{Agents: claude}, owner, sm.AgentsShell},
		{sm.Shell{Agents: claude}, "script:claude", sm.AgentsShell},
		{sm.Shell{Agents: codex}, "script:codex", ""},
		{sm.Shell{Agents: codex, Declared: codex}, "script:codex", sm.AgentsShell},
		{sm.Shell{Inside: true}, agent, ""},
		{sm.Shell{Inside: true}, owner, sm.InsideFlow},
	} {
		if got := reason(test.shell.MayClaim(test.actor)); got != test.want {
			t.Errorf("%s in %+v: got %q, want %q", test.actor, test.shell, got, test.want)
		}
	}
}
