package ledger

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	sm "flow/statemachine"
)

// A story is what happens to a task that has just started developing, and what a fact must then be.
// Its steps are names of events, details, entries, or functions that make one of those from the record so far.
type story struct {
	want  any
	steps []any
}

func after(want any, steps ...any) story { return story{want, steps} }

func tell(t *testing.T, steps []any) *Record {
	t.Helper()
	l := inMemory(t)
	record := l.blank(task)
	for _, step := range slices.Concat([]any{"ingested " + toDeveloping}, steps) {
		if late, ok := step.(func(*Record) Detail); ok {
			step = late(record)
		}
		var next []Entry
		switch step := step.(type) {
		case string:
			next = entries(step)
		case Entry:
			next = []Entry{step}
		case Detail:
			next = []Entry{entryOf(step)}
		}
		if _, err := l.extend(record, next); err != nil || len(next) == 0 {
			t.Fatalf("%v: %v", step, err)
		}
	}
	return record
}

// check compares a fact in print, so that a table can say "<nil>" or "[a b]".
func check[T any](t *testing.T, name string, fact func(*Record) T, stories ...story) {
	t.Helper()
	for _, story := range stories {
		if got := fmt.Sprint(fact(tell(t, story.steps))); got != fmt.Sprint(story.want) {
			t.Errorf("%s is %s, want %v, after %+v", name, got, story.want, story.steps)
		}
	}
}

func nameOf[T Detail](event *EventOf[T]) sm.Event {
	if event == nil {
		return ""
	}
	return event.Name
}

const (
	restart     = " abandoned reopened contract_frozen development_started "
	refreeze    = " contract_changed contract_frozen development_started "
	toCommitted = " verify_passed review_passed committed "
)

func runOn(binding Binding, status CheckStatus) GateRun {
	run := runThat(status)
	run.Binding = binding
	return run
}

func failedOn(binding Binding) VerifyFailed { return VerifyFailed{runOn(binding, Failed), 9} }

func noProgress() VerifyFailed {
	return VerifyFailed{GateRun{Binding: bound, Checks: []Check{{Name: ProgressCheck, Kind: PreparationCheck, Status: Failed}}}, 9}
}

func TestHistoryOfDecisions(t *testing.T) {
	check(t, "IsApproved", func(r *Record) bool { return r.History.IsApproved(Approval{Requirement: "R1", SHA256: contractSum}) },
		after(false), after(true, "approved"), after(true, "approved"+refreeze), after(false, "approved"+restart),
		after(false, Approved{Approvals: []Approval{{Requirement: "R2", SHA256: contractSum}}}))

	attested := func(requirement string, binding Binding) Detail {
		return RequirementAttested{Requirement: requirement, Binding: binding}
	}
	check(t, "Attestation", func(r *Record) bool { return r.History.Attestation("R1", bound) != nil },
		after(true, "attested"), after(true, attested("R1", otherConfig)),
		after(false, attested("R1", otherTree)), after(false, attested("R1", otherContract)), after(false, attested("R2", bound)))

	waived := func(fingerprint, reason string) Detail {
		return FindingWaived{Finding: Finding{Fingerprint: fingerprint}, Reason: reason}
	}
	check(t, "WaivedFingerprints", func(r *Record) []string { return r.History.WaivedFingerprints() },
		after("[]"), after("[a b]", waived("a", ""), restart, waived("b", "")))
	check(t, "Waiver", func(r *Record) string { return r.History.Waiver("a").Detail.Reason },
		after("second", waived("a", "first"), waived("a", "second"), waived("b", "other")))

	check(t, "Notes", func(r *Record) (texts []string) {
		for _, note := range r.History.Notes() {
			texts = append(texts, note.Text)
		}
		return texts
	}, after("[a b c]", Noted{"a"}, "blocked", Resumed{"b"}, TaskAbandoned{Reason: "no"}, Reopened{"c"}, "abandoned reopened"))
}

func TestHistoryOfTheWork(t *testing.T) {
	at := func(base, commit string) GateRun { return GateRun{Binding: bound, Base: base, Commit: commit} }
	check(t, "LastCommit", func(r *Record) string { return r.History.LastCommit },
		after("", "verify_passed"), after(object, toCommitted+"verdict_stale"), after("", toCommitted+restart))
	check(t, "LastSeenHead", func(r *Record) string { return r.History.LastSeenHead },
		after("a", VerifyPassed{at("", "a")}), after("a", VerifyFailed{at("", "a"), 9}),
		after("a", VerifyWaiting{at("", "a")}, VerifyErrored{at("", "b")}),
		after("a", "verify_passed review_passed", WorkCommitted{bound, "a"}, LandVerified{at("", "b")}),
		after("", "verify_passed"+restart))
	check(t, "FirstBase", func(r *Record) string { return r.History.FirstBase },
		after("a", VerifyErrored{at("a", "")}, VerifyPassed{at("b", "")}),
		after("b", VerifyErrored{at("a", "")}, restart, VerifyPassed{at("b", "")}),
		after("a", "contract_changed", ContractFrozen{Freeze: freezeOf().Freeze, Base: "a"}, "development_started verify_passed"))
	check(t, "LastWorkspace", func(r *Record) string { return fmt.Sprint(r.History.LastWorkspace.Worktree, r.History.Assignments) },
		after("/shop.flow/UP-11", "abandoned"), after("/moved2", WorkspaceAssigned{Workspace: Workspace{Worktree: "/moved"}}))
	copies := ContractFrozen{Freeze: freezeOf().Freeze, Evidence: []Evidence{{Path: "a/contract.json"}, {Path: "a/spec.md"}}}
	check(t, "FrozenCopy", func(r *Record) string { return r.History.FrozenCopy(SpecFile) },
		after(""), after("a/spec.md", "contract_changed", copies, "spec_changed"))
}

func TestHistoryOfRuns(t *testing.T) {
	check(t, "LastRun", func(r *Record) sm.Event { return nameOf(r.History.LastRun(bound)) },
		after("verify_passed", "verify_passed review_failed", failedOn(otherConfig)),
		after("verify_errored", "verify_passed verify_errored"), after("land_failed", toCommitted+"land_failed"),
		after("", "verify_passed"+refreeze))
	check(t, "LastPass", func(r *Record) sm.Event { return nameOf(r.History.LastPass) },
		after("", "verify_failed"), after("verify_passed", "verify_passed"+restart))
	check(t, "HasPassed", func(r *Record) bool { return r.History.HasPassed(RequirementCheck, "R1", bound) },
		after(false, "verify_failed"), after(true, "verify_passed verify_failed"+refreeze),
		after(true, VerifyPassed{runOn(otherConfig, Passed)}), after(false, VerifyPassed{runOn(otherTree, Passed)}))
	check(t, "EarlierFailure", func(r *Record) bool { return r.History.EarlierFailure(RequirementCheck, "R1", bound) != nil },
		after(true, "verify_failed verify_passed"), after(false, "verify_failed blocked resumed"),
		after(false, failedOn(otherConfig)), after(false, noProgress()), after(false, toCommitted+"close_failed"))
	check(t, "LandingPasses", func(r *Record) (commits []string) {
		for _, pass := range r.History.LandingPasses(bound) {
			commits = append(commits, pass.Detail.Commit)
		}
		return commits
	}, after("[b a]", toCommitted, LandVerified{GateRun{Binding: bound, Commit: "a"}}, LandVerified{GateRun{Binding: bound, Commit: "b"}}),
		after("[]", toCommitted+"land_verified"+restart))

	found := func(message string) Detail {
		return ObligationUnmet{ObligationRun{Checks: []Check{{Findings: []Finding{{Fingerprint: "a", Message: message}}}}}}
	}
	check(t, "Finding", func(r *Record) string { return r.History.Finding("a").Message },
		after("second", found("first"), found("second"), "verify_passed"))

	interrupted := VerifyErrored{GateRun{Checks: []Check{{Status: Errored, Summary: Interrupted}}}}
	check(t, "FruitlessRuns", func(r *Record) int { return r.History.FruitlessRuns },
		after(3, "verify_errored note verify_voided agent_finished agent_errored"),
		after(1, "verify_errored", interrupted, AgentErrored{Agent: AgentRun{Step: Develop}, Reason: Interrupted}),
		after(0, AgentErrored{Agent: AgentRun{Step: Advise}}), after(1, "verify_errored verify_failed verify_errored"),
		after(0, "verify_errored verify_waiting"), after(0, "verify_errored blocked resumed"))

	check(t, "StandingSetback", func(r *Record) sm.Event {
		if setback := r.StandingSetback(); setback != nil {
			return setback.Event
		}
		return ""
	}, after("", "verify_failed"), after("", noProgress()), after("verify_failed", failedOn(bound), noProgress(), noProgress()),
		after("review_failed", "verify_passed review_failed", noProgress()),
		after("", "verify_failed checkpoint_confirmed", noProgress()))
}

func TestHistoryOfReviews(t *testing.T) {
	check(t, "LastReview", func(r *Record) sm.Event { return nameOf(r.History.LastReview(otherConfig)) },
		after("", "verify_passed"), after("review_failed", "verify_passed review_passed review_failed"+restart),
		after("", VerifyPassed{runOn(otherTree, Passed)}, ReviewPassed{ReviewVerdict{Binding: otherTree}}))

	blindPass := blind(ReviewPassed{ReviewVerdict{Binding: bound, Review: &Review{}}})
	check(t, "BlindPasses", func(r *Record) string { return fmt.Sprint(len(r.History.BlindPasses), r.History.LastReviewPass.Actor) },
		after("1human:owner", "verify_passed", blindPass, "verdict_stale verify_passed review_passed"))

	missed := func(r *Record) Detail { return ReviewMissed{Bug: "a", Pass: r.History.BlindPasses[0].ID} }
	overruled := func(r *Record) Detail {
		return ReviewFailed{ReviewVerdict{Binding: bound, Reason: "b", Overrules: r.History.BlindPasses[0].ID}, "", 9}
	}
	check(t, "MissedBy", func(r *Record) []string { return r.History.MissedBy(r.History.BlindPasses[0].ID) },
		after("[a b]", "verify_passed", blindPass, missed, ReviewMissed{Bug: "c", Pass: "other"}, overruled))
}

func TestHistoryOfAgents(t *testing.T) {
	passFor := func(asker sm.Actor) Entry {
		return Entry{Actor: sm.Verifier, By: asker, Detail: VerifyPassed{runThat(Passed)}}
	}
	check(t, "CostUSD", func(r *Record) float64 { return r.History.CostUSD },
		after(1.25, "agent_finished", Advised{Agent: AgentRun{CostUSD: 1}}),
		after(0.25, "agent_finished blocked resumed agent_finished"), after(0, "agent_finished"+restart))
	check(t, "AgentWroteTerms", func(r *Record) bool { return r.History.AgentWroteTerms },
		after(false, "agent_started"), after(true, AgentStarted{Agent: AgentRun{Step: WriteSpec}}, "agent_started"),
		after(true, AgentStarted{Agent: AgentRun{Step: WriteContract}}))
	check(t, "RunningStep/UnfinishedStep", func(r *Record) AgentStep { return r.History.RunningStep + "/" + r.History.UnfinishedStep },
		after("develop/develop", "agent_started"), after("/", "agent_started agent_finished"),
		after("/develop", "agent_started agent_errored"), after("develop/", "agent_started approved"),
		after("develop/", "agent_started blocked resumed"))
	const rejected = "contract_changed contract_rejected "
	check(t, "ContractStandsRejected", func(r *Record) bool { return r.History.ContractStandsRejected },
		after(true, rejected+"agent_started"), after(false, rejected+"agent_finished"),
		after(false, rejected+"approved"), after(false, rejected+"blocked resumed"))
	check(t, "AwaitsVerdict", func(r *Record) bool { return r.History.AwaitsVerdict },
		after(false), after(true, "agent_finished note"), after(false, "agent_finished verify_failed"),
		after(true, "verify_failed waived"), after(true, "verify_errored"), after(false, "agent_finished verify_voided"),
		after(true, "verify_passed verdict_stale"), after(false, "verify_waiting agent_started"))
	check(t, "AgentVerifiedItself", (*Record).AgentVerifiedItself,
		after(true, "agent_started", passFor(agent), "agent_finished"), after(false, "agent_started agent_finished", passFor(agent)),
		after(false, "agent_started", passFor(owner)), after(false, "agent_started", passFor(sm.Runner)),
		after(false, "agent_started", passFor(agent), "verdict_stale"))

	finds := func(done int) Detail {
		return AgentStarted{Agent: AgentRun{Step: Develop}, Checkpoints: &Checkpoints{Done: done, Total: 9}}
	}
	check(t, "ConfirmedPlan", func(r *Record) Checkpoints { return r.History.ConfirmedPlan },
		after("{3 9}", finds(3), finds(4)), after("{1 2}", finds(3), "checkpoint_confirmed", finds(4)),
		after("{4 9}", "checkpoint_confirmed blocked resumed", finds(4)),
		after("{0 0}", finds(3), passFor(sm.Runner), finds(4)), after("{3 9}", finds(3), passFor(agent)))
	check(t, "VerdictsBeforeAgent", func(r *Record) int { return len(r.History.VerdictsBeforeAgent(bound)) },
		after(0, "agent_started verify_failed"), after(2, "verify_failed checkpoint_confirmed agent_started verify_failed"),
		after(0, noProgress(), failedOn(otherTree), "agent_started"), after(0, "verify_failed agent_started waived"),
		after(0, "verify_failed blocked resumed agent_started"))
}

func TestHistoryOfGuardsAndOfTheTicket(t *testing.T) {
	check(t, "StopsRefused", func(r *Record) int { return r.History.StopsRefused },
		after(2, "stop_refused verify_failed stop_refused"), after(1, "stop_refused verify_passed stop_refused"),
		after(0, "stop_refused obligation_met"), after(0, "stop_refused blocked resumed"))

	meetFirst := func(r *Record) Detail {
		return ObligationMet{ObligationRun{Obligation: "deploy", Opening: All[ObligationOpened](r)[0].ID}}
	}
	check(t, "OpenObligation", func(r *Record) bool { return r.History.OpenObligation("deploy") != "" },
		after(false, ObligationOpened{"other"}), after(true, "obligation_opened obligation_unmet"),
		after(false, "obligation_opened", meetFirst), after(true, "obligation_opened obligation_opened", meetFirst))

	check(t, "Suggestion", func(r *Record) bool { return r.History.Suggestion != nil },
		after(true, "ticket_changed triage_suggested"), after(false, "triage_suggested ticket_changed"))
	check(t, "LastSummary", func(r *Record) string { return r.History.LastSummary.Detail.Text },
		after("b", Summarized{Text: "a"}, Summarized{Text: "b"}))

	saved := func(comment string) []Evidence { return []Evidence{{SHA256: DigestOf([]byte(comment))}} }
	check(t, "CommentTry", func(r *Record) SendOutcome { return r.History.CommentTry("a").Detail.Outcome },
		after(Declined, CommentSending{"", saved("a")}, CommentSending{Declined, saved("a")}, CommentSending{"", saved("b")}))
	check(t, "SentComment", func(r *Record) bool { return r.History.SentComment("a") != nil },
		after(true, CommentSent{Evidence: saved("a")}), after(false, CommentSending{"", saved("a")}, CommentSent{Evidence: saved("b")}))
}

func TestQueriesTakeATypeOrAnInterface(t *testing.T) {
	record := tell(t, []any{"verify_failed verify_passed review_failed note"})
	var failures []string
	for _, failure := range All[Failure](record) {
		failures = append(failures, string(failure.Name))
	}
	if got := strings.Join(failures, " "); got != "verify_failed review_failed" {
		t.Errorf("the failures are %s", got)
	}
	if last := nameOf(Last[GateResult](record)); last != sm.VerifyPassed || Last[Resumed](record) != nil {
		t.Errorf("the last run is %q, or a resume was found", last)
	}
}

func TestAWaiverAnswersTheRunThatWaitsForIt(t *testing.T) {
	awaited := Finding{Rule: "special-case", Severity: "error", Fingerprint: "aaaaaaaaaaaa"}
	other := Finding{Rule: "special-case", Severity: "error", Fingerprint: "bbbbbbbbbbbb"}
	waits := VerifyWaiting{GateRun{Checks: []Check{{Kind: BuiltInCheck, Status: Waiting, Findings: []Finding{awaited}}}}}
	check(t, "Answered", func(r *Record) bool { return r.Setback.Answered },
		after(false, waits),
		after(false, waits, FindingWaived{Finding: other, Reason: "a table"}),
		after(true, waits, FindingWaived{Finding: awaited, Reason: "a table"}),
	)
}

func TestACheckThatIsNotShownIsNeitherPassedNorLeftOut(t *testing.T) {
	run := VerifyWaiting{GateRun{Checks: []Check{
		{Name: "base", Kind: BuiltInCheck, Status: NotShown}, {Name: "R9", Kind: RequirementCheck, Status: Waiting},
	}}}
	check(t, "Gates", func(r *Record) []Gate { return r.Gates }, after([]Gate{{Name: "base", NotShown: true}}, run))
}
